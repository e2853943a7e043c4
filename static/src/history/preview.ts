// Shows earlier files, whole or as what going back to them would change.
import { h } from "../dom.ts";
import type { File } from "../draft/edit.ts";
import { colourLines } from "../listing/colour.ts";
import { many } from "../replay/words.ts";
import { type Change, type Row, rowsOf } from "./changes.ts";

/** For all files together, so that moving the slider never holds up the page. */
const MAX_ROWS = 3000;

const signs = { stays: "", returns: "+", goes: "−" };

/** What a screen reader says before a line that comes or goes, and the badges of such files. */
const goingBack = {
  returns: "Comes back: ",
  goes: "Goes: ",
  comes: "will come back",
  deleted: "will be deleted",
};

function linesOf(text: string | undefined): string[] {
  return text === undefined ? [] : text.split("\n");
}

/** Returns a function that gives each line's element. Colours follow when they have loaded. */
function codeOf(name: string, lines: string[], most: number): (line: number) => HTMLElement {
  const elements = lines.slice(0, most).map((text) => h("code", {}, text));
  // Without its language the text stays plain.
  colourLines(elements, name).catch(() => {});
  return (line) => elements[line] ?? h("code", {}, lines[line]);
}

function listing(
  { name, now, past }: Change,
  rows: Row[],
  files: number,
  fate = "",
  words = goingBack,
): HTMLElement {
  const most = Math.ceil(MAX_ROWS / files);
  const [onScreen, earlier] = [codeOf(name, linesOf(now), most), codeOf(name, linesOf(past), most)];
  const lines = rows.slice(0, most).map((row) => {
    if (row.kind === "skipped") return h("p", {}, `${many(row.lines, "line")} unchanged`);
    const { kind, line } = row;
    return h(
      "div",
      { class: `code-line ${kind}` },
      h("span", { "data-line": kind === "goes" ? "" : String(line + 1), "aria-hidden": "true" }),
      h("span", { "data-sign": signs[kind], "aria-hidden": "true" }),
      kind !== "stays" && h("span", { class: "unseen" }, words[kind]),
      kind === "goes" ? onScreen(line) : earlier(line),
    );
  });
  if (rows.length > most) lines.push(h("p", {}, `${many(rows.length - most, "more line")}`));
  const title = h("h3", {}, name, fate && " ", fate && h("span", { class: "badge info" }, fate));
  return h("div", { class: "stack" }, title, h("div", { class: "code-lines" }, ...lines));
}

export function showChanges(changes: Change[], words = goingBack): HTMLElement[] {
  return changes.map((change) => {
    const { now, past } = change;
    const fate = now === undefined ? words.comes : past === undefined ? words.deleted : "";
    return listing(change, rowsOf(linesOf(now), linesOf(past)), changes.length, fate, words);
  });
}

export function showWhole(files: readonly File[]): HTMLElement[] {
  return files.map(({ name, content }) => {
    const rows = linesOf(content).map((_, line): Row => ({ kind: "stays", line }));
    return listing({ name, past: content }, rows, files.length);
  });
}
