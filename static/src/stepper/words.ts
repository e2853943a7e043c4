// Says in a sentence what happens at a step.
import type { Timeline } from "./timeline.ts";

const MAX_NAMED = 4;

/** `manyFiles` says that a line's number alone would not tell where it is. */
export function happening(timeline: Timeline, at: number, manyFiles: boolean): string {
  const step = timeline.steps[at];
  if (!step) return "There are no steps to show.";
  const frame = timeline.node(step.stack.at(-1), at);
  const line = `line ${step.line ?? 0}${manyFiles ? ` of ${step.file}` : ""}`;
  const value = step.value && timeline.words(step.value, at);
  switch (step.event) {
    case "line":
      return `Next is ${line}.`;
    case "call": {
      const given = (frame?.slots ?? []).map(
        (slot) => `${slot.name} = ${timeline.words(slot, at)}`,
      );
      const shown = given.slice(0, MAX_NAMED).join(", ") + (given.length > MAX_NAMED ? ", …" : "");
      return `Into ${frame?.name}${shown && `, with ${shown}`}.`;
    }
    case "return":
      return `${frame?.name} returns ${value}.`;
    case "yield":
      return `${frame?.name} yields ${value}.`;
    case "exception":
      return `An exception at ${line}. ${step.error}`;
    case "stop":
      return timeline.trace.ending === "input"
        ? `Waiting for input at ${line}.`
        : `Stopped at ${line}.`;
    case "end":
      if (step.error) return `The program ended with an error. ${step.error}`;
      return value ? `The call returned ${value}.` : "The program has finished.";
  }
}

/** What the highlights show, for those who listen. */
export function changes(timeline: Timeline, at: number): string {
  const step = timeline.steps[at];
  if (!step || step.event === "call") return "";
  const changed = (step.changed ?? []).flatMap((node) =>
    (node.slots ?? []).flatMap((slot, index) => {
      if (!timeline.isNew(node, index, at)) return [];
      const owner = timeline.number(node.id) ? ` of ${timeline.words({ ref: node.id }, at)}` : "";
      return [`${slot.name ?? `Item ${index}`}${owner} is now ${timeline.words(slot, at)}.`];
    }),
  );
  const printed = step.output?.map(({ text }) => text).join("");
  return [...changed.slice(0, MAX_NAMED), printed ? `Output: ${printed.slice(0, 200)}` : ""].join(
    " ",
  );
}
