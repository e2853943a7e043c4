// Shows one of the exercise's data files.
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { byId, type Child, h } from "../dom.ts";
import { editorSetup } from "../editor/setup.ts";
import { decodeText, NotText } from "./decode.ts";
import { DATA } from "./given.ts";
import { baseName, formatSize } from "./names.ts";
import type { Project } from "./project.ts";

const MAX_SHOWN = 256 * 1024;

/** Fills the panel, and resolves to its editor unless there is no text to show. */
export async function showData(
  project: Project,
  path: string,
  panel: HTMLElement,
): Promise<EditorView | undefined> {
  const size = project.given.data.find(({ name }) => `${DATA}/${name}` === path)?.size ?? 0;
  const href = project.dataAddress(path);
  const link = h("a", { href, download: baseName(path) }, `Download it (${formatSize(size)})`);
  const say = (...words: Child[]) => {
    panel.querySelector(".data-note")?.remove();
    if (words.length > 0) panel.append(h("p", { class: "data-note" }, ...words));
  };
  const partial = size > MAX_SHOWN;
  say("Loading…");
  try {
    const response = await fetch(
      href,
      partial ? { headers: { Range: `bytes=0-${MAX_SHOWN - 1}` } } : {},
    );
    if (!response.ok) throw new Error(`status ${response.status}`);
    const doc = decodeText(
      new Uint8Array(await response.arrayBuffer(), 0).subarray(0, MAX_SHOWN),
      partial,
    );
    const extensions = [editorSetup(path, byId("main").nonce ?? ""), EditorState.readOnly.of(true)];
    const view = new EditorView({ doc, parent: panel, extensions });
    if (partial) say(`This is the first ${formatSize(MAX_SHOWN)} of the file. `, link);
    else say();
    return view;
  } catch (error) {
    if (error instanceof NotText) say("This file cannot be shown as text. ", link);
    else say("The file could not be fetched. Choose it again to retry.");
    return undefined;
  }
}
