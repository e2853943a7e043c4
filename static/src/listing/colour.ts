// Colours a listing that the server has split into lines.
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { h } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";

/** Larger files stay plain, since colouring them would hold up the page. */
const MAX_COLOURED = 100_000;

export async function colour(listing: HTMLElement): Promise<void> {
  const lines = [...listing.querySelectorAll(".code-line > code")];
  const code = lines.map((line) => line.textContent).join("\n");
  const mode = code.length <= MAX_COLOURED && (await loadLanguage(listing.dataset.file ?? ""));
  if (!mode) return;
  for (const line of lines) line.replaceChildren();
  let at = 0;
  highlightCode(
    code,
    mode.language.parser.parse(code),
    classHighlighter,
    (text, classes) => lines[at]?.append(classes ? h("span", { class: classes }, text) : text),
    () => at++,
  );
}
