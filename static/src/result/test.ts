// One test of a result: its verdict and, where the viewer may see them, its texts.
import { type Child, h, notice } from "../dom.ts";
import { count, formatBytes, formatPoints, formatSeconds } from "../format.ts";
import { stepButton } from "../stepper/offer.ts";
import { explanation, labelled } from "./advice.ts";
import { compare, type Row, showSpace } from "./compare.ts";
import { comparesLines, exchange, failed, notes } from "./kinds.ts";
import { withPlaces } from "./places.ts";
import { sample, samples } from "./sample.ts";
import type { TestResult, Verdict } from "./types.ts";

export { sample, samples };

export const verdicts: Record<Verdict, string> = {
  passed: "Passed",
  wrong_answer: "Wrong answer",
  runtime_error: "Runtime error",
  time_limit: "Time limit",
  memory_limit: "Memory limit",
  output_limit: "Output limit",
  compile_error: "Compile error",
  skipped: "Skipped",
};

const sides = {
  both: { tone: "", label: "both" },
  expected: { tone: "good", label: "expected" },
  actual: { tone: "bad", label: "actual" },
};

function diffRow(row: Row): HTMLElement {
  const line = (tone: string, label: string, ...text: Child[]) =>
    h("span", { class: `diff ${tone}` }, h("small", {}, label), h("span", {}, ...text));
  if (row.side === "skipped") return line("muted", "", `⋯ ${count(row.lines, "line")}`);
  const { tone, label } = sides[row.side];
  const pieces = row.pieces.map(({ text, differs }) =>
    differs ? h("mark", {}, showSpace(text) || "↵") : showSpace(text),
  );
  return line(tone, label, ...pieces);
}

function difference(test: TestResult): Child {
  // A student never gets a hidden test's output, and staff get only its transcript.
  if (test.hidden || test.verdict === "passed" || !comparesLines(test)) return false;
  if (test.case || (test.call && !test.rule)) return false;
  if (test.verdict !== "wrong_answer" && test.actual_output === "") return false;
  const rows = compare(test.expected_output ?? "", test.actual_output);
  if (rows.length > 0) {
    return samples(
      sample("Difference (· is a space, → a tab, ↵ an empty line)", ...rows.map(diffRow)),
    );
  }
  const unseen = "The difference is in a part of the output that is not shown here.";
  return test.verdict === "wrong_answer" && h("p", { class: "muted" }, unseen);
}

function texts(test: TestResult): HTMLElement {
  const transcript = !test.hidden && test.transcript;
  return h(
    "div",
    { class: "stack" },
    test.message && h("p", {}, test.message),
    test.search && h("p", { class: "muted" }, test.search.summary),
    test.near_miss && notice("info", labelled("Almost", test.near_miss)),
    explanation(test),
    ...notes(test),
    stepButton(test),
    ...exchange(test),
    difference(test),
    test.stderr &&
      samples(sample(test.case ? "Details" : "Error output", ...withPlaces(test.stderr))),
    transcript && samples(sample("As a terminal shows it, with prompts and input", transcript)),
  );
}

/** Whether there is more to show than the verdict. */
export function hasTexts(test: TestResult): boolean {
  if (test.verdict === "skipped" || (test.verdict === "compile_error" && !test.stderr))
    return false;
  if (test.case && test.verdict === "passed" && test.actual_output === "") return false;
  const { input, expected_output, transcript, code, files, message } = test;
  return (
    !test.hidden || Boolean(input ?? expected_output ?? transcript ?? code ?? files ?? message)
  );
}

export function renderTest(test: TestResult, open: boolean, withPoints = true): HTMLElement {
  const figures = [
    test.search && !failed(test) && count(test.search.inputs, "input"),
    test.cpu_time !== undefined && `${formatSeconds(test.cpu_time)} CPU`,
    test.memory_used !== undefined && formatBytes(test.memory_used),
    withPoints && `${formatPoints(test.earned_points)}/${formatPoints(test.points)} pt`,
  ];
  const tones: Partial<Record<Verdict, string>> = { passed: "good", skipped: "plain" };
  const tone = test.partial ? "warn" : (tones[test.verdict] ?? "bad");
  const head = [
    h("span", { class: `badge ${tone}` }, test.partial ? "Partly right" : verdicts[test.verdict]),
    h("strong", {}, test.name),
    test.hidden && h("span", { class: "badge plain" }, "hidden"),
    h("small", {}, figures.filter(Boolean).join(" · ")),
  ];
  if (!hasTexts(test)) {
    const note = test.note && h("div", { class: "test-note" }, ...notes(test));
    return h("li", {}, h("div", { class: "test" }, ...head), note);
  }
  const details = h("details", {}, h("summary", { class: "test" }, ...head));
  // An exercise may have a thousand tests, so each is compared when it is first opened.
  const unfold = () => details.childElementCount === 1 && details.append(texts(test));
  details.addEventListener("toggle", unfold);
  details.open = open;
  if (open) unfold();
  return h("li", {}, details);
}
