import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, MAX_ROWS, showSpace } from "./compare.ts";

function shown(expected: string, actual: string): string[] {
  return compare(expected, actual).map((row) => {
    if (row.side === "skipped") return `skipped ${row.lines}`;
    const text = row.pieces.map((p) => (p.differs ? `<${showSpace(p.text)}>` : p.text));
    return `${row.side} ${text.join("")}`;
  });
}

const cases: [string, string, string, string[]][] = [
  ["white space that is not judged is no difference", "a\nb\n", "\n a \t\r\nb  \n\n", []],
  ["only the wrong word is marked", "x is 5", "x is 6  ", ["expected x is <5>", "actual x is <6>"]],
  ["spacing inside a line counts", "a b", "a  b", ["expected a<·>b", "actual a<··>b"]],
  [
    "indentation counts after the first line",
    "a\nb",
    "a\n\tb",
    ["both a", "expected b", "actual <→>b"],
  ],
  ["a blank line inside counts", "a\nb", "a\n\nb", ["both a", "actual <>", "both b"]],
  ["a no-break space counts at the end", "a", "a\u00a0", ["expected a", "actual a<[U+00A0]>"]],
  ["no output misses every line", "1\n2\n", "", ["expected <1>", "expected <2>"]],
  [
    "lines far from a difference are folded",
    "1\n2\n3\n4\n5",
    "1\n2\n3\n4\n6",
    ["skipped 2", "both 3", "both 4", "expected <5>", "actual <6>"],
  ],
];
for (const [name, expected, actual, want] of cases) {
  test(name, () => assert.deepEqual(shown(expected, actual), want));
}

test("long outputs with nothing in common give a bounded list", () => {
  const lines = (letter: string) => Array.from({ length: 5000 }, (_, i) => letter + i).join("\n");
  const rows = shown(lines("a"), lines("b"));
  assert.deepEqual(rows.slice(0, 2), ["expected <a0>", "actual <b0>"]);
  assert.equal(rows.length, MAX_ROWS + 1);
  assert.equal(rows.at(-1), `skipped ${5000 - MAX_ROWS / 2}`);
});
