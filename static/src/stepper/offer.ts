// The button on a failing test. Results are also shown on pages that have no stepper.
import { type Child, h } from "../dom.ts";
import type { TestResult } from "../result/types.ts";

let start: ((test: string, input?: string) => void) | undefined;

export function offerSteps(action: (test: string, input?: string) => void): void {
  start = action;
}

export function stepButton(test: TestResult): Child {
  if (!start || !test.steppable) return false;
  const button = h("button", { type: "button", class: "button small" }, "Step through this test");
  button.onclick = () => start?.(test.name, test.search && (test.call ?? test.input));
  return h("p", {}, button);
}
