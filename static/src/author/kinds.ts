// The kinds of test, and the fields of each.
import { type Child, h } from "../dom.ts";
import { compareFields, expectedLabel, ruleOf } from "./compare.ts";
import { button, type Editing, field } from "./controls.ts";
import * as examples from "./examples.ts";
import { across, type Fields, languages, type Options, pair, redrawn, textBox } from "./fields.ts";
import { starterNotebook, testCells } from "./notebook.ts";
import type { Doc, Test } from "./types.ts";

/** A test that is being shown. */
export interface Row {
  doc: Doc;
  test: Test;
  fields: Fields;
  editing: Editing;
  /** Shows the test's main fields afresh. */
  again(): void;
}

interface Kind {
  label: string;
  offered?(doc: Doc): boolean;
  /** Prepares a test that has just become of this kind. */
  begin?(row: Row): void;
  main(row: Row): Child[];
  /** What lies under More, before what every test has. */
  more?(row: Row): Child[];
  /** It has no time limit of its own. */
  untimed?: boolean;
}

function text({ test, editing }: Row, label: string, key: "input" | "expected_output") {
  return textBox(label, test[key], editing, (value) => {
    test[key] = value;
  });
}

function inputAndOutput(row: Row): HTMLElement {
  const rule = ruleOf(row.doc, row.test.compare);
  const expected = expectedLabel(rule);
  return pair(
    text(row, rule === "interactor" ? "Input for the interactor" : "Input", "input"),
    expected && text(row, expected, "expected_output"),
  );
}

function fileList({ test, editing }: Row, key: "files" | "expected_files"): HTMLElement {
  const noun = key === "files" ? "given file" : "expected file";
  const list = redrawn((again) => {
    const files = test[key] ?? [];
    const alter = (focus: string) => {
      test[key] = files;
      editing.changed();
      again();
      [...list.querySelectorAll<HTMLElement>(focus)].at(-1)?.focus();
    };
    const rows = files.map((file, at) => {
      const name = `${noun} ${at + 1}`;
      const remove = () => {
        if (file.content && !confirm(`Remove ${file.name || name}?`)) return;
        files.splice(at, 1);
        alter("button");
      };
      return h(
        "div",
        { class: "author-file" },
        field(`Name of ${name}`, h("input", { spellcheck: "false" }), file.name, editing, (to) => {
          file.name = to;
        }),
        editing.editable && button("Remove", remove, `Remove ${name}`),
        textBox(`Text of ${name}`, file.content, editing, (to) => {
          file.content = to;
        }),
      );
    });
    const add = () => {
      files.push({ name: "", content: "" });
      alter("input");
    };
    const label = key === "files" ? "Give the program a file" : "Expect it to write a file";
    return [...rows, editing.editable && h("div", {}, button(label, add))];
  });
  return list;
}

const comparing = (row: Row) => compareFields(row.doc, row.test, row.editing, row.again);

const argumentsField = ({ fields }: Row) =>
  fields.code("Arguments", "args", "As on a command line, with quotes round a space.");

function running(row: Row): Child[] {
  return [
    comparing(row),
    argumentsField(row),
    pair(fileList(row, "files"), fileList(row, "expected_files")),
  ];
}

function aroundProgram(row: Row): Child[] {
  const help = "What students see in its place. Empty shows all of it.";
  return [...running(row), row.fields.box("Shown to students", "shown", help)];
}

const tolerance = ({ fields }: Row) =>
  fields.line("Tolerance", "tolerance", "How far a fraction may be off.", "1e-9");

const hasCalls = (doc: Doc) =>
  /^(python|javascript|java|cpp|c|go|rust)$/.test(doc.language) && !starterNotebook(doc);

function generating({ doc, fields, again }: Row): Child[] {
  const help =
    "A short program that prints one input, or one call, by chance. The student’s program must agree with the solution on each.";
  const prints: Options = [["", "An input"]];
  if (hasCalls(doc)) prints.push(["call", "A call, such as area(2, 3)"]);
  return [
    fields.box("Generator", "generator", help),
    across(
      fields.choice("It prints", "generates", prints, "", again),
      fields.line("Tries", "tries", "", "50"),
    ),
    fields.tick("Each student gets their own", "per_student"),
  ];
}

