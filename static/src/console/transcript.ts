// A terminal's latest lines as plain text, for screen readers.
import { h } from "../dom.ts";

/** Changes as little as it can, since a live region reads out whatever is added to it. */
export function transcribe(element: HTMLElement, lines: readonly string[]): void {
  const old = [...element.children].map((row) => row.textContent ?? "");
  const continues = (from: number) =>
    old.slice(from, -1).every((text, i) => text === lines[i]) && old.length - from <= lines.length;
  let scrolledOff = 0;
  while (scrolledOff < old.length && !continues(scrolledOff)) scrolledOff++;
  for (let i = 0; i < scrolledOff; i++) element.firstElementChild?.remove();

  const kept = element.childElementCount;
  const [last, had, has] = [element.lastElementChild, old.at(-1) ?? "", lines[kept - 1] ?? ""];
  if (last && !has.startsWith(had)) last.textContent = has;
  else if (last && has !== had) last.append(has.slice(had.length));
  element.append(...lines.slice(kept).map((text) => h("div", {}, text)));
}
