// The hints.
import { byId, h } from "../dom.ts";
import { type Editing, field, focusLast, orderedList } from "./controls.ts";

export function showHints(hints: string[], editing: Editing): void {
  const list = byId("hints");
  const body = (hint: string, at: number, tools: HTMLElement) => [
    field(`Hint ${at + 1}`, h("textarea", { rows: "2" }), hint, editing, (value) => {
      hints[at] = value;
    }),
    tools,
  ];
  // An item is its text when the list was last shown, so it cannot say whether it is blank now.
  const show = orderedList(list, hints, "hint", editing, body, () => false);
  byId("add-hint").onclick = () => {
    hints.push("");
    editing.changed();
    show();
    focusLast(list);
  };
}
