// A trace holds only what changes. This gives the whole state at any step.
import type { Node, Printed, Slot, Step, Trace } from "./types.ts";

const MAX_SHOWN_OUTPUT = 20_000;
const MAX_SHOWN_PIECES = 500;

export class Timeline {
  readonly steps: Step[];
  private readonly versions = new Map<number, { since: number; node: Node }[]>();
  private readonly numbers = new Map<number, number>();

  constructor(readonly trace: Trace) {
    this.steps = trace.steps;
    for (const [since, step] of this.steps.entries()) {
      for (const node of step.changed ?? []) {
        const known = this.versions.get(node.id) ?? [];
        known.push({ since, node });
        this.versions.set(node.id, known);
        const isObject = node.kind !== "globals" && node.kind !== "call";
        if (isObject && known.length === 1) this.numbers.set(node.id, this.numbers.size + 1);
      }
    }
  }

  node(id: number | undefined, at: number): Node | undefined {
    return this.versions.get(id ?? 0)?.findLast(({ since }) => since <= at)?.node;
  }

  /** Objects count from 1 in the order in which they appear. Frames have no number. */
  number(id: number): number | undefined {
    return this.numbers.get(id);
  }

  /** A value in words: its text, or "list #2". */
  words(slot: Slot, at: number): string {
    const target = this.node(slot.ref, at);
    return target ? `${target.name} #${this.number(target.id) ?? ""}` : (slot.text ?? "…");
  }

  /** Whether a node's slot got its value at this very step. */
  isNew(node: Node, index: number, at: number): boolean {
    const before = this.node(node.id, at - 1);
    if (before === node || at === 0) return false;
    if (!before) return node.kind === "call";
    const slot = node.slots?.[index];
    const same = (old: Slot, place: number) =>
      old.name === slot?.name &&
      old.text === slot?.text &&
      old.ref === slot?.ref &&
      (node.kind !== "list" || place === index);
    return !before.slots?.some(same);
  }

  /** The end of what was printed and typed up to a step. */
  output(at: number): Printed[] {
    const pieces: Printed[] = [];
    let room = MAX_SHOWN_OUTPUT;
    for (const { stream, text } of this.upTo(at, (step) => step.output).reverse()) {
      if (room <= 0 || pieces.length > MAX_SHOWN_PIECES) return [{ stream, text: "…" }, ...pieces];
      if (pieces[0]?.stream === stream) pieces[0].text = text.slice(-room) + pieces[0].text;
      else pieces.unshift({ stream, text: text.slice(-room) });
      room -= text.length;
    }
    return pieces;
  }

  upTo<T>(at: number, part: (step: Step) => T[] | undefined): T[] {
    return this.steps.slice(0, at + 1).flatMap((step) => part(step) ?? []);
  }

  /** The next step in a direction that is not inside a deeper call. */
  over(at: number, direction: 1 | -1): number {
    const depth = (step: Step) => step.stack.length + (step.hidden ?? 0);
    const here = this.steps[at];
    let to = at + direction;
    for (let step = this.steps[to]; here && step && depth(step) > depth(here); ) {
      to += direction;
      step = this.steps[to];
    }
    return to;
  }
}
