// The list of tests, and the unit test files under it.
import { byId, type Child, fill, h } from "../dom.ts";
import { ruleOf } from "./compare.ts";
import { type Editing, field, focusLast, orderedList } from "./controls.ts";
import { across, choice, Fields, folded, type Options, redrawn, tickBox } from "./fields.ts";
import { expectOutputs, type Filled, isUnit, takeCases } from "./fill.ts";
import { kinds, type Row } from "./kinds.ts";
import { Program } from "./program.ts";
import type { Doc, Output, Test } from "./types.ts";

/** Says what lies under More, so that nothing there acts unseen. */
function extras({ kind = "", keys = {}, ...test }: Test): string {
  const runs = ["", "script", "command"].includes(kind);
  const given = runs || (kind === "generator" && keys.generates !== "call");
  const calls = kind === "call";
  return [
    kind !== "unit" && kind !== "cell" && test.compare && "its own comparison",
    given && keys.args && "arguments",
    given && test.files?.length && "given files",
    runs && test.expected_files?.length && "expected files",
    calls && keys.raises && `raises ${keys.raises}`,
    calls && keys.leaves && "arguments afterwards",
    calls && keys.tolerance && "a tolerance",
    calls && test.input && "input",
    calls && (test.expected_output || keys.prints) && "what it prints",
    keys.message && "a message",
    !kinds[kind]?.untimed && keys.time_limit && "a time limit",
    keys.group && `in the group ${keys.group}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export class Tests {
  private readonly showList: () => void;
  private readonly unitFiles: Program;
  private notes = new Map<Test, HTMLElement>();

  constructor(
    private readonly doc: Doc,
    private readonly editing: Editing,
    nonce: string,
  ) {
    const list = byId("tests");
    this.unitFiles = new Program(byId("unit-files"), doc.unit_files, this.editingFiles(), nonce);
    const isBlank = ({ input, expected_output, keys = {}, ...test }: Test) =>
      !(input || expected_output || test.files || test.expected_files || test.rest) &&
      !Object.values(keys).some(Boolean);
    const body = (test: Test, _: number, tools: HTMLElement) => [this.row(test, tools)];
    const changed = () => {
      this.showUnitFiles();
      editing.changed();
    };
    this.showList = orderedList(list, doc.tests, "test", { ...editing, changed }, body, isBlank);
    this.showUnitFiles();
    const mark = (byHand: boolean) => {
      doc.by_hand = byHand;
      byId("tested").hidden = byHand;
    };
    const label = "No tests: staff mark this exercise by hand";
    fill(byId("by-hand"), tickBox(label, Boolean(doc.by_hand), editing, mark));
    byId("tested").hidden = Boolean(doc.by_hand);
    byId("add-test").onclick = () => {
      this.add();
      focusLast(list);
    };
  }

  /** Whether the unit tests may differ from the cases of their files. */
  get needsCases(): boolean {
    const units = this.doc.by_hand ? [] : this.doc.tests.filter(isUnit);
    return units.some(({ keys }) => this.doc.cases_stale || !keys?.case?.trim());
  }

  show(): void {
    this.showList();
    this.showUnitFiles();
  }

  destroy(): void {
    this.unitFiles.destroy();
  }

  /** Notes the tests as they are, and returns what takes the outputs for those. */
  expectOutputs(): (outputs: Output[]) => Filled {
    const take = expectOutputs(
      this.doc.tests,
      (test) => ruleOf(this.doc, test.compare) === "exact",
    );
    return (outputs) => {
      const filled = take(outputs);
      this.notes = filled.notes;
      if (filled.changed > 0) this.editing.changed();
      this.show();
      return { ...filled, undo: () => this.alter(filled.undo) };
    };
  }

  takeCases(found: Test[]): { added: Test[]; gone: Test[]; undo(): void } {
    const { tests } = this.doc;
    const before = [...tests];
    const taken = takeCases(tests, found);
    if (this.doc.cases_stale || tests.length !== before.length || taken.added.length > 0)
      this.alter(() => delete this.doc.cases_stale);
    return { ...taken, undo: () => this.alter(() => tests.splice(0, tests.length, ...before)) };
  }

  private alter(change: () => unknown): void {
    change();
    this.editing.changed();
    this.show();
  }

  /** A test that follows a function call is most often another. */
  private add(): void {
    const { tests } = this.doc;
    let number = tests.length + 1;
    while (tests.some((test) => test.name === `Test ${number}`)) number++;
    const kind = tests.at(-1)?.kind === "call" ? "call" : "";
    const name = `Test ${number}`;
    this.alter(() =>
      tests.push({ name, kind, input: "", expected_output: "", points: "1", hidden: false }),
    );
  }

  /** The tests of a file follow its name, and go with it. */
  private editingFiles(): Editing {
    const { doc, editing } = this;
    let names = new Map(doc.unit_files.map((file) => [file, file.name]));
    const changed = () => {
      const moved = [...names].filter(
        ([f, name]) => f.name !== name || !doc.unit_files.includes(f),
      );
      for (const [file, name] of moved) {
        for (const test of doc.tests.filter((t) => isUnit(t) && t.keys?.unit === name)) {
          if (doc.unit_files.includes(file)) test.keys = { ...test.keys, unit: file.name };
          else if (doc.unit_files.length > 0) doc.tests.splice(doc.tests.indexOf(test), 1);
        }
      }
      if (moved.length > 0 || names.size !== doc.unit_files.length) this.show();
      names = new Map(doc.unit_files.map((file) => [file, file.name]));
      doc.cases_stale = true;
      editing.changed();
    };
    return { ...editing, changed };
  }

  private showUnitFiles(): void {
    byId("unit-part").hidden = !this.doc.tests.some(isUnit);
  }

  private row(test: Test, tools: HTMLElement): HTMLElement {
    test.keys ??= {};
    const { doc } = this;
    const said = h("span", { class: "muted" });
    const say = () => {
      said.textContent = extras(test).replace(/^./, ": $&");
    };
    const changed = () => {
      say();
      this.editing.changed();
    };
    const editing = { ...this.editing, changed };
    const fields = new Fields(test.keys, editing);
    say();
    return redrawn((again) => {
      const row: Row = { doc, test, fields, editing, again };
      const kind = kinds[test.kind ?? ""];
      const kept = Object.keys(test.rest ?? {}).filter((key) => !(key in test));
      const also = `Also has ${kept.join(", ")}: kept as it is, and changed in the exercise’s files.`;
      return [
        this.heading(row, tools),
        ...(kind?.main(row) ?? []),
        folded(test, ["More", said], () => [...(kind?.more?.(row) ?? []), ...this.common(row)]),
        kept.length > 0 && h("small", { class: "muted" }, also),
        this.notes.get(test),
      ];
    });
  }

  private heading(row: Row, tools: HTMLElement): HTMLElement {
    const { doc, test, editing } = row;
    const line = (label: string, key: "name" | "points", attributes = {}) =>
      field(label, h("input", attributes), test[key], editing, (value) => {
        test[key] = value;
      });
    const offered: Options = Object.entries(kinds)
      .filter(([name, kind]) => name === test.kind || (kind.offered?.(doc) ?? true))
      .map(([name, { label }]) => [name, label]);
    const become = (kind: string) => {
      const files = doc.unit_files.length;
      test.kind = kind;
      kinds[kind]?.begin?.(row);
      if (doc.unit_files.length > files) this.unitFiles.refresh();
      this.showUnitFiles();
      row.again();
    };
    return h(
      "div",
      { class: "author-test" },
      line("Name", "name"),
      line("Points", "points", { inputmode: "decimal" }),
      choice("Kind", offered, test.kind ?? "", editing, become),
      tickBox("Hidden", test.hidden, editing, (hidden) => this.hide(test, hidden)),
      tools,
    );
  }

  /** A unit test file is hidden or visible as a whole. */
  private hide(test: Test, hidden: boolean): void {
    for (const [at, other] of this.doc.tests.entries()) {
      const sameFile = isUnit(test) && isUnit(other) && other.keys?.unit === test.keys?.unit;
      if (other !== test && !sameFile) continue;
      other.hidden = hidden;
      const box =
        byId("tests").children[at]?.querySelector<HTMLInputElement>("[data-label=Hidden]");
      if (box) box.checked = hidden;
    }
  }

  private common({ doc, test, fields }: Row): Child[] {
    const names = doc.groups.map(({ keys }) => keys.name ?? "").filter(Boolean);
    const groups: Options = names.map((name) => [name, name]);
    const help = groups.length === 0 ? "Groups are made under Judging." : "";
    return [
      fields.box("Message", "message", "For a student who fails this test, even a hidden one."),
      across(
        fields.choice("Group", "group", [["", "None"], ...groups], help),
        !kinds[test.kind ?? ""]?.untimed &&
          fields.line("Time limit", "time_limit", "Seconds of CPU.", "As in the exercise"),
      ),
    ];
  }
}
