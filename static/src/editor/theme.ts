// The editor's look, in the page's tokens so that it follows light and dark.
import { EditorView } from "@codemirror/view";

const panel = { background: "var(--surface)", color: "var(--text)", borderColor: "var(--line)" };
const control = { background: "var(--sunken)", color: "inherit", border: "1px solid var(--edge)" };

export const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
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
  ".cm-searchMatch-selected": { background: "var(--warn-tint)", outlineWidth: "2px" },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-foldPlaceholder": control,
  ".cm-panels": { ...panel, zIndex: "5", font: "0.8125rem var(--sans)" },
  ".cm-panels.cm-panels-top": { borderColor: "var(--line)" },
  ".cm-button, .cm-textfield": {
    ...control,
    height: "1.75rem",
    borderRadius: "0.375rem",
    font: "inherit",
    verticalAlign: "middle",
  },
  ".cm-button": { background: "var(--surface)", cursor: "pointer" },
  ".cm-panel.cm-search": {
    padding: "0.25rem 2.25rem 0.25rem 0.625rem",
    "& label": {
      display: "inline-flex",
      alignItems: "center",
      height: "1.75rem",
      font: "inherit",
      verticalAlign: "middle",
    },
    "& .cm-textfield": { width: "8.5rem" },
    "& input[type=checkbox]": { margin: "0 0.3rem 0 0.4rem" },
    "& .cm-button": { padding: "0 0.5rem", marginRight: "0.25rem" },
    "& [name=select], & label:has([name=re])": { display: "none" },
    "& [name=close]": {
      top: "0.375rem",
      width: "1.75rem",
      height: "1.75rem",
      color: "inherit",
      fontSize: "1.125rem",
    },
  },
  ".cm-lintRange": { backgroundImage: "none", padding: "0", textUnderlineOffset: "0.2em" },
  ".cm-lintRange-error": { textDecoration: "underline wavy var(--bad)" },
  ".cm-lintRange-warning, .cm-lintRange-info": { textDecoration: "underline dashed var(--warn)" },
  ".cm-tooltip": { ...panel, borderRadius: "0.375rem", boxShadow: "0 0.25rem 1rem #0b0b1426" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    borderRadius: "inherit",
    fontFamily: "var(--mono)",
    "& > li": { display: "flex", justifyContent: "space-between", padding: "0.2em 0.6em" },
    // Tab takes the first, although none is chosen.
    "&:not([aria-activedescendant]) > li:first-child .cm-completionDetail::after": {
      marginLeft: "0.6em",
      padding: "0 0.3em",
      border: "1px solid var(--edge)",
      borderRadius: "0.25rem",
      content: '"Tab"',
    },
  },
  ".cm-completionDetail": { marginLeft: "1.5em", font: "0.8em / 1.5 var(--sans)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
});
