import assert from "node:assert/strict";
import { test } from "node:test";
import { excerpt } from "./excerpt.ts";

const shown = (code: string, line: number, column: number, rows: number) =>
  excerpt({ file: "main.py", code, first: 10, line, column }, rows, 12).map(
    ({ number, text, caret, from, cut }) => {
      const marked = caret < 0 ? text : `${text.slice(0, caret)}|${text.slice(caret)}`;
      return `${number} ${cut ? "…" : ""}${marked.slice(from)}`;
    },
  );

test("a tile has the lines around the edit, without blank ones and the shared indent", () => {
  assert.deepEqual(shown("a\n  b\n\n    c\n  d\ne", 3, 5, 3), ["11 b", "13   c|", "14 d"]);
  assert.deepEqual(shown("a\nb\nc\nd", 0, 0, 3), ["10 |a", "11 b", "12 c"]);
  assert.deepEqual(shown("a\n", 1, 0, 3), ["10 a", "11 |"]);
});

test("without an edit it has the end", () => {
  assert.deepEqual(shown("a\nb\nc\n", -1, 0, 2), ["11 b", "12 c"]);
});

test("a long line is cut so that the caret stays in sight", () => {
  assert.deepEqual(shown("0123456789abcdefgh", 0, 16, 1), ["10 …789abcdef|gh"]);
});
