// Wraps long lines so that they go on further in than they start, and the code keeps its shape.
import { countColumn, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";

const HANG = 2;
/** Deeper lines would have no room left on a phone. */
const MAX_COLUMNS = 18;

function hang({ state, viewport }: EditorView): DecorationSet {
  const lines = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(at);
    const indent = text.slice(0, Math.max(0, text.search(/\S/)));
    const columns = Math.min(countColumn(indent, state.tabSize) + HANG, MAX_COLUMNS);
    // Tab stops would move with the indent.
    if (!indent.includes("\t")) {
      const style = `padding-left: calc(6px + ${columns}ch); text-indent: -${columns}ch`;
      lines.add(from, from, Decoration.line({ attributes: { style } }));
    }
    at = to + 1;
  }
  return lines.finish();
}

export const wrapping: Extension = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      lines: hang(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.lines = hang(view);
      },
    }),
    { decorations: (plugin) => plugin.lines },
  ),
];
