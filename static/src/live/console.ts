// Somebody else's console.
import { fill, h } from "../dom.ts";
import type { ConsoleState } from "../wall/types.ts";

/** Shows the end of a run's output in an element with the class "screen". */
export function showConsole(screen: HTMLElement, state: ConsoleState): void {
  const note = state.running ? "Running…" : (state.ending ?? (state.output ? "" : "No run yet."));
  // Writing the same again would clear a selection.
  if (screen.textContent === state.output + note) return;
  const following = screen.scrollHeight - screen.scrollTop - screen.clientHeight < 8;
  fill(screen, state.output, h("div", { class: "note" }, note));
  if (following) screen.scrollTop = screen.scrollHeight;
}
