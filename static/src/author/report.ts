// What the editor says about the exercise's state.
import { sentence } from "../api.ts";
import { byId, type Child, fill, h, notice } from "../dom.ts";
import { count, formatTime } from "../format.ts";
import { brokenRules } from "../result/advice.ts";
import { failed, notCompiled } from "../result/kinds.ts";
import { hasTexts, renderTest, sample, samples } from "../result/test.ts";
import type { Result } from "../result/types.ts";
import { button } from "./controls.ts";
import { wrongReport } from "./findings.ts";
import type { Problem, State } from "./types.ts";

/** More failures than this tell an author nothing new. */
const MAX_FAILURES = 10;

export function message(
  tone: "info" | "good" | "warn" | "bad",
  title: string,
  detail: Child = false,
  ...actions: Child[]
): HTMLElement {
  const text = h("p", {}, h("strong", {}, title), " ", detail);
  const row = actions.some(Boolean) && h("div", { class: "row" }, ...actions);
  return h("div", { class: `notice ${tone}` }, text, row);
}

export function link(label: string, href: string, newTab = false): HTMLElement {
  return h("a", { class: "button small", href, ...(newTab && { target: "_blank" }) }, label);
}

export function problemList(title: string, problems: Problem[]): HTMLElement {
  const item = ({ place, message }: Problem) =>
    h("li", {}, place ? `${place}: ${message}.` : sentence(message));
  return notice("bad", h("strong", {}, title), h("ul", {}, ...problems.map(item)));
}

export function showBadges(state: State): void {
  const badge = (tone: string, text: string) => h("span", { class: `badge ${tone}` }, text);
  const { latest, published, check } = state;
  const behind = published ? `, students have ${published}` : ", not published";
  fill(
    byId("badges"),
    latest === published
      ? badge("good", `Version ${latest}, published`)
      : badge("warn", `Version ${latest}${behind}`),
    check?.problem && badge("bad", "Check failed"),
    state.archived && badge("plain", "Archived"),
  );
}

export function checkReport({ latest, published, check }: State): Child[] {
  if (!check) return [];
  const wrong = wrongReport(check.wrong ?? []);
  if (!check.problem) {
    const next = latest === published ? "" : "Students get it when you press Publish.";
    return [message("good", `Version ${latest} is saved and passes the check.`, next), wrong];
  }
  const title = `Version ${latest} is saved, but fails the check.`;
  return [
    message("bad", title, sentence(check.problem)),
    check.solution && brokenRules(check.solution),
    check.solution && faults(check.solution),
    wrong,
  ];
}

function faults(result: Result): Child {
  if (notCompiled(result) && result.compile_output) {
    return samples(sample("Compiler errors", result.compile_output));
  }
  const short = result.tests.filter((test) => failed(test) || test.partial).slice(0, MAX_FAILURES);
  if (short.length === 0) return false;
  const unfolded = short.find(hasTexts);
  return h("ol", { class: "tests" }, ...short.map((test) => renderTest(test, test === unfolded)));
}

export function publishedReport(state: State, inCourse: string): HTMLElement {
  const title = `Version ${state.published} is published.`;
  if (state.archived || !(state.assignment_title || state.practice)) {
    const step = state.archived ? "restored" : "in an assignment or open for practice";
    return message(
      "good",
      title,
      `Students get it once it is ${step}.`,
      !state.archived && link("Go to the assignments", `/assignments?${inCourse}`),
      link("Go to the library", `/library?${inCourse}`),
    );
  }
  return message("good", title, "Students who have it open are told now, and keep their code.");
}

export function regradeOffer({ id, outdated }: State, inCourse: string): Child {
  const address = `/regrades/new?exercise=${encodeURIComponent(id)}&${inCourse}`;
  return (
    outdated > 0 &&
    message(
      "info",
      `An older version graded ${count(outdated, "submission")}.`,
      "A regrade shows who would gain and lose before anything changes.",
      link("Preview a regrade", address),
    )
  );
}

export function showHistory(state: State, load: (version: number) => void): void {
  const verbs: Record<string, string> = { editor: "Saved", upload: "Uploaded" };
  const rows = state.history.map(({ number, at, author, means }) => {
    const origin = `${verbs[means] ?? "Installed"}${author && ` by ${author}`}`;
    return h(
      "li",
      {},
      h("strong", {}, `Version ${number}`),
      number === state.published && h("span", { class: "badge good" }, "Published"),
      h("span", { class: "muted" }, `${origin}, ${formatTime(at, false)}`),
      button("Load", () => load(number), `Load version ${number}`),
    );
  });
  fill(byId("versions"), ...rows);
}
