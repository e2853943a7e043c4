import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, NotNotebook, parse, stripOutputs } from "./file.ts";

test("an upload loses its outputs and keeps its cells", () => {
  const metadata = { nbgrader: { grade_id: "a" } };
  const cells = [{ cell_type: "code", metadata, source: "a\r\nb", outputs: ["x"] }];
  const { cells: kept, metadata: left } = parse(
    stripOutputs(JSON.stringify({ cells, metadata: { widgets: "x" } })),
  );
  const want = { ...cells[0], source: ["a\n", "b"], outputs: [], execution_count: null };
  assert.deepEqual([kept, left], [[want], {}]);
});

test("what is no notebook is refused", () => {
  const damaged = ['{"cells": [null]}', '{"cells": [{"cell_type": "code", "source": [1]}]}'];
  for (const text of ["print(1)", "null", '{"nbformat": 3, "cells": []}', ...damaged]) {
    assert.throws(() => parse(text), NotNotebook, text);
  }
});

test("a difference is small, and has whole characters", () => {
  assert.deepEqual(difference("aaa", "aa"), { from: 2, to: 3, insert: "" });
  assert.deepEqual(difference("a😀b", "a😁b"), { from: 1, to: 3, insert: "😁" });
  assert.deepEqual(difference("\u{1f600}", "\u{1fa00}"), { from: 0, to: 2, insert: "\u{1fa00}" });
});
