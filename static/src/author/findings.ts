// What the tests of the tests found: wrong solutions, and small changes to the solution.
import { sentence } from "../api.ts";
import { type Child, h } from "../dom.ts";
import { count, formatScore } from "../format.ts";
import { verdicts } from "../result/test.ts";
import type { Verdict } from "../result/types.ts";
import type { LabelCheck, Mutations } from "./types.ts";

function findings(summary: string, open: boolean, items: Child[][]): HTMLElement {
  const list = h("ul", {}, ...items.map((parts) => h("li", {}, ...parts)));
  const attributes = { class: "author-findings", ...(open && { open: "" }) };
  return h("details", attributes, h("summary", {}, summary), list);
}

const muted = (text: string) => h("span", { class: "muted" }, text);

/** It is open if any differs from its label, and those come first. */
export function wrongReport(all: LabelCheck[]): Child {
  if (all.length === 0) return false;
  const agreeing = all.filter(({ agrees }) => agrees);
  const items = [...all.filter(({ agrees }) => !agrees), ...agreeing].map((one) => {
    const got = Object.entries(one.verdicts).map(
      ([verdict, tests]) => `${verdicts[verdict as Verdict]}: ${count(tests, "test")}.`,
    );
    const problem = one.problem?.replace(/_(answer|error|limit)\b/g, " $1");
    return [
      h("strong", {}, one.name),
      one.agrees
        ? h("span", { class: "badge good" }, "As expected")
        : h("span", { class: "badge bad" }, "Not as expected"),
      muted(problem ? sentence(problem) : `Scores ${formatScore(one.score)}. ${got.join(" ")}`),
    ];
  });
  const summary = `Wrong solutions: ${agreeing.length} of ${all.length} did as expected`;
  return findings(summary, agreeing.length < all.length, items);
}

export function mutationReport({ possible, caught, uncompiled, missed }: Mutations): Child[] {
  const tried = caught + missed.length;
  const untried = possible - tried - uncompiled;
  const title =
    tried > 0
      ? `The tests catch ${caught} of ${count(tried, "small change")} to the solution.`
      : "The solution has nothing to change.";
  const detail = [
    missed.length > 0 && "Add a test for each that makes the program wrong: some may be harmless.",
    uncompiled > 0 && `${uncompiled} more did not compile.`,
    untried > 0 && `${untried} more were not tried.`,
  ];
  const tone = missed.length > 0 ? "warn" : tried > 0 ? "good" : "info";
  const words = h("p", {}, h("strong", {}, title), " ", detail.filter(Boolean).join(" "));
  const items = missed.map(({ file, line, from, to, changed, problem }) => [
    h("strong", {}, `${file}, line ${line}`),
    h("span", {}, h("code", {}, from), to ? " became " : " was removed", to && h("code", {}, to)),
    h("code", { class: "muted" }, changed),
    problem && muted(sentence(problem)),
  ]);
  return [
    h("div", { class: `notice ${tone}` }, words),
    missed.length > 0 && findings("Changes that no test notices", true, items),
  ];
}
