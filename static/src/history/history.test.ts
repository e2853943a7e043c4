import assert from "node:assert/strict";
import { test } from "node:test";
import { type Entry, History, type Outcome } from "../replay/history.ts";
import { changesOf, rowsOf } from "./changes.ts";
import { firstVersion, pointsOf } from "./points.ts";

function historyOf(entries: Entry[], marks: Outcome[] = []): History {
  const history = new History({ draft: "d", from: 0, to: 0, files: [], coauthors: {}, marks });
  for (const entry of entries) history.push(entry);
  return history;
}

const starter = (file: string): Entry => ({
  kind: "add",
  file,
  content: "",
  at: 0,
  automatic: true,
});
const change = (at: number, ...changes: unknown[]): Entry => ({
  kind: "change",
  file: "a",
  changes,
  at,
});

test("the points are runs, submissions, breaks and the moments before deletions", () => {
  const history = historyOf(
    [
      starter("a"),
      starter("b"),
      change(1000, [0, "x".repeat(30)]),
      change(2000, 30, [0, "y"]),
      change(90_000, 31, [0, "z"]),
      // One act: a small change, and then a file goes.
      change(95_000, 31, [1]),
      { kind: "remove", file: "b", at: 95_001 },
      change(95_002, [31]),
    ],
    [
      { kind: "run", at: 1200, ok: false, summary: "NameError" },
      { kind: "run", at: 1500, ok: true },
      { kind: "submission", at: 91_000, ok: true, submission: 7, attempt: 1, score: 100 },
    ],
  );
  assert.equal(firstVersion(history), 2);
  assert.deepEqual(
    pointsOf(history).map(({ label, version, submission }) => [label, version ?? `#${submission}`]),
    [
      ["Before text was removed", 5],
      ["Attempt 1: 100%, passed", "#7"],
      ["Before a break", 4],
      ["Run: no error", 3],
    ],
  );
  assert.deepEqual(pointsOf(historyOf([])), []);
});

test("going back leaves alone equal files, other line ends and the teacher's files", () => {
  const files = (texts: Record<string, string>) =>
    Object.entries(texts).map(([name, content]) => ({ name, content }));
  const now = files({ same: "a\nb", changed: "new", added: "", given: "2" });
  const past = files({ same: "a\r\nb", changed: "old", gone: "", given: "1" });
  assert.deepEqual(
    changesOf(now, past, (name) => name === "given"),
    [
      { name: "changed", past: "old", now: "new" },
      { name: "gone", past: "" },
      { name: "added", now: "" },
    ],
  );
});

test("rows account for every line of both texts, however far apart they are", () => {
  const numbered = (n: number, word: string) => Array.from({ length: n }, (_, i) => word + i);
  const long = numbered(30, "line ");
  for (const [now, past, shown] of [
    [long, long.with(15, "other"), 10],
    [long, long.with(0, "first").with(29, "last"), 11],
    [long, [], 30],
    [numbered(900, "a"), numbered(900, "b"), 1800],
  ] as [string[], string[], number][]) {
    const rows = rowsOf(now, past);
    let [onScreen, earlier] = [0, 0];
    for (const row of rows) {
      const lines = row.kind === "skipped" ? row.lines : 1;
      if (row.kind !== "skipped") assert.equal(row.line, row.kind === "goes" ? onScreen : earlier);
      if (row.kind !== "returns") onScreen += lines;
      if (row.kind !== "goes") earlier += lines;
    }
    assert.deepEqual([onScreen, earlier, rows.length], [now.length, past.length, shown]);
  }
});

test("the latest 200 points are listed, and submissions besides", () => {
  const breaks = Array.from({ length: 202 }, (_, i) => change((i + 1) * 60_000, [0, "x"], i));
  const submission: Outcome = { kind: "submission", at: 1, ok: true, submission: 7 };
  const points = pointsOf(historyOf([starter("a"), ...breaks], [submission]));
  assert.equal(points.length, 201);
  assert.deepEqual(
    [points[0]?.version, points[199]?.version, points[200]?.submission],
    [202, 3, 7],
  );
});
