// A result as a whole, for a submission and for a try of the visible tests alike.
import { type Child, h, notice } from "../dom.ts";
import { count, formatPoints, formatScore } from "../format.ts";
import { hasTexts, renderTest, sample, samples } from "./test.ts";
import type { Result, TestResult } from "./types.ts";

/** A try has only the visible tests, so its score says nothing about passing. */
export type Occasion = "try" | "submission";

const failed = (test: TestResult) => test.verdict !== "passed";
const notCompiled = (result: Result) => result.tests.some((t) => t.verdict === "compile_error");

/** The outcome in a sentence. */
export function headline(result: Result, occasion: Occasion): string {
  // Staff try the hidden tests too.
  const visibleOnly = occasion === "try" && !result.tests.some((test) => test.hidden);
  const tests = count(result.total_tests, visibleOnly ? "visible test" : "test");
  if (notCompiled(result)) return "The program did not compile.";
  if (result.total_tests === 0) return "This exercise has no visible tests.";
  return `${result.passed_tests} of ${tests} passed.`;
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
    const tone = result.score > 0 ? "warn" : "bad";
    return box(result.passed ? "good" : tone, formatScore(result.score), `${outcome}: ${points}.`);
  }
  if (result.tests.some(failed))
    return box("bad", false, "This was only a try: it does not count.");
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

/** Authors put code in a hint between backticks. */
function hint(text: string): HTMLElement {
  const parts = text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
  return notice("info", h("p", {}, h("strong", {}, "Hint: "), ...parts));
}

export function renderResult(result: Result, occasion: Occasion): Child[] {
  const compiler = notCompiled(result) ? "Compiler errors" : "Compiler warnings";
  const unfolded = result.tests.find((test) => failed(test) && hasTexts(test));
  const tests = result.tests.map((test) => renderTest(test, test === unfolded));
  return [
    summary(result, occasion),
    onlyHiddenFailed(result),
    result.compile_output && samples(sample(compiler, result.compile_output)),
    tests.length > 0 && h("ol", { class: "tests" }, ...tests),
    ...result.hints.map(hint),
  ];
}
