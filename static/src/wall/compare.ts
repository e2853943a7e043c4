// Two students' solutions side by side, both live.
import { byId, fill, h } from "../dom.ts";
import { button, openSheet } from "./controls.ts";
import { DraftEditor } from "./editor.ts";
import { toast } from "./message.ts";
import type { Projector } from "./projector.ts";
import { marks, standing } from "./tile.ts";
import type { Student } from "./types.ts";
import type { Wall } from "./wall.ts";

const names = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** One half of the dialog. It starts empty, so that nobody's work is put up unchosen. */
class Side {
  private readonly picker: HTMLSelectElement;
  private readonly state = h("div", { class: "row" });
  private readonly place = h("div", { class: "bench" });
  readonly element: HTMLElement;
  private shown: AbortController | undefined;
  editor: DraftEditor | undefined;

  constructor(
    private readonly wall: Wall,
    private readonly projector: Projector,
    private readonly exercises: HTMLSelectElement,
    label: string,
    students: Student[],
    private readonly onPick: (file: string) => void,
  ) {
    const options = students.map((student) => {
      // The room may know whose code it is.
      const struggling = student.trouble && !projector.on;
      const note = student.completed ? " (done)" : struggling ? " (struggling)" : "";
      return new Option(wall.nameOf(student) + note, String(student.id));
    });
    const none = new Option("Choose a student", "0");
    this.picker = h("select", { "aria-label": label }, none, ...options);
    this.picker.onchange = () => this.open();
    const head = h("div", { class: "row side-head" }, this.picker, this.state);
    this.element = h("div", { class: "bench" }, head, this.place);
  }

  private get student(): Student | undefined {
    return this.wall.students.get(Number(this.picker.value));
  }

  open(): void {
    const { wall, student } = this;
    const exercise = wall.exercise(Number(this.exercises.value));
    this.close();
    this.draw();
    fill(this.place);
    if (!student || !exercise) return;
    this.shown = new AbortController();
    this.editor = new DraftEditor(wall, {
      exercise,
      student: student.id,
      closed: this.shown.signal,
      extend: () => this.projector.extension(),
      onPick: this.onPick,
    });
    fill(this.place, this.editor.element);
  }

  draw(): void {
    const { wall, student } = this;
    const known = student?.exercise === Number(this.exercises.value);
    fill(this.state, known && marks(wall, student), known && standing(student));
  }

  close(): void {
    this.shown?.abort();
    this.editor = undefined;
  }
}

export function enableComparing(wall: Wall, projector: Projector): void {
  let sides: Side[] = [];
  wall.onRedraw(() => {
    for (const side of sides) side.draw();
  });
  const open = () => {
    const live = wall.channel.state.class;
    const students = [...wall.students.values()].filter((s) => s.presence !== "absent");
    if (!live || students.length === 0) return toast("Nobody is here yet.");
    students.sort((a, b) => names.compare(wall.nameOf(a), wall.nameOf(b)));
    const first = Number(byId<HTMLSelectElement>("wall-exercise").value) || live.current.id;
    const options = live.exercises.map((e) => new Option(e.title, String(e.id), e.id === first));
    const exercises = h("select", { "aria-label": "Exercise" }, ...options);
    exercises.value = String(first);
    exercises.hidden = options.length < 2;
    const { body, closed } = openSheet("Side by side", exercises);
    const labels = ["First student", "Second student"];
    const pick = (file: string) => {
      for (const side of sides) side.editor?.pick(file);
    };
    sides = labels.map((label) => new Side(wall, projector, exercises, label, students, pick));
    body.classList.add("halves");
    body.append(...sides.map((side) => side.element));
    exercises.onchange = () => {
      for (const side of sides) side.open();
    };
    closed.addEventListener("abort", () => {
      for (const side of sides.splice(0)) side.close();
    });
  };
  byId("wall-tools").append(button("Compare", open, ""));
}
