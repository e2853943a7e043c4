// What every file's editor is made of.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completion } from "./complete.ts";
import { theme } from "./theme.ts";

/**
 * Left to replace coloured text itself, Chromium carries the colour over in a style
 * attribute, which the page's policy refuses with an error on each occasion.
 */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data, cancelable }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || !data || !cancelable || from === to) return false;
    if (state.readOnly) return true;
    const insert = () =>
      state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const handlers = state.facet(EditorView.inputHandler);
    if (!handlers.some((handle) => handle(view, from, to, data, insert))) view.dispatch(insert());
    return true;
  },
});

/**
 * Escape and then Tab leaves the editor. By itself CodeMirror allows two seconds for that, and
 * none if Escape also closed a list or ended a selection. Any other key still ends the offer.
 */
const wayOut = EditorView.domEventObservers({
  keydown({ key }, view) {
    // Later, or the two seconds would be set over this.
    if (key === "Escape") queueMicrotask(() => view.setTabFocusMode(10 * 60_000));
  },
  blur: (_, view) => view.setTabFocusMode(false),
});

const phrases = EditorState.phrases.of({
  next: "Next",
  previous: "Previous",
  "match case": "Match case",
  "by word": "Whole word",
  Replace: "Replace with",
  replace: "Replace",
  "replace all": "Replace all",
  close: "Close search",
});

function indentOf(name: string): string {
  if (/\.go$|(^|\/)Makefile$/.test(name)) return "\t";
  return /\.[cm]?js$/.test(name) ? "  " : "    ";
}

/** `others` gives the texts of the project's other files, whose words are offered too. */
export function editorSetup(name: string, nonce: string, others?: () => string[]): Extension {
  return [
    // The page runs the program on this key; the editor would insert a line.
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
    lineNumbers(),
    foldGutter(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    // A no-break space, as pasted from slides, looks right and does not compile.
    highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    history(),
    drawSelection(),
    dropCursor(),
    EditorState.allowMultipleSelections.of(true),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    completion(name, others),
    search({ top: true, literal: true }),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    phrases,
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
      ...foldKeymap,
      indentWithTab,
    ]),
    wayOut,
    indentUnit.of(indentOf(name)),
    syntaxHighlighting(classHighlighter),
    theme,
    typeOverSelection,
    EditorView.cspNonce.of(nonce),
    EditorView.contentAttributes.of({
      "aria-label": `Code of ${name}`,
      "aria-describedby": "editor-keys",
      tabindex: "0",
    }),
  ];
}
