// What a result says beyond its verdicts: likely causes, near misses and broken house rules.
import { type Child, h, notice } from "../dom.ts";
import { formatPoints } from "../format.ts";
import { placeLink } from "./places.ts";
import type { Explanation, Judged } from "./types.ts";

/** Authors and the server put code between backticks. */
export function withCode(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

export function labelled(label: string, text: string): HTMLElement {
  return h("p", {}, h("strong", {}, `${label}: `), ...withCode(text));
}

/** Where the first error is, and its likely cause. */
export function explanation({ diagnostics, cause }: Explanation): Child {
  const first = diagnostics?.find(
    ({ severity, message }) => severity === "error" && !message.startsWith("House rule"),
  );
  if (!first && !cause) return false;
  return notice(
    "warn",
    first && h("p", {}, placeLink(first), ": ", h("code", {}, first.message)),
    cause && labelled("Likely cause", cause),
  );
}

export function brokenRules({ broken_rules, rule_penalty }: Judged): Child {
  if (!broken_rules?.length) return false;
  const items = broken_rules.map(({ rule, file, line = 1, column = 1 }) => {
    const place = file ? [" See ", placeLink({ file, line, column }), "."] : [];
    return h("li", {}, ...withCode(rule), ...place);
  });
  const cost = rule_penalty
    ? `That costs ${formatPoints(rule_penalty)}% of the score, whatever the tests say.`
    : "That costs no points.";
  const box = notice(
    rule_penalty ? "bad" : "warn",
    h("strong", {}, "The program breaks the house rules."),
    h("ul", {}, ...items),
    h("p", {}, cost),
  );
  box.classList.add("house-rules");
  return box;
}
