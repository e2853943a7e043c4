// Which students the wall shows, and in what order.
import { byId, fill, h } from "../dom.ts";
import type { Grid } from "./grid.ts";
import { Steady } from "./steady.ts";
import type { Group, Student } from "./types.ts";
import type { Wall } from "./wall.ts";

const names = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const here = (s: Student) => s.presence === "typing" || s.presence === "idle";
const passed = (s: Student) => (s.marks ?? "").replace(/[^p]/g, "").length;

/** Those who work come before those who have finished, and those who have left come last. */
function stage(s: Student): number {
  if (!here(s)) return s.presence === "gone" ? 3 : 4;
  return s.completed ? 2 : s.group ? 0 : 1;
}

export class Choice {
  private readonly filters: [label: string, fits: (s: Student) => boolean][] = [
    ["All", (s) => s.presence !== "absent"],
    ["Need help", (s) => this.wall.need(s) > 0],
    ["Working", (s) => here(s) && !s.completed],
    ["Done", (s) => s.completed === true],
    ["Away", (s) => !here(s)],
  ];
  private readonly orders: Record<string, (a: Student, b: Student) => number> = {
    "Help first": (a, b) => this.wall.need(b) - this.wall.need(a) || stage(a) - stage(b),
    "By name": () => 0,
    "Furthest first": (a, b) => (b.score ?? 0) - (a.score ?? 0) || passed(b) - passed(a),
  };
  private readonly chips = this.filters.map(() => h("button", { type: "button" }));
  private readonly find = byId<HTMLInputElement>("wall-find");
  private readonly sort = byId<HTMLSelectElement>("wall-sort");
  private readonly steady = new Steady<number>(byId("tiles"), () => this.update());
  private filter = 0;
  /** The one group whose students are shown. */
  group: Group | undefined;

  constructor(
    private readonly wall: Wall,
    private readonly grid: Grid,
  ) {
    fill(byId("wall-filters"), ...this.chips);
    fill(this.sort, ...Object.keys(this.orders).map((label) => h("option", {}, label)));
    this.chips.forEach((chip, i) => {
      chip.onclick = () => this.choose(i, undefined);
    });
    const again = () => this.choose(this.filter, this.group);
    this.find.oninput = again;
    this.sort.onchange = again;
    byId("wall-begin").onclick = () => {
      again();
      this.chips[0]?.focus();
    };
    wall.onRedraw(() => this.update());
  }

  /** Shows one group alone, or everybody again. */
  narrow(group: Group | undefined): void {
    this.choose(0, group);
  }

  private choose(filter: number, group: Group | undefined): void {
    this.filter = filter;
    this.group = group;
    const all = h("button", { class: "button small quiet" }, "Show everybody");
    all.onclick = () => this.narrow(undefined);
    const note = byId("wall-narrowed");
    note.hidden = !group;
    fill(note, h("span", { class: "mistake-text" }, group?.heading), all);
    this.steady.reset();
    byId("wall-waiting").hidden = true;
    byId("wall-scroll").scrollTop = 0;
    this.wall.redraw();
  }

  private update(): void {
    const { wall, group } = this;
    const students = [...wall.students.values()];
    this.filters.forEach(([label, fits], i) => {
      const chip = this.chips[i] as HTMLElement;
      const count = String(students.filter(fits).length);
      chip.setAttribute("aria-pressed", String(i === this.filter && !group));
      if (chip.lastChild?.textContent !== count) fill(chip, `${label} `, h("b", {}, count));
    });
    const sought = fold(this.find.value.trim());
    const order = this.orders[this.sort.value];
    const wanted = students
      .filter((s) => (group ? s.group === group.id : this.filters[this.filter]?.[1](s)))
      .filter((s) => !sought || fold(wall.nameOf(s)).includes(sought))
      .sort((a, b) => order?.(a, b) || names.compare(wall.nameOf(a), wall.nameOf(b)) || a.id - b.id)
      .map((s) => s.id);
    const shown = this.steady.order(wanted, (id) => wall.students.has(id));
    // The way in stays up when the first student comes, since the others are still reading it.
    const nobody = students.every((s) => s.presence === "absent");
    if (nobody && this.filter === 0 && wall.channel.state.rows) byId("wall-waiting").hidden = false;
    byId("wall-begin").hidden = nobody;
    byId("wall-none").hidden = shown.length > 0 || !byId("wall-waiting").hidden;
    byId("wall-held").hidden = !this.steady.stale;
    this.grid.set(shown);
  }
}
