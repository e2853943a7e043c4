// Controls that the parts of the editor share.
import type { Extension } from "@codemirror/state";
import { h } from "../dom.ts";

/** Whoever shows a part of the document. */
export interface Editing {
  editable: boolean;
  /** Files cannot be added, renamed or deleted. */
  fixedFiles?: boolean;
  /** What a file's editor has besides the usual. */
  extend?(name: string): Extension;
  changed(): void;
}

export function button(label: string, action: () => void, name = label): HTMLButtonElement {
  const attributes = { type: "button", class: "button small", "aria-label": name };
  const element = h("button", attributes, label);
  element.onclick = action;
  return element;
}

let fields = 0;

/** A labelled control that shows value and reports each change. */
export function field(
  label: string,
  control: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement,
  value: string,
  editing: Editing,
  set: (value: string) => void,
  help = "",
): HTMLElement {
  control.id = `field-${++fields}`;
  control.dataset.label = label;
  control.value = value;
  if ("readOnly" in control) control.readOnly = !editing.editable;
  else control.disabled = !editing.editable;
  control.oninput = () => {
    set(control.value);
    editing.changed();
  };
  const hint = help !== "" && h("small", { id: `${control.id}-help` }, help);
  if (hint) control.setAttribute("aria-describedby", hint.id);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, hint);
}

/** Shows a list whose items can be moved and removed. It returns what shows it afresh. */
export function orderedList<Item>(
  list: HTMLElement,
  items: Item[],
  noun: string,
  editing: Editing,
  body: (item: Item, at: number, tools: HTMLElement) => Node[],
  isBlank: (item: Item) => boolean,
  removed?: (item: Item) => void,
): () => void {
  const alter = (focusAt: number, tool: number) => {
    editing.changed();
    show();
    const row = list.children[Math.min(focusAt, items.length - 1)];
    const next = row?.querySelector(".author-tools")?.children[tool];
    (next ?? list.parentElement?.querySelector("button"))?.closest("button")?.focus();
  };
  const tools = (item: Item, at: number) => {
    const name = `${noun} ${at + 1}`;
    const move = (to: number, tool: number) => () => {
      if (to < 0 || to >= items.length) return;
      items.splice(to, 0, ...items.splice(at, 1));
      alter(to, tool);
    };
    const remove = () => {
      if (!isBlank(item) && !confirm(`Remove ${name}?`)) return;
      items.splice(at, 1);
      removed?.(item);
      alter(at, 2);
    };
    const up = button("↑", move(at - 1, 0), `Move ${name} up`);
    const down = button("↓", move(at + 1, 1), `Move ${name} down`);
    up.setAttribute("aria-disabled", String(at === 0));
    down.setAttribute("aria-disabled", String(at === items.length - 1));
    const all = editing.editable ? [up, down, button("Remove", remove, `Remove ${name}`)] : [];
    return h("div", { class: "row author-tools" }, ...all);
  };
  const show = () => {
    const group = (at: number) => ({ role: "group", "aria-label": `${noun} ${at + 1}` });
    const row = (item: Item, at: number) => h("div", group(at), ...body(item, at, tools(item, at)));
    list.replaceChildren(...items.map((item, at) => h("li", {}, row(item, at))));
  };
  show();
  return show;
}

/** Puts the cursor in the item that was just added to a list. */
export function focusLast(list: HTMLElement): void {
  list.lastElementChild?.querySelector<HTMLElement>("textarea, .author-literal input")?.focus();
}
