// Colours a listing that the server has split into lines.
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { h } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";

/** Larger files stay plain, since colouring them would hold up the page. */
const MAX_COLOURED = 100_000;

export function colour(listing: HTMLElement): Promise<void> {
  const lines = listing.querySelectorAll(".code-line:not([data-prose]) > code");
  const isCells = listing.querySelector(".cell-heading");
  return colourLines([...lines], isCells ? "cell.py" : listing.dataset.file);
}

/** Colours elements as a file of that name. Each holds one line, and the last may hold more. */
export async function colourLines(lines: Element[], name = ""): Promise<void> {
  const code = lines.map((line) => line.textContent).join("\n");
  const mode = code.length <= MAX_COLOURED && (await loadLanguage(name));
  if (!mode) return;
  for (const line of lines) line.replaceChildren();
  let at = 0;
  highlightCode(
    code,
    mode.language.parser.parse(code),
    classHighlighter,
    (text, classes) => lines[at]?.append(classes ? h("span", { class: classes }, text) : text),
    () => (at + 1 < lines.length ? at++ : lines[at]?.append("\n")),
  );
}
