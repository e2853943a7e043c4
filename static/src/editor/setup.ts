// What every file's editor is made of.
import { indentWithTab } from "@codemirror/commands";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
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

export function editorSetup(name: string, nonce: string): Extension {
  return [
    // The page runs the program on this key; the editor would insert a line.
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
    basicSetup,
    // Escape and then Tab leaves the editor, as the line below it says.
    keymap.of([indentWithTab]),
    indentUnit.of(/\.[cm]?js$/.test(name) ? "  " : "    "),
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
