// Shows in the text what has just changed.
import type { ChangeSet, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, WidgetType } from "@codemirror/view";
import { h } from "../dom.ts";
import { item } from "./item.ts";
import type { Timeline } from "./timeline.ts";
import { coauthor } from "./words.ts";

/** Edits count as one stroke while they are this close, up to this many. */
const STROKE_GAP_MS = 2000;
const STROKE_EDITS = 40;
const SHOWN_DELETED = 40;

const inserted = Decoration.mark({ tagName: "ins", class: "replay-new" });

/** Its words are drawn by the style sheet, so that they are not copied or read as code. */
class Caret extends WidgetType {
  constructor(
    readonly name: string,
    readonly deleted: string,
  ) {
    super();
  }

  override eq(other: Caret): boolean {
    return other.name === this.name && other.deleted === this.deleted;
  }

  toDOM(): HTMLElement {
    const caret = h("span", { class: "replay-caret", "aria-hidden": "true" });
    if (this.name) caret.dataset.name = this.name;
    if (this.deleted) caret.dataset.deleted = this.deleted;
    return caret;
  }
}

export interface Recent {
  decorations: DecorationSet;
  /** The stretch of the last edit. */
  from: number;
  to: number;
}

/** What the stroke that ends at a moment did to its file, if that moment is an edit. */
export function recent({ history, moments }: Timeline, index: number): Recent | undefined {
  const { kind, version, paste } = item(moments, index);
  const op = kind === "edit" ? history.op(version) : undefined;
  if (op?.kind === "add" && op.content) {
    const to = op.content.length;
    return { decorations: Decoration.set(inserted.range(0, to)), from: 0, to };
  }
  if (op?.kind !== "change") return undefined;

  let stroke: ChangeSet = op.changes;
  for (let i = index - 1; !paste && i > index - STROKE_EDITS; i--) {
    const earlier = item(moments, i);
    if (earlier.kind !== "edit" || earlier.paste || earlier.hold > STROKE_GAP_MS) break;
    const other = history.op(earlier.version);
    if (other.kind !== "change" || other.file !== op.file) break;
    if (history.entry(earlier.version).by !== history.entry(version).by) break;
    stroke = other.changes.compose(stroke);
  }
  const ranges: Range<Decoration>[] = [];
  stroke.iterChangedRanges((_from, _to, from, to) => {
    if (from < to) ranges.push(inserted.range(from, to));
  });

  let [fromA, toA, from, to] = [0, 0, 0, 0];
  op.changes.iterChangedRanges((...last) => {
    [fromA, toA, from, to] = last;
  });
  const text = from === to ? history.filesAt(version - 1).get(op.file) : undefined;
  const gone = text?.sliceString(fromA, Math.min(toA, fromA + SHOWN_DELETED)) ?? "";
  const deleted = gone.replaceAll("\n", "↵") + (gone && toA - fromA > SHOWN_DELETED ? "…" : "");
  const widget = new Caret(coauthor(history, version) ?? "", deleted);
  ranges.push(Decoration.widget({ widget, side: 1 }).range(to));
  return { decorations: Decoration.set(ranges, true), from, to };
}
