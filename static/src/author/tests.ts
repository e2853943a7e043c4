// The tests and the hints.
import { byId, h, notice } from "../dom.ts";
import { formatBytes } from "../format.ts";
import { type Editing, field, focusLast, orderedList } from "./controls.ts";
import type { Output, Test } from "./types.ts";

/** A longer text would make its box, and so the page, crawl. */
const MAX_SHOWN = 200_000;
const MAX_ROWS = 8;

/** What grading would not tell apart counts as the same. */
const normal = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");

export interface Filled {
  changed: number;
  /** The names of the tests on which the solution failed. */
  failed: string[];
  undo(): void;
}

export class Tests {
  private readonly show: () => void;
  private notes = new Map<Test, HTMLElement>();

  constructor(
    private readonly tests: Test[],
    private readonly editing: Editing,
  ) {
    const list = byId("tests");
    const isBlank = (test: Test) => !test.input && !test.expected_output && !test.rest;
    const body = (test: Test, _: number, tools: HTMLElement) => this.row(test, tools);
    this.show = orderedList(list, tests, "test", editing, body, isBlank);
    byId("add-test").onclick = () => {
      let number = tests.length + 1;
      while (tests.some((test) => test.name === `Test ${number}`)) number++;
      const name = `Test ${number}`;
      tests.push({ name, input: "", expected_output: "", points: "1", hidden: false });
      editing.changed();
      this.show();
      focusLast(list);
    };
  }

  /** Notes the tests as they are, and returns what takes the outputs for those. */
  expectOutputs(): (outputs: Output[]) => Filled {
    const asked = this.tests.map((test) => ({ test, before: { ...test } }));
    return (outputs) => {
      this.notes = new Map();
      const changed: typeof asked = [];
      const failed: string[] = [];
      for (const [at, { test, before }] of asked.entries()) {
        const output = outputs[at];
        const edited =
          test.input !== before.input || test.expected_output !== before.expected_output;
        if (!output || edited) continue;
        if (output.problem) {
          const detail = output.detail && h("pre", {}, output.detail);
          const why = h("p", {}, h("strong", {}, "Not filled in. "), output.problem);
          this.notes.set(test, notice("bad", why, detail));
          failed.push(test.name);
        } else if (normal(output.text) !== normal(test.expected_output)) {
          test.expected_output = output.text;
          changed.push({ test, before });
          this.notes.set(test, h("small", { class: "muted" }, "Filled in from the solution."));
        }
      }
      if (changed.length > 0) this.editing.changed();
      this.show();
      const undo = () => {
        for (const { test, before } of changed) test.expected_output = before.expected_output;
        this.notes.clear();
        this.editing.changed();
        this.show();
      };
      return { changed: changed.length, failed, undo };
    };
  }

  private row(test: Test, tools: HTMLElement): Node[] {
    const bind = (
      label: string,
      key: Exclude<keyof Test, "hidden" | "rest">,
      control: HTMLInputElement | HTMLTextAreaElement,
    ) =>
      field(label, control, test[key], this.editing, (value) => {
        test[key] = value;
      });
    const text = (label: string, key: "input" | "expected_output") => {
      if (test[key].length > MAX_SHOWN) {
        const size = formatBytes(test[key].length);
        return h("p", { class: "muted" }, `${label}: ${size}, too long to edit here. It is kept.`);
      }
      const rows = String(Math.max(2, test[key].split("\n", MAX_ROWS).length));
      return bind(label, key, h("textarea", { rows, wrap: "off", spellcheck: "false" }));
    };
    const hidden = h("input", { type: "checkbox" });
    hidden.checked = test.hidden;
    hidden.disabled = !this.editing.editable;
    hidden.onchange = () => {
      test.hidden = hidden.checked;
      this.editing.changed();
    };
    const note = this.notes.get(test);
    const kept = Object.keys(test.rest ?? {}).filter((key) => !(key in test));
    const also = `Also has ${kept.join(", ")}: kept as it is, and changed in the exercise’s files.`;
    return [
      h(
        "div",
        { class: "author-test" },
        bind("Name", "name", h("input")),
        bind("Points", "points", h("input", { inputmode: "decimal" })),
        h("label", { class: "library-choice" }, hidden, "Hidden"),
        tools,
      ),
      h(
        "div",
        { class: "library-pair" },
        text("Input", "input"),
        text("Expected output", "expected_output"),
      ),
      ...(kept.length > 0 ? [h("small", { class: "muted" }, also)] : []),
      ...(note ? [note] : []),
    ];
  }
}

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
