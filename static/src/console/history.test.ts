import assert from "node:assert/strict";
import { test } from "node:test";
import { EntryHistory, MAX_ENTRIES } from "./history.ts";

test("stepping back and forth returns to what was being typed", () => {
  const history = new EntryHistory();
  for (const entry of ["a", "b", "b"]) history.add(entry);
  let text = "half";
  const seen = ([-1, -1, -1, 1, 1, 1] as const).map((by) => {
    text = history.step(by, text);
    return text;
  });
  assert.deepEqual(seen, ["b", "a", "a", "b", "half", "half"]);
});

test("the oldest entries are forgotten", () => {
  const history = new EntryHistory();
  for (let i = 0; i < MAX_ENTRIES + 5; i++) history.add(String(i));
  let text = "";
  for (let i = 0; i < MAX_ENTRIES + 5; i++) text = history.step(-1, text);
  assert.equal(text, "5");
});
