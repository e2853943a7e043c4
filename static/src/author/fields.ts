// Labelled controls for the format's keys.
import { type Child, h } from "../dom.ts";
import { formatBytes } from "../format.ts";
import { type Editing, field } from "./controls.ts";
import type { Keys } from "./types.ts";

/** A longer text would make its box, and so the page, crawl. */
const MAX_SHOWN = 200_000;
const MAX_ROWS = 12;

/** Values with their labels. */
export type Options = [value: string, label: string][];

/** A box for code or for a program's input or output. */
export function textBox(
  label: string,
  value: string,
  editing: Editing,
  set: (value: string) => void,
  help = "",
): HTMLElement {
  if (value.length > MAX_SHOWN) {
    const size = formatBytes(value.length);
    return h("p", { class: "muted" }, `${label}: ${size}, too long to edit here. It is kept.`);
  }
  const rows = String(Math.max(2, value.split("\n", MAX_ROWS).length));
  const box = h("textarea", { rows, wrap: "off", spellcheck: "false" });
  return field(label, box, value, editing, set, help);
}

/** A value that is none of the options becomes one, so that it is not lost. */
export function choice(
  label: string,
  options: Options,
  value: string,
  editing: Editing,
  set: (value: string) => void,
  help = "",
): HTMLElement {
  const all: Options = options.some(([known]) => known === value)
    ? options
    : [...options, [value, value]];
  const select = h("select", {}, ...all.map(([value, text]) => h("option", { value }, text)));
  return field(label, select, value, editing, set, help);
}

export function tickBox(
  label: string,
  checked: boolean,
  editing: Editing,
  set: (checked: boolean) => void,
): HTMLElement {
  const box = h("input", { type: "checkbox", "data-label": label });
  box.checked = checked;
  box.disabled = !editing.editable;
  box.onchange = () => {
    set(box.checked);
    editing.changed();
  };
  return h("label", { class: "library-choice" }, box, label);
}

/** Chooses any of the options. What is chosen keeps its order. */
export function tickBoxes(
  legend: string,
  options: Options,
  chosen: string[],
  editing: Editing,
  set: (chosen: string[]) => void,
): HTMLElement {
  let now = chosen;
  const boxes = options.map(([value, label]) =>
    tickBox(label, now.includes(value), editing, (checked) => {
      now = checked ? [...now, value] : now.filter((other) => other !== value);
      set(now);
    }),
  );
  return h("fieldset", { class: "author-ticks" }, h("legend", {}, legend), ...boxes);
}

/** Lays short fields side by side. */
export const across = (...fields: Child[]) => h("div", { class: "author-across" }, ...fields);
export const pair = (...fields: Child[]) => h("div", { class: "library-pair" }, ...fields);

/** The languages of the page's own list. */
export function languages(): Options {
  const options = document.querySelectorAll<HTMLOptionElement>("#language option");
  return [...options].map(({ value, text }) => [value, text]);
}

/** Makes the controls of one set of keys. */
export class Fields {
  constructor(
    readonly keys: Keys,
    readonly editing: Editing,
  ) {}

  line(label: string, key: string, help = "", placeholder = ""): HTMLElement {
    const input = h("input", { placeholder, autocomplete: "off", spellcheck: "false" });
    return field(label, input, this.get(key), this.editing, this.setter(key), help);
  }

  /** A line in the code font. */
  code(label: string, key: string, help = "", placeholder = ""): HTMLElement {
    const made = this.line(label, key, help, placeholder);
    made.classList.add("author-literal");
    return made;
  }

  box(label: string, key: string, help = ""): HTMLElement {
    return textBox(label, this.get(key), this.editing, this.setter(key), help);
  }

  choice(label: string, key: string, options: Options, help = "", then?: () => void): HTMLElement {
    const set = (value: string) => {
      this.keys[key] = value;
      then?.();
    };
    return choice(label, options, this.get(key), this.editing, set, help);
  }

  tick(label: string, key: string): HTMLElement {
    const set = (checked: boolean) => this.setter(key)(checked ? "true" : "");
    return tickBox(label, this.get(key) !== "", this.editing, set);
  }

  /** For a key that holds words with spaces between them. */
  ticks(legend: string, key: string, options: Options): HTMLElement {
    const set = (chosen: string[]) => this.setter(key)(chosen.join(" "));
    return tickBoxes(legend, options, this.get(key).split(" ").filter(Boolean), this.editing, set);
  }

  private get(key: string): string {
    return this.keys[key] ?? "";
  }

  private setter(key: string): (value: string) => void {
    return (value) => {
      this.keys[key] = value;
    };
  }
}

/** An element whose content is made anew by the function that its maker is given. The focus stays. */
export function redrawn(make: (again: () => void) => Child[]): HTMLElement {
  const root = h("div", { class: "author-part" });
  const again = () => {
    const focused = document.activeElement;
    const label = root.contains(focused) && focused?.getAttribute("data-label");
    root.replaceChildren(...make(again).filter((child) => child !== false && child !== undefined));
    if (!label) return;
    const controls = root.querySelectorAll<HTMLElement>("[data-label]");
    [...controls].find((control) => control.dataset.label === label)?.focus();
  };
  again();
  return root;
}

const unfolded = new WeakSet<object>();

/** A part that is made when it is first opened, and stays open for as long as its owner lasts. */
export function folded(owner: object, summary: Child[], make: () => Child[]): HTMLDetailsElement {
  const details = h("details", {}, h("summary", {}, ...summary));
  const sync = () => {
    if (!details.open) return void unfolded.delete(owner);
    unfolded.add(owner);
    if (details.children.length === 1) details.append(redrawn(make));
  };
  details.open = unfolded.has(owner);
  details.ontoggle = sync;
  sync();
  return details;
}

/** Has an owner's folded part start open. */
export function unfold(owner: object): void {
  unfolded.add(owner);
}
