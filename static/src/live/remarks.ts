// Comments under the lines of an editor, the student's or a teacher's.
import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";
import { h } from "../dom.ts";
import { prose } from "./prose.ts";

/** How much of a line the server quotes. */
export const MAX_QUOTE = 200;

export interface Comment {
  id: number;
  author: string;
  body: string;
  file: string;
  line: number;
  quote: string;
}

export interface Comments {
  student: number;
  exercise: number;
  list: Comment[];
}

type Placed = { comment: Comment; at: number };

const setComments = StateEffect.define<readonly Comment[]>();

/**
 * The server's line holds if it reads as the server saw it. Otherwise this text is ahead or
 * behind, and the comment stays where edits have carried it until the two agree.
 */
function place(doc: Text, comment: Comment, carried: number | undefined): Placed {
  const line = doc.line(Math.min(comment.line, doc.lines));
  const agrees = line.text.slice(0, MAX_QUOTE) === comment.quote;
  const start = line.from + line.text.search(/\S/) + 1;
  return { comment, at: agrees ? start : (carried ?? start) };
}

class Card extends WidgetType {
  constructor(
    readonly comment: Comment,
    readonly resolve: (comment: Comment) => void,
  ) {
    super();
  }

  override eq(other: Card): boolean {
    return other.comment.id === this.comment.id;
  }

  toDOM(view: EditorView): HTMLElement {
    const { author, body } = this.comment;
    const done = h("button", { type: "button", class: "button small" }, "Resolve");
    done.onclick = () => {
      this.resolve(this.comment);
      view.focus();
    };
    const name = h("bdi", { class: "named" }, author || "A teacher");
    const card = h("div", { class: "remark-card" }, h("p", {}, name, ...prose(body)), done);
    return h("div", { class: "remark", role: "note" }, card);
  }
}

/** One draft's comments, in the editors of its files. */
export class Remarks {
  private list: readonly Comment[] = [];
  private readonly views = new Map<EditorView, string>();

  constructor(private readonly resolve: (comment: Comment) => void) {}

  show(list: readonly Comment[]): void {
    this.list = list;
    for (const [view, file] of this.views)
      view.dispatch({ effects: setComments.of(this.in(file)) });
  }

  /** Shows the comments on a file in its editor. */
  extension(file: string): Extension {
    const field = StateField.define<readonly Placed[]>({
      create: ({ doc }) => this.in(file).map((comment) => place(doc, comment, undefined)),
      update(placed, { changes, effects, newDoc }) {
        const given = effects.findLast((effect) => effect.is(setComments));
        if (!given && changes.empty) return placed;
        const comments: readonly Comment[] = given?.value ?? placed.map((p) => p.comment);
        return comments.map((comment) => {
          const before = placed.find((p) => p.comment.id === comment.id);
          return place(newDoc, comment, before && changes.mapPos(before.at));
        });
      },
    });
    const decorations = EditorView.decorations.compute([field], (state) => {
      const ranges = state.field(field).flatMap(({ comment, at }) => {
        const { from, to } = state.doc.lineAt(at);
        const widget = new Card(comment, this.resolve);
        return [
          Decoration.line({ class: "remarked" }).range(from),
          Decoration.widget({ widget, block: true, side: 1 }).range(to),
        ];
      });
      return Decoration.set(ranges, true);
    });
    const known = ViewPlugin.define((view) => {
      this.views.set(view, file);
      return { destroy: () => this.views.delete(view) };
    });
    return [field, decorations, known];
  }

  private in(file: string): Comment[] {
    return this.list.filter((comment) => comment.file === file);
  }
}
