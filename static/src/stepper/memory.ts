// The frames of a step on the left, and on the right the objects that they refer to.
import { type Child, fill, h } from "../dom.ts";
import { count } from "../format.ts";
import { drawArrows } from "./arrows.ts";
import type { Timeline } from "./timeline.ts";
import type { Node, Slot } from "./types.ts";

/** More than the recorder sends, so only a forged trace reaches it. */
const MAX_OBJECTS = 100;

/** The elements of one step. */
class Diagram {
  private readonly placed = new Set<number>();

  constructor(
    private readonly timeline: Timeline,
    private readonly at: number,
  ) {}

  value(slot: Slot, isNew: boolean): HTMLElement {
    const words = this.timeline.words(slot, this.at);
    const dot =
      slot.ref && h("span", { class: "pointer", "data-ref": `${slot.ref}`, title: words });
    return h(
      "dd",
      isNew ? { class: "changed" } : {},
      dot ? h("span", { class: "unseen" }, `refers to ${words}`) : words,
      dot || undefined,
      isNew && h("span", { class: "unseen" }, " (changed)"),
    );
  }

  box(node: Node, title: Child[], extra?: [string, Slot]): HTMLElement {
    const slots = node.slots ?? [];
    const rows = slots.map((slot, index) => {
      const name = h("dt", node.kind === "set" ? { class: "unseen" } : {}, slot.name ?? `${index}`);
      return h("div", {}, name, this.value(slot, this.timeline.isNew(node, index, this.at)));
    });
    if (extra)
      rows.push(h("div", { class: "result" }, h("dt", {}, extra[0]), this.value(extra[1], false)));
    // Arrows leave to the right, so only items without any can stand side by side.
    const across = ["list", "set"].includes(node.kind) && !slots.some((slot) => slot.ref);
    const empty = { list: "empty", set: "empty", dict: "empty", globals: "no variables yet" };
    const note = node.more ? `and ${node.more} more` : !rows.length && Object(empty)[node.kind];
    return h(
      "div",
      { class: "box", "data-node": `${node.id}` },
      h("h4", {}, ...title),
      rows.length > 0 && h("dl", across ? { class: "across" } : {}, ...rows),
      node.text && h("pre", {}, node.text),
      note && h("p", {}, note),
    );
  }

  /** Claims the objects that slots refer to and that have no place yet. */
  private claim(slots: Slot[]): Node[] {
    return slots.flatMap(({ ref = 0 }) => {
      const node = this.timeline.number(ref) && this.timeline.node(ref, this.at);
      if (!node || this.placed.has(ref) || this.placed.size >= MAX_OBJECTS) return [];
      this.placed.add(ref);
      return [node];
    });
  }

  /** A row for each object, with what it refers to on its right. */
  rows(slots: Slot[]): HTMLElement[] {
    return this.claim(slots).flatMap((node) => this.branch(node));
  }

  private branch(node: Node): HTMLElement[] {
    const box = this.box(node, [node.name, h("small", {}, ` #${this.timeline.number(node.id)}`)]);
    const children = this.claim(node.slots ?? []);
    // A chain such as a linked list grows downwards, where there is room.
    const alike = children.filter(({ kind, name }) => kind === "object" && name === node.name);
    const next = alike.length === 1 ? alike[0] : undefined;
    const beside = children.filter((child) => child !== next).flatMap((c) => this.branch(c));
    const row = h("div", { class: "branch" }, box, beside.length > 0 && h("div", {}, ...beside));
    return [row, ...(next ? this.branch(next) : [])];
  }
}

export class MemoryView {
  private readonly sheet = h("div", { class: "memory" });
  readonly element = h(
    "div",
    { class: "memory-view", role: "group", "aria-label": "Variables and objects", tabindex: "0" },
    this.sheet,
  );

  constructor() {
    new ResizeObserver(() => drawArrows(this.sheet)).observe(this.element);
  }

  show(timeline: Timeline, at: number): void {
    const step = timeline.steps[at];
    const diagram = new Diagram(timeline, at);
    const frames = (step?.stack ?? []).flatMap((id) => timeline.node(id, at) ?? []);
    const manyModules = frames.filter(({ kind }) => kind === "globals").length > 1;
    const result = step?.event === "yield" ? "yields" : "returns";
    const boxes = frames.map((frame, index) => {
      const isGlobal = frame.kind === "globals";
      const name = isGlobal ? `Globals${manyModules ? ` of ${frame.name}` : ""}` : frame.name;
      const isTop = index === frames.length - 1;
      const line = frame.line ? h("small", {}, ` line ${frame.line}`) : undefined;
      const box = diagram.box(
        frame,
        [name, line],
        isTop && step?.value ? [result, step.value] : undefined,
      );
      if (isTop) box.setAttribute("aria-current", "step");
      return box;
    });
    if (step?.hidden) {
      const firstCall = frames.findIndex(({ kind }) => kind === "call");
      boxes.splice(
        firstCall + 1,
        0,
        h("p", { class: "muted" }, `⋯ ${count(step.hidden, "more call")}`),
      );
    }
    const roots = [...frames.flatMap(({ slots }) => slots ?? []), step?.value ?? {}];
    const objects = diagram.rows(roots);
    fill(
      this.sheet,
      boxes.length > 0 && h("div", { class: "frames" }, h("h3", {}, "Call stack"), ...boxes),
      objects.length > 0 && h("div", { class: "objects" }, h("h3", {}, "Objects"), ...objects),
    );
    drawArrows(this.sheet);
    this.follow(this.sheet.querySelector("[aria-current]"));
  }

  /** Keeps the running frame in view without moving the page. */
  private follow(frame: Element | null): void {
    if (!frame) return;
    const [view, box] = [this.element.getBoundingClientRect(), frame.getBoundingClientRect()];
    const down = Math.min(box.bottom - view.bottom + 12, box.top - view.top - 12);
    if (down > 0) this.element.scrollTop += down;
    else if (box.top < view.top && box.height < view.height)
      this.element.scrollTop += box.top - view.top - 40;
  }
}
