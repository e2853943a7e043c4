// Somebody else's file, to read as it is written.
import { syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { fileDifference, textOf } from "../draft/edit.ts";
import { remoteCursors, setCursors } from "../editor/cursors.ts";
import { loadLanguage } from "../editor/language.ts";
import { theme } from "../editor/theme.ts";
import { wrapping } from "./wrap.ts";

/** Scrolls the editor and, unlike CodeMirror's own way, leaves the page where it is. */
const scrollAlone = EditorView.scrollHandler.of((view, { head }) => {
  const { scrollDOM } = view;
  const { top, bottom } = view.lineBlockAt(head);
  if (top < scrollDOM.scrollTop || bottom + 16 > scrollDOM.scrollTop + scrollDOM.clientHeight) {
    scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  }
  return true;
});

export function openMirror(parent: HTMLElement, name: string, content: string): EditorView {
  const view = new EditorView({
    parent,
    doc: content,
    extensions: [
      lineNumbers(),
      syntaxHighlighting(classHighlighter),
      theme,
      remoteCursors,
      wrapping,
      scrollAlone,
      EditorState.readOnly.of(true),
      EditorView.editable.of(false),
      EditorView.cspNonce.of(document.querySelector("main")?.nonce ?? ""),
      EditorView.contentAttributes.of({ "aria-label": `Teacher's ${name}`, tabindex: "0" }),
    ],
  });
  void loadLanguage(name).then((language) => {
    if (language) view.dispatch({ effects: StateEffect.appendConfig.of(language) });
  });
  return view;
}

/** Brings a mirror up to date, with its author's cursor at the change. Says whether there was one. */
export function reflect(view: EditorView, content: string, author: string): boolean {
  const op = fileDifference("", view.state.doc, textOf(content));
  if (op.kind !== "change") return false;
  let head = 0;
  op.changes.iterChangedRanges((_from, _to, _start, end) => {
    head = end;
  });
  view.dispatch({
    changes: op.changes,
    effects: setCursors.of([{ name: author, anchor: head, head }]),
  });
  // Beside the changes, the position would be cut to the length of the old text.
  view.dispatch({ effects: EditorView.scrollIntoView(head) });
  return true;
}
