// The editor's look, in the page's tokens so that it follows light and dark.
import { EditorView } from "@codemirror/view";

const panel = { background: "var(--surface)", color: "var(--text)", borderColor: "var(--line)" };
const control = { background: "var(--sunken)", color: "inherit", border: "1px solid var(--edge)" };

export const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "0.875rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6", fontVariantLigatures: "none" },
  ".cm-content": { padding: "0.5rem 0" },
  ".cm-cursor, .cm-dropCursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "0.875rem" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": {
    background: "var(--active-line)",
  },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground":
    { background: "var(--selection)" },
  ".cm-selectionMatch": { background: "none", outline: "1px solid var(--edge)" },
  ".cm-searchMatch": { background: "var(--warn-tint)", outline: "1px solid var(--warn)" },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-panels, .cm-tooltip": panel,
  ".cm-button, .cm-textfield, .cm-foldPlaceholder": control,
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
});
