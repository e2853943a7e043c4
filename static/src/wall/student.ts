// The dialog that a tile opens. What fills it is left to an Opener.
import { byId, fill, h } from "../dom.ts";
import { writeToStudent } from "./message.ts";
import { marks, presence, standing } from "./tile.ts";
import type { Student } from "./types.ts";
import type { Wall } from "./wall.ts";

/** Fills the dialog's body and adds to its tools. `closed` ends when the dialog does. */
export type Opener = (
  wall: Wall,
  student: Student,
  place: { body: HTMLElement; tools: HTMLElement; closed: AbortSignal },
) => void;

export class StudentDialog {
  private readonly dialog = byId<HTMLDialogElement>("student-dialog");
  private id = 0;
  private exercise = 0;
  private visit: AbortController | undefined;

  constructor(
    private readonly wall: Wall,
    private readonly opener: Opener,
  ) {
    this.dialog.addEventListener("close", () => {
      if (this.dialog.open) return;
      this.visit?.abort();
      this.id = 0;
      wall.show({ opened: 0 });
    });
    wall.onRedraw(() => this.draw());
  }

  open(id: number): void {
    this.id = id;
    this.exercise = 0;
    this.wall.show({ opened: id });
    if (!this.dialog.open) this.dialog.showModal();
    this.draw();
  }

  private draw(): void {
    if (!this.id) return;
    const { wall } = this;
    const student = wall.students.get(this.id);
    if (!student) {
      this.dialog.close();
      return;
    }
    const exercise = wall.exerciseLabel(student.exercise);
    byId("student-name").textContent = wall.nameOf(student);
    fill(
      byId("student-state"),
      exercise && h("span", { class: "badge info" }, exercise),
      ...wall.badges.map((badge) => badge(student)),
      presence(student),
      marks(wall, student),
      standing(student),
    );
    // The dialog follows a student who moves on to another exercise.
    if (student.exercise === this.exercise) return;
    this.exercise = student.exercise;
    this.visit?.abort();
    this.visit = new AbortController();
    const write = h("button", { type: "button", class: "button small" }, "Message");
    write.onclick = () => writeToStudent(wall, student);
    const [body, tools] = [byId("student-body"), byId("student-tools")];
    fill(body);
    fill(tools, write);
    this.opener(wall, student, { body, tools, closed: this.visit.signal });
  }
}
