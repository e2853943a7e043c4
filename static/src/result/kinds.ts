// What a result shows of tests that do more than compare output, and of their groups.
import { type Child, h, notice } from "../dom.ts";
import { formatPoints } from "../format.ts";
import { labelled } from "./advice.ts";
import { sample, samples } from "./sample.ts";
import type { FileResult, GroupResult, TestResult } from "./types.ts";

export const failed = ({ verdict }: TestResult) => verdict !== "passed" && verdict !== "skipped";

/** Whether no test could be run, where a single script may also fail to compile alone. */
export function notCompiled({ tests }: { tests: TestResult[] }): boolean {
  const tried = tests.filter(({ verdict }) => verdict !== "skipped");
  return tried.length > 0 && tried.every(({ verdict }) => verdict === "compile_error");
}

/** Under any other rule, lines may differ that are not what failed the test. */
export function comparesLines({ rule, comparison, files }: TestResult): boolean {
  return !files?.some(({ wrong }) => wrong) && (!rule || (rule !== "exit_code" && !comparison));
}

export function notes({ note, staff_message }: TestResult): Child[] {
  return [
    note && notice("info", labelled("From your teacher", note)),
    staff_message && samples(sample("The checker’s message, for staff only", staff_message)),
  ];
}

function written({ name, content, actual, missing, wrong }: FileResult): HTMLElement {
  const outcome = wrong ? "as written, which differs" : "as written";
  return samples(
    sample(`Expected ${name}`, content),
    missing
      ? sample(name, h("i", { class: "muted" }, "not written"))
      : sample(`${name} ${outcome}`, actual),
  );
}

/** A function test's call and values, and what it or a unit test printed. */
function called(test: TestResult): Child[] {
  const printed = test.hidden ? test.transcript : test.actual_output;
  const rows = [
    [test.call && sample("Call", test.call), test.input && sample("Input", test.input)],
    [test.code && sample("Test", test.code)],
    [test.case !== test.name && test.hidden && test.case && sample("Case", test.case)],
    [
      test.expected && sample("Expected", test.expected),
      test.expected && test.returned && sample("Returned", test.returned),
    ],
    [
      test.expected_output && sample("Expected output", test.expected_output),
      (test.expected_output || printed) && sample("Printed", printed),
    ],
  ];
  return rows.map((row) => row.some(Boolean) && samples(...row));
}

/** What the program was given, what was expected of it, and what it did. */
export function exchange(test: TestResult): Child[] {
  if (test.call || test.case) return called(test);
  const files = test.files ?? [];
  const talks = test.rule === "interactor";
  const given = [
    test.code && sample("Test", test.code),
    test.arguments && sample("Arguments", test.arguments),
    ...files.map((file) => file.given && sample(`File ${file.name}`, file.content)),
  ].filter(Boolean);
  if (test.input || (given.length === 0 && !talks))
    given.push(sample(talks ? "Known to the judge alone" : "Input", test.input));

  const printed = test.hidden ? test.transcript : test.actual_output;
  const expected = test.rule ? test.expected_label : "Expected output";
  const wanted = expected && (test.rule !== "checker" || test.expected_output);
  const outputs = [
    wanted && sample(expected, test.expected_output),
    (expected || printed) && sample(talks ? "Conversation" : "Actual output", printed),
  ].filter(Boolean);
  const sides = [given, outputs].map((side) => side.length > 0 && samples(...side));
  return [
    // The two outputs stay side by side when a long input takes a row of its own.
    h("div", { class: "samples" }, ...sides),
    ...files.map((file) => !file.given && written(file)),
    test.comparison && h("p", { class: "muted comparison" }, test.comparison),
  ];
}

const scorings: Record<GroupResult["scoring"], string> = {
  sum: "",
  all: "All or nothing",
  min: "The lowest score counts",
  max: "The highest score counts",
  average: "The average counts",
};

function heading(group: GroupResult, scored: boolean): HTMLElement {
  const how = group.needs ? `Counts once “${group.needs}” passes` : scorings[group.scoring];
  const points = `${formatPoints(group.earned_points)}/${formatPoints(group.points)} pt`;
  return h(
    "p",
    { class: "test-group" },
    h("strong", {}, group.name),
    how && h("span", { class: "muted" }, how),
    scored && h("small", {}, points),
  );
}

/** Lists tests, with each group where its first one is. A try's groups lack their hidden tests, so they are not `scored`. */
export function listTests(
  tests: TestResult[],
  groups: GroupResult[],
  scored: boolean,
  render: (test: TestResult, withPoints: boolean) => HTMLElement,
): HTMLElement {
  const root = h("ol", { class: "tests" });
  const lists = new Map<GroupResult, HTMLElement>();
  const named = new Map(groups.map((group) => [group.name, group]));
  const listOf = (name = ""): HTMLElement => {
    const group = named.get(name);
    if (!group) return root;
    const list = lists.get(group) ?? h("ol", { class: "tests", "aria-label": group.name });
    if (!lists.has(group)) listOf(group.group).append(h("li", {}, heading(group, scored), list));
    lists.set(group, list);
    return list;
  };
  // A test's own points are not what it adds to the score once a group has a say.
  for (const test of tests)
    listOf(test.group).append(render(test, !test.group || Boolean(test.partial)));
  return root;
}