function generatingMore(row: Row): Child[] {
  const { fields } = row;
  const others = languages().filter(([id]) => id !== "python");
  const language = fields.choice("Language of the generator", "generator_language", [
    ["", "Python"],
    ...others,
  ]);
  if (fields.keys.generates !== "call") {
    return [across(language), comparing(row), argumentsField(row), fileList(row, "files")];
  }
  fields.keys.same ||= "returns";
  const same: Options = [
    ["returns", "The value"],
    ["raises", "The exception"],
    ["leaves", "The arguments afterwards"],
    ["output", "What it prints"],
  ];
  return [
    across(language, tolerance(row)),
    fields.ticks("What must be as with the solution", "same", same),
    comparing(row),
  ];
}

export const kinds: Record<string, Kind> = {
  "": { label: "Input and output", main: (row) => [inputAndOutput(row)], more: running },
  call: {
    label: "Function call",
    offered: hasCalls,
    main: ({ fields }) => [
      pair(
        fields.code("Call", "call", "", "area(2, 3.5)"),
        fields.code("Returns", "returns", 'Such as 7, "text", [1, 2] or true.'),
      ),
    ],
    more: (row) => [
      across(
        row.fields.code("Raises", "raises", "In place of a value, such as ValueError."),
        row.fields.code("Leaves", "leaves", "The arguments afterwards, such as [[1, 2]]."),
        tolerance(row),
      ),
      pair(text(row, "Input", "input"), text(row, "What the call prints", "expected_output")),
      row.fields.tick("Compare what it prints, even if that box is empty", "prints"),
      comparing(row),
    ],
  },
  unit: {
    label: "Unit test",
    offered: (doc) => doc.language in examples.unitFiles && !starterNotebook(doc),
    begin: ({ doc, fields }) => {
      const example = examples.unitFiles[doc.language];
      if (doc.unit_files.length === 0 && example) doc.unit_files.push({ ...example });
      fields.keys.unit ||= doc.unit_files[0]?.name ?? "";
    },
    main: ({ doc, fields }) => {
      const files: Options = doc.unit_files.map(({ name }) => [name, name]);
      return [
        pair(
          fields.choice("File", "unit", files),
          fields.code("Case", "case", "", "Every case that no other test names"),
        ),
      ];
    },
  },
  generator: {
    label: "Random inputs",
    begin: ({ fields }) => {
      fields.keys.generator ||= examples.generator;
    },
    main: generating,
    more: generatingMore,
  },
  cell: {
    label: "Notebook cell",
    untimed: true,
    offered: (doc) => Boolean(starterNotebook(doc)),
    begin: ({ doc, fields }) => {
      fields.keys.cell ||= testCells(doc).at(-1)?.[0] ?? "";
    },
    main: ({ doc, fields }) => [
      pair(
        fields.choice("Cell", "cell", testCells(doc), "A code cell of the starter, under Code."),
        fields.box(
          "Code to run there",
          "code",
          "Such as assert area(2, 3) == 6. Empty runs the starter’s cell.",
        ),
      ),
    ],
  },
  script: {
    label: "Script",
    offered: (doc) => !starterNotebook(doc),
    begin: ({ fields }) => {
      fields.keys.script ||= "{{student_code}}\n";
    },
    main: (row) => {
      const help = "Runs in place of the program, whose text goes where {{student_code}} stands.";
      return [row.fields.box("Script", "script", help), inputAndOutput(row)];
    },
    more: aroundProgram,
  },
  command: {
    label: "Shell command",
    main: (row) => [
      row.fields.box("Command", "command", "Run by /bin/sh beside the student’s files."),
      inputAndOutput(row),
    ],
    more: aroundProgram,
  },
};
