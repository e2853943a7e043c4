// TeX to MathML. Temml builds elements and sets their style properties, which the page's policy allows.
import temml from "temml";
import { h } from "../dom.ts";

/** The largest size that a formula may ask for, in em and in points. */
const MAX_SIZE: [number, number] = [20, 200];

// This module is bundled into the folder of chunks.
const sheet = new URL("../maths.css", import.meta.url).href;
document.head.append(h("link", { rel: "stylesheet", href: sheet }));

/** Replaces an element that holds TeX. A faulty formula stays as typed, with the reason beside it. */
export function typeset(code: HTMLElement): void {
  const fence = code.parentElement?.localName === "pre" ? code.parentElement : undefined;
  const displayMode = Boolean(fence) || code.classList.contains("language-displaymath");
  const formula = h("span", { class: displayMode ? "formula display" : "formula" });
  try {
    const options = { displayMode, throwOnError: true, maxSize: MAX_SIZE };
    temml.render(code.textContent ?? "", formula, options);
    (fence ?? code).replaceWith(formula);
  } catch (error) {
    const reason = String(error instanceof Error ? error.message : error).split(" at ")[0];
    code.className = "";
    code.after(h("small", { class: "formula-fault" }, ` (${reason?.trim()})`));
  }
}
