// What the page points at in a file: a compiler's complaints, and the line that a run is on.
import { setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Lines and columns count from 1. endColumn is the first column after the fault. */
export interface Diagnostic {
  file: string;
  line: number;
  column?: number;
  endColumn?: number;
  /** Anything but "warning" and "note" is an error. */
  severity?: string;
  message: string;
}

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));

/** The nearest place that the text has, since it may have changed since the run. */
export function offsetOf(doc: Text, line: number, column?: number): number {
  const { from, length, text } = doc.line(clamp(line, 1, doc.lines));
  return from + (column ? clamp(column - 1, 0, length) : Math.max(0, text.search(/\S/)));
}

export function underline(view: EditorView, list: readonly Diagnostic[]): void {
  const { doc } = view.state;
  const placed = list.map(({ line, column, message }) => {
    const from = offsetOf(doc, line, column);
    return { from, to: doc.lineAt(from).to, message, severity: "error" as const };
  });
  view.dispatch(setDiagnostics(view.state, placed));
}

export const setMarkedLine = StateEffect.define<number | null>();

export const markedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects, newDoc }) {
    const given = effects.findLast((effect) => effect.is(setMarkedLine));
    if (!given) return marks.map(changes);
    if (given.value === null) return Decoration.none;
    const mark = Decoration.line({ class: "marked-line" });
    return Decoration.set(mark.range(offsetOf(newDoc, given.value, 1)));
  },
  provide: (field) => EditorView.decorations.from(field),
});
