// One student's tile. It rewrites only what has changed.
import { type Child, fill, h } from "../dom.ts";
import { formatScore } from "../format.ts";
import { colourLine } from "./colour.ts";
import { excerpt } from "./excerpt.ts";
import type { Student, Tile } from "./types.ts";
import type { Wall } from "./wall.ts";

const PRESENCE = { typing: "Typing", idle: "Idle", gone: "Gone", absent: "Not here" };
const MARKS: Record<string, string> = { p: "passed", f: "failed", "-": "not run" };
/** More marks than this are drawn as thin bars, and more than MAX_MARKS as a count. */
const MAX_WIDE_MARKS = 10;
const MAX_MARKS = 40;

/** How many lines and characters of code a tile has room for. */
export interface Room {
  rows: number;
  columns: number;
}

export function presence(student: Student): HTMLElement {
  return h("span", { class: `presence ${student.presence}` }, PRESENCE[student.presence]);
}

/** The student's tests as a row of marks. */
export function marks(wall: Wall, student: Student): HTMLElement {
  const tests = wall.channel.state.class?.tests[student.exercise] ?? [];
  const all = [...(student.marks ?? "-".repeat(tests.length))];
  const passed = all.filter((mark) => mark === "p").length;
  const run = all.filter((mark) => mark !== "-").length;
  const label = run ? `${passed} of ${run} tests passed` : "No tests run yet";
  if (all.length > MAX_MARKS) return h("span", { class: "marks" }, label);
  const each = all.map((mark, i) =>
    h("i", {
      class: MARKS[mark]?.replace(" ", "-") ?? "",
      title: `Test ${i + 1}, ${tests[i]?.name}${tests[i]?.hidden ? " (hidden)" : ""}: ${MARKS[mark]}`,
    }),
  );
  const dense = all.length > MAX_WIDE_MARKS ? " dense" : "";
  return h("span", { class: `marks${dense}`, role: "img", "aria-label": label }, ...each);
}

/** Why the student needs help, or else their score. */
export function standing(student: Student): Child {
  const score = formatScore(student.score ?? 0);
  if (student.trouble) return h("span", { class: "tile-standing bad" }, student.trouble);
  if (student.completed) return h("span", { class: "tile-standing good" }, `Done, ${score}`);
  return student.submitted === true && h("span", { class: "tile-standing plain" }, score);
}

export class TileView {
  readonly element: HTMLLIElement;
  private readonly name = h("bdi");
  private readonly signs = h("span", { class: "signs" });
  private readonly code = h("div", { class: "tile-code", "aria-hidden": "true" });
  private readonly output = h("p", { class: "tile-output" });
  private readonly foot = h("div", { class: "tile-foot" });
  private student: Student | undefined;
  private tile: Tile | undefined;
  private room: Room | undefined;
  private live: unknown;
  private typing = false;
  private lines: string[] = [];

  constructor(
    private readonly wall: Wall,
    readonly id: number,
  ) {
    const open = h("button", { class: "tile-name", "aria-haspopup": "dialog" }, this.name);
    const head = h("div", { class: "tile-head" }, open, this.signs);
    const attributes = { class: "tile", "data-student": String(id) };
    this.element = h("li", attributes, head, this.code, this.output, this.foot);
  }

  drawStudent(): void {
    const { wall } = this;
    const student = wall.students.get(this.id);
    if (!student) return;
    const name = wall.nameOf(student);
    if (this.name.textContent !== name) this.name.textContent = name;
    const signs = h("span", {}, ...wall.badges.map((badge) => badge(student)), presence(student));
    if (signs.innerHTML !== this.signs.innerHTML) fill(this.signs, ...signs.childNodes);
    if (student === this.student && this.live === wall.channel.state.class) return;
    this.student = student;
    this.live = wall.channel.state.class;
    const tone = student.trouble ? "struggling" : student.completed ? "completed" : "";
    this.element.className = `tile ${student.presence} ${tone}`;
    this.code.dataset.exercise = wall.exerciseLabel(student.exercise);
    fill(this.foot, marks(wall, student), standing(student));
  }

  get hasCode(): boolean {
    return this.tile !== undefined;
  }

  drawCode(room: Room): void {
    const tile = this.wall.tiles.get(this.id);
    const typing = this.student?.presence === "typing";
    if (tile === this.tile && room === this.room && typing === this.typing) return;
    if (tile?.output !== this.tile?.output || tile?.status !== this.tile?.status) {
      this.output.className = `tile-output ${tile?.status ?? ""}`;
      this.output.title = tile?.output ?? "";
      this.output.textContent = tile?.output || (tile?.status === "running" ? "Running" : "");
    }
    this.tile = tile;
    this.room = room;
    this.typing = typing;
    const rows = room.rows - (this.code.dataset.exercise ? 1 : 0);
    const lines = tile ? excerpt(tile, rows, typing ? room.columns : Number.POSITIVE_INFINITY) : [];
    while (this.code.children.length > lines.length) this.code.lastChild?.remove();
    this.lines = lines.map(({ number, text, caret, from, cut }, i) => {
      const key = `${number} ${caret} ${from} ${text}`;
      if (key === this.lines[i]) return key;
      const line = this.code.children[i] ?? this.code.appendChild(h("div"));
      line.setAttribute("data-line", String(number));
      fill(line, cut && "…", ...colourLine(text, tile?.file ?? "", caret, from));
      return key;
    });
  }
}
