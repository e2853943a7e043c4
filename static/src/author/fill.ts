// Puts what a run of the solution gave into a document's tests.
import { h, notice } from "../dom.ts";
import type { Output, Test } from "./types.ts";

/** What grading would seldom tell apart counts as the same. */
const normal = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");

export interface Filled {
  changed: number;
  /** The names of the tests on which the solution failed. */
  failed: string[];
  notes: Map<Test, HTMLElement>;
  undo(): void;
}

/** The parts of a test that an output replaces, of which there are none if it agrees. */
function differences(test: Test, { text, files, call }: Output, exact: boolean): Partial<Test> {
  const differs = (a: string, b = "") => (exact ? a !== b : normal(a) !== normal(b));
  const parts: Partial<Test> = {};
  if (differs(text, test.expected_output)) parts.expected_output = text;
  const old = (name: string) => test.expected_files?.find((file) => file.name === name)?.content;
  if (files?.some(({ name, content }) => differs(content, old(name)))) parts.expected_files = files;
  if (call) {
    const { returns = "", raises = "", leaves = "" } = call;
    const keys = { returns, raises, leaves };
    if (Object.entries(keys).some(([key, value]) => value !== (test.keys?.[key] ?? "")))
      parts.keys = { ...test.keys, ...keys };
  }
  return parts;
}

/** Notes the tests as they are, and returns what takes the outputs for those that stay so. */
export function expectOutputs(
  tests: Test[],
  isExact: (test: Test) => boolean,
): (outputs: Output[]) => Filled {
  const asked = tests.map((test) => ({ test, before: JSON.stringify(test) }));
  return (outputs) => {
    const notes = new Map<Test, HTMLElement>();
    const failed: string[] = [];
    const undos: (() => void)[] = [];
    for (const [at, { test, before }] of asked.entries()) {
      const output = outputs[at];
      if (!output || JSON.stringify(test) !== before) continue;
      if (output.problem) {
        const why = h("p", {}, h("strong", {}, "Not filled in. "), output.problem);
        notes.set(test, notice("bad", why, output.detail && h("pre", {}, output.detail)));
        failed.push(test.name);
        continue;
      }
      const parts = output.kept ? {} : differences(test, output, isExact(test));
      const keys = Object.keys(parts) as (keyof Test)[];
      if (keys.length === 0) continue;
      const old = Object.fromEntries(keys.map((key) => [key, test[key]]));
      undos.push(() => Object.assign(test, old));
      Object.assign(test, parts);
      notes.set(test, h("small", { class: "muted" }, "Filled in from the solution."));
    }
    const undo = () => {
      for (const step of undos) step();
      notes.clear();
    };
    return { changed: undos.length, failed, notes, undo };
  };
}

export const isUnit = (test: Test) => test.kind === "unit";

/** Makes the unit tests those that were found, and leaves each that is there as it is. */
export function takeCases(tests: Test[], found: Test[]): { added: Test[]; gone: Test[] } {
  const id = ({ keys }: Test) => JSON.stringify([keys?.unit, keys?.case?.trim().split(/\s+/)]);
  const known = new Set(tests.filter(isUnit).map(id));
  const running = new Set(found.map(id));
  const added = found.filter((test) => !known.has(id(test)));
  const dropped = tests.filter((test) => isUnit(test) && !running.has(id(test)));
  for (const test of added) {
    const last = tests.findLastIndex((t) => isUnit(t) && t.keys?.unit === test.keys?.unit);
    tests.splice(last < 0 ? tests.length : last + 1, 0, test);
  }
  for (const test of dropped) tests.splice(tests.indexOf(test), 1);
  return { added, gone: dropped.filter(({ keys }) => keys?.case?.trim()) };
}
