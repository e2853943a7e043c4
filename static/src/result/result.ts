// A result as a whole, for a submission and for a try of the visible tests alike.
import { type Child, h, notice } from "../dom.ts";
import { count, formatPoints, formatScore, formatTime } from "../format.ts";
import { brokenRules, explanation, labelled } from "./advice.ts";
import { failed, listTests, notCompiled } from "./kinds.ts";
import { ranNotebook } from "./notebook.ts";
import { withPlaces } from "./places.ts";
import { hasTexts, renderTest, sample, samples } from "./test.ts";
import type { Judged, Result, TestResult, Withheld } from "./types.ts";

/** A try has only the visible tests, so its score says nothing about passing. A visit is a try with no Submit to follow. */
export type Occasion = "try" | "visit" | "submission";

/** What a result and a withheld one both have. */
type Run = Pick<Result, "tests" | "compile_output" | "groups"> & Judged;

const ruleNote = (run: Run) =>
  run.broken_rules?.length
    ? `, ${run.tests.some(failed) ? "and" : "but"} a house rule is broken`
    : "";
const flawed = (run: Run) => run.tests.some(failed) || Boolean(run.rule_penalty);

/** The outcome in a sentence. */
export function headline(result: Result, occasion: Occasion): string {
  // Staff try the hidden tests too.
  const visibleOnly = occasion !== "submission" && !result.tests.some((test) => test.hidden);
  const tests = count(result.total_tests, visibleOnly ? "visible test" : "test");
  if (notCompiled(result)) return "The program did not compile.";
  if (result.total_tests === 0) return "This exercise has no visible tests.";
  return `${result.passed_tests} of ${tests} passed${ruleNote(result)}.`;
}

function summary(result: Result, occasion: Occasion): HTMLElement {
  const box = (tone: string, score: Child, detail: string) =>
    h(
      "div",
      { class: `summary ${tone}` },
      score && h("p", { class: "score" }, score),
      h("div", {}, h("h3", {}, headline(result, occasion)), h("p", {}, detail)),
    );
  if (occasion === "submission") {
    const points = `${formatPoints(result.earned_points)} of ${formatPoints(result.total_points)} points`;
    const outcome = result.passed ? "Exercise completed" : "Not enough to pass";
    const less = result.rule_penalty ? `, less ${formatPoints(result.rule_penalty)}%` : "";
    const tone = result.score > 0 ? "warn" : "bad";
    return box(
      result.passed ? "good" : tone,
      formatScore(result.score),
      `${outcome}: ${points}${less}.`,
    );
  }
  if (occasion === "visit")
    return box(flawed(result) ? "bad" : "good", false, "Nothing is recorded here.");
  if (flawed(result)) return box("bad", false, "This was only a try: it does not count.");
  return box("info", false, "This was only a try. Press Submit to be graded on every test.");
}

function onlyHiddenFailed({ tests }: Result): Child {
  const visible = tests.filter((test) => !test.hidden);
  const failures = tests.filter(failed).length;
  if (visible.length === 0 || visible.some(failed) || failures === 0) return false;
  const hidden = failures === 1 ? "a hidden test" : `${failures} hidden tests`;
  return notice(
    "warn",
    h("strong", {}, `The visible tests passed, but ${hidden} failed.`),
    h("p", {}, "The program works for the examples. Which other inputs does the task allow?"),
  );
}

function hint(text: string): HTMLElement {
  return h("div", { class: "notice info first-hint" }, labelled("Hint", text));
}

function details(run: Run, scored = false): Child[] {
  const compiler = run.tests.some(({ verdict }) => verdict === "compile_error")
    ? "Compiler errors"
    : "Compiler warnings";
  const unfolded = run.tests.find((test) => failed(test) && hasTexts(test));
  const render = (test: TestResult, withPoints: boolean) =>
    renderTest(test, test === unfolded, withPoints);
  return [
    brokenRules(run),
    explanation(run),
    run.compile_output && samples(sample(compiler, ...withPlaces(run.compile_output))),
    run.tests.length > 0 && listTests(run.tests, run.groups ?? [], scored, render),
    ranNotebook(run.notebook),
  ];
}

export function renderResult(result: Result, occasion: Occasion): Child[] {
  return [
    summary(result, occasion),
    onlyHiddenFailed(result),
    ...details(result, occasion === "submission"),
    ...result.hints.map(hint),
  ];
}

/** The outcome of the visible tests in a sentence. */
export function withheldHeadline(withheld: Withheld): string {
  const { tests } = withheld;
  if (notCompiled(withheld)) return "The program did not compile.";
  if (tests.length === 0) return "Handed in. All its tests are hidden.";
  const passed = tests.filter(({ verdict }) => verdict === "passed").length;
  return `${passed} of ${count(tests.length, "visible test")} passed${ruleNote(withheld)}.`;
}

export function renderWithheld(withheld: Withheld): Child[] {
  const rest = withheld.until
    ? `Your score and the hidden tests’ results are shown after ${formatTime(withheld.until, true)}.`
    : "This assignment does not show scores or the hidden tests’ results.";
  const tone = flawed(withheld) ? "warn" : "info withheld";
  const words = h("div", {}, h("h3", {}, withheldHeadline(withheld)), h("p", {}, rest));
  return [h("div", { class: `summary ${tone}` }, words), ...details(withheld)];
}
