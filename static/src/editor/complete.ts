// Offers keywords, builtins and the project's own words. Nothing in the list is chosen until the
// student chooses it, so Enter after a word is always a new line.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { type Vocabulary, vocabularyOf } from "./words.ts";

const MAX_OFFERED = 30;
/** Of each file, so that a huge one does not slow typing. */
const MAX_READ = 100_000;

function offer(
  context: CompletionContext,
  { keywords, builtins, members }: Vocabulary,
  others: () => string[],
): CompletionResult | null {
  const { state, pos, explicit } = context;
  const line = state.doc.lineAt(pos);
  const before = state.sliceDoc(Math.max(line.from, pos - 100), pos);
  const typed = before.match(/[\p{L}\p{N}_]*$/u)?.[0] ?? "";
  const from = pos - typed.length;
  const member = state.sliceDoc(Math.max(0, from - 1), from) === ".";
  const inProse = /Comment$|String$|StringLiteral$|CharLiteral$/.test(
    syntaxTree(state).resolveInner(pos, -1).name,
  );
  if (!explicit && (inProse || /^\d/.test(typed) || typed.length < (member ? 1 : 2))) return null;

  const found = new Map<string, Completion>();
  const start = typed.toLowerCase();
  const add = (text: string, detail: string) => {
    for (const label of text.match(/(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]{2,59}/gu) ?? []) {
      if (found.has(label) || !label.toLowerCase().startsWith(start)) continue;
      found.set(label, { label, detail });
    }
  };
  if (member) add(members, "built in");
  else {
    add(keywords, "keyword");
    add(builtins, "built in");
  }
  const end = state.wordAt(pos)?.to ?? pos;
  const near = [Math.max(0, from - MAX_READ), Math.min(state.doc.length, end + MAX_READ)];
  add(`${state.sliceDoc(near[0], from)} ${state.sliceDoc(end, near[1])}`, "in this file");
  for (const text of others()) add(text.slice(0, MAX_READ), "in another file");
  // A finished word needs no list over the next line.
  if (!explicit && found.has(typed)) return null;

  const rank = ({ label }: Completion) => label.length + (label.startsWith(typed) ? 0 : 100);
  const options = [...found.values()].sort((a, b) => rank(a) - rank(b)).slice(0, MAX_OFFERED);
  return { from, options, filter: false };
}

function acceptFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state) && !moveCompletionSelection(true)(view)) return false;
  return acceptCompletion(view);
}

export function completion(name: string, others: () => string[] = () => []): Extension {
  const vocabulary = vocabularyOf(name);
  if (!vocabulary) return [];
  return [
    autocompletion({
      override: [(context) => offer(context, vocabulary, others)],
      selectOnOpen: false,
      interactionDelay: 0,
      icons: false,
    }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptFirst }])),
  ];
}
