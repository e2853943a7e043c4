// The page of one submission.
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { byId, h } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";
import { follow } from "../result/follow.ts";

/** Larger files stay plain, since colouring them would hold up the page. */
const MAX_COLOURED = 100_000;

async function colour(listing: HTMLElement): Promise<void> {
  const code = listing.textContent ?? "";
  const mode = code.length <= MAX_COLOURED && (await loadLanguage(listing.dataset.file ?? ""));
  if (!mode) return;
  listing.replaceChildren();
  highlightCode(
    code,
    mode.language.parser.parse(code),
    classHighlighter,
    (text, classes) => listing.append(classes ? h("span", { class: classes }, text) : text),
    () => listing.append("\n"),
  );
}

const panel = byId("result");
void follow(panel, { id: Number(panel.dataset.submission) });
for (const listing of document.querySelectorAll<HTMLElement>("[data-file]")) void colour(listing);
