// What the page points at in a file: a compiler's complaints, and the line that a run is on.
import {
  forEachDiagnostic,
  type Diagnostic as Placed,
  setDiagnostics,
  setDiagnosticsEffect,
} from "@codemirror/lint";
import { type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { h } from "../dom.ts";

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

const MAX_UNDERLINED = 50;
/** One slip often sets off many complaints. The later ones show when they are pointed at. */
const MAX_SPELLED_OUT = 3;
const MAX_MESSAGE = 400;

const severities: Record<string, Placed["severity"]> = { warning: "warning", note: "info" };
const headings = { error: "Error", warning: "Warning", info: "Note", hint: "Note" };

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));

/** The nearest place that the text has, since it may have changed since the run. */
export function offsetOf(doc: Text, line: number, column?: number): number {
  const { from, length, text } = doc.line(clamp(line, 1, doc.lines));
  return from + (column ? clamp(column - 1, 0, length) : Math.max(0, text.search(/\S/)));
}

/** Without a column the line is underlined, and without an end the word or sign there. */
function place(state: EditorState, { line, column, endColumn, severity, message }: Diagnostic) {
  const { doc } = state;
  let from = offsetOf(doc, line, column);
  const whole = doc.lineAt(from);
  let to = whole.to;
  if (column && endColumn && endColumn > column) to = offsetOf(doc, line, endColumn);
  else if (column && from < to) to = Math.max(from + 1, state.wordAt(from)?.to ?? 0);
  // Something is missing at the line's end.
  if (from === to) from = Math.max(whole.from, from - 1);
  const short = message.length > MAX_MESSAGE ? `${message.slice(0, MAX_MESSAGE)}…` : message;
  return { from, to, message: short, severity: severities[severity ?? ""] ?? "error" };
}

export function underline(view: EditorView, list: readonly Diagnostic[]): void {
  const placed = list.slice(0, MAX_UNDERLINED).map((one) => place(view.state, one));
  if (placed.length > 0 || underlined(view.state).length > 0) {
    view.dispatch(setDiagnostics(view.state, placed));
  }
}

/** The underlines, where edits have carried them. */
export function underlined(state: EditorState): Placed[] {
  const list: Placed[] = [];
  forEachDiagnostic(state, (one, from, to) => list.push({ ...one, from, to }));
  return list;
}

class Message extends WidgetType {
  constructor(readonly about: Placed) {
    super();
  }

  toDOM(): HTMLElement {
    const { severity, message } = this.about;
    const tone = severity === "error" ? "bad" : "warn";
    const own = message.match(/^([\w.]*(Error|Exception|Warning)|House rule)\b:? ?/)?.[0];
    const heading = h("strong", {}, own ?? `${headings[severity]}: `);
    const text = h("p", { class: tone }, heading, message.slice(own?.length));
    return h("div", { class: "problem", role: "note" }, text);
  }
}

/** The message stands under its line, since neither a finger nor a keyboard hovers. */
const messages = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { changes, effects, newDoc }) {
    const given = effects.findLast((effect) => effect.is(setDiagnosticsEffect));
    if (!given) return shown.map(changes);
    const byLine = new Map<number, Placed>();
    const isError = ({ severity }: Placed) => Number(severity === "error");
    for (const one of [...(given.value as Placed[])].sort((a, b) => isError(b) - isError(a))) {
      const { to } = newDoc.lineAt(one.from);
      if (!byLine.has(to) && byLine.size < MAX_SPELLED_OUT) byLine.set(to, one);
    }
    const ranges = [...byLine].map(([end, one]) =>
      Decoration.widget({ widget: new Message(one), block: true, side: 1 }).range(end),
    );
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A complaint about a line that has since been edited may no longer be true. */
const expiry = EditorView.updateListener.of(({ docChanged, changes, startState, view, state }) => {
  if (!docChanged) return;
  const before = underlined(startState);
  const kept = before.filter(({ from }) => {
    const line = startState.doc.lineAt(from);
    return !changes.touchesRange(line.from, line.to);
  });
  if (kept.length === before.length || view.state !== state) return;
  const moved = kept.map((one) => ({
    ...one,
    from: changes.mapPos(one.from),
    to: changes.mapPos(one.to),
  }));
  view.dispatch(setDiagnostics(state, moved));
});

export const setMarkedLine = StateEffect.define<number | null>();

const markedLine = StateField.define<DecorationSet>({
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

export const marks = [messages, expiry, markedLine];
