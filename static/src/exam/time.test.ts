import assert from "node:assert/strict";
import { test } from "node:test";
import { countdown, elapsed, warningAt } from "./time.ts";

test("the countdown reads 0:00 only when the time is up", () => {
  const got = [-5, 0, 1, 59_001, 545_000, 3_723_000].map(countdown);
  assert.deepEqual(got, ["0:00", "0:00", "0:01", "1:00", "9:05", "1:02:03"]);
});

test("warnings come at ten, five and one minutes", () => {
  assert.deepEqual([600_001, 600_000, 300_001, 300_000, 60_000].map(warningAt), [0, 10, 10, 5, 1]);
});

test("neither sleeping nor setting the clock back gains time", () => {
  const since = { wall: 1_000_000, steady: 50 };
  assert.equal(elapsed(since, { wall: 1_060_000, steady: 1050 }), 60_000);
  assert.equal(elapsed(since, { wall: 0, steady: 1050 }), 1000);
});
