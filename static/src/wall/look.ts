// A student's whole file and console, to read.
import { fill, h } from "../dom.ts";
import { colourLine } from "./colour.ts";
import type { Opener } from "./student.ts";
import type { ConsoleState, Opened } from "./types.ts";

/** Shows the end of a run's output in an element with the class "screen". */
export function showConsole(screen: HTMLElement, state: ConsoleState): void {
  const following = screen.scrollHeight - screen.scrollTop - screen.clientHeight < 8;
  const note = state.running ? "Running…" : (state.ending ?? (state.output ? "" : "No run yet."));
  fill(screen, state.output, h("div", { class: "note" }, note));
  if (following) screen.scrollTop = screen.scrollHeight;
}

export const look: Opener = (wall, student, { body, closed }) => {
  const region = (name: string, label: string) =>
    h("div", { class: name, role: "region", "aria-label": label, tabindex: "0" });
  const code = region("tile-code whole", "Code");
  const screen = region("screen", "Console");
  body.append(code, screen);
  let shown = "";
  const draw = (opened: Opened | null) => {
    if (opened?.student !== student.id) return;
    showConsole(screen, opened.console);
    const text = opened.files.find((file) => file.name === opened.file)?.content ?? "";
    if (text === shown) return;
    shown = text;
    let caret = opened.position;
    const lines = text.split("\n").map((line, i) => {
      const pieces = colourLine(line, opened.file, caret <= line.length ? caret : -1);
      caret -= line.length + 1;
      return h("div", { "data-line": String(i + 1) }, ...pieces);
    });
    fill(code, ...lines);
    code.querySelector(".caret")?.scrollIntoView({ block: "nearest" });
  };
  wall.channel.on("opened", draw, closed);
};
