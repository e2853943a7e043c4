// Staff's comments on the student's own draft.
import { EditorView } from "@codemirror/view";
import { explain } from "../api.ts";
import { announce, byId, h } from "../dom.ts";
import type { Draft } from "../draft/index.ts";
import { count } from "../format.ts";
import type { FileTabs } from "../workspace/files.ts";
import { desk } from "./desk.ts";
import { type Comments, Remarks } from "./remarks.ts";

declare module "./desk.ts" {
  interface DeskParts {
    comments: Comments;
  }
}

export const remarks = new Remarks((comment) => {
  desk.ask("resolve", { comment: comment.id }).catch((error) => announce(explain(error)));
});

/** A comment may be in another file or off screen, so a button leads to each in turn. */
export function showComments(draft: Draft, files: FileTabs): void {
  const next = h("button", { class: "badge warn remark-count", title: "Go to the next comment" });
  next.hidden = true;
  byId("file-tabs").parentElement?.append(next);
  let turn = 0;
  let newest = 0;
  desk.on("comments", ({ list }) => {
    remarks.show(list);
    next.hidden = list.length === 0;
    next.textContent = count(list.length, "comment");
    const last = list.at(-1);
    if (last && last.id > newest) {
      [newest, turn] = [last.id, list.length - 1];
      announce(`${last.author} on line ${last.line} of ${last.file}: ${last.body}`);
    }
    next.onclick = () => {
      const comment = list[turn++ % list.length];
      if (!comment) return;
      files.show(comment.file);
      const view = draft.view(comment.file);
      if (!view) return;
      const anchor = view.state.doc.line(Math.min(comment.line, view.state.doc.lines)).to;
      const effects = EditorView.scrollIntoView(anchor, { y: "center" });
      view.dispatch({ selection: { anchor }, effects });
      view.focus();
    };
  });
}
