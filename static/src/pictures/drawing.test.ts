import assert from "node:assert/strict";
import { test } from "node:test";
import { Drawing } from "./drawing.ts";

test("a drawing keeps 200,000 marks, and says when there were more", () => {
  const drawing = new Drawing();
  for (let i = 0; i < 200_000; i++) drawing.apply([i % 100, 0]);
  assert.equal(drawing.full, false);
  drawing.apply([0, 0]);
  assert.deepEqual([drawing.full, drawing.marks.length], [true, 200_000]);
});

test("a drawing keeps 2,000 turtles", () => {
  const drawing = new Drawing();
  for (let id = 0; id <= 2000; id++) drawing.apply(["use", id]);
  assert.deepEqual([drawing.full, drawing.turtles.size], [true, 2000]);
});
