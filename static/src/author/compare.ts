// How output is compared, for an exercise or for one test.
import type { Editing } from "./controls.ts";
import { across, choice, Fields, type Options, redrawn } from "./fields.ts";
import type { Doc, Keys } from "./types.ts";

const OPTIONS = ["ignore_case", "any_order", "absolute_tolerance", "relative_tolerance"];

interface Rule {
  label: string;
  /** The further keys that go with it. */
  takes?: string[];
  /** What a test's expected output is under it, or "" if it has none. */
  expected?: string;
}

const pattern = "Expected pattern";
const rules: Record<string, Rule> = {
  default: { label: "Line by line", takes: OPTIONS },
  exact: { label: "Exactly, every space too", takes: ["ignore_case"] },
  tokens: { label: "Word by word, however spaced", takes: OPTIONS },
  pattern: { label: "By a regular expression", takes: ["ignore_case"], expected: pattern },
  contains: { label: "It contains a text", takes: ["ignore_case"], expected: "Expected text" },
  exit_code: { label: "Not at all: the exit code decides", expected: "" },
  checker: { label: "By the checker", takes: ["args"], expected: "Answer for the checker" },
  interactor: {
    label: "By the interactor",
    takes: ["args"],
    expected: "Answer for the interactor",
  },
  icpc: { label: "As ICPC’s default checker does", takes: ["args"] },
  coderunner_equality: { label: "As CodeRunner’s equality grader does" },
  coderunner_near_equality: { label: "As CodeRunner’s near equality grader does" },
  coderunner_regex: { label: "As CodeRunner’s regex grader does", expected: pattern },
  classroom_exact: { label: "As GitHub Classroom’s exact does" },
  classroom_regex: { label: "As GitHub Classroom’s regex does", expected: pattern },
};

/** The rule in force, as the format settles it. */
export function ruleOf(doc: Doc, compare: Keys = doc.compare ?? {}): string {
  if (compare.rule) return compare.rule;
  if (OPTIONS.some((key) => compare[key])) return "default";
  if (doc.interactor) return "interactor";
  return doc.checker ? "checker" : "default";
}

export function expectedLabel(rule: string): string {
  return rules[rule]?.expected ?? "Expected output";
}

/** `ruleChanged` hears when another rule is chosen. */
export function compareFields(
  doc: Doc,
  owner: { compare?: Keys },
  editing: Editing,
  ruleChanged: () => void,
): HTMLElement {
  return redrawn((again) => {
    const inherited = ruleOf(doc, owner === doc ? {} : doc.compare);
    const usual = `${owner === doc ? "As usual" : "As in the exercise"}: ${rules[inherited]?.label.toLowerCase()}`;
    const lacking = [!doc.checker && "checker", !doc.interactor && "interactor"];
    const options: Options = Object.entries(rules)
      .filter(([rule]) => !lacking.includes(rule))
      .map(([rule, { label }]) => [rule, rule === "default" ? `${label}, with options` : label]);
    const rule = owner.compare ? ruleOf(doc, owner.compare) : "";
    const choose = (chosen: string) => {
      const kept = Object.entries(owner.compare ?? {}).filter(([key]) =>
        rules[chosen]?.takes?.includes(key),
      );
      if (chosen) owner.compare = { ...Object.fromEntries(kept), rule: chosen };
      else delete owner.compare;
      again();
      ruleChanged();
    };
    const fields = new Fields(owner.compare ?? {}, editing);
    const takes = (key: string) => rules[rule]?.takes?.includes(key);
    const tolerance = "Whole numbers stay exact.";
    return [
      across(
        choice("Compare the output", [["", usual], ...options], rule, editing, choose),
        takes("any_order") &&
          fields.line("Numbers may be off by", "absolute_tolerance", tolerance, "0"),
        takes("any_order") &&
          fields.line("Or by this share of their size", "relative_tolerance", "Such as 1e-6.", "0"),
        takes("args") &&
          fields.code(rule === "icpc" ? "Flags" : `Arguments of the ${rule}`, "args"),
      ),
      takes("ignore_case") &&
        across(
          fields.tick("Capitals do not matter", "ignore_case"),
          takes("any_order") && fields.tick("Lines may come in any order", "any_order"),
        ),
    ];
  });
}
