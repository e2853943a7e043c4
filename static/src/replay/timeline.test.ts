import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet } from "@codemirror/state";
import { type Entry, History, type Outcome } from "./history.ts";
import { Timeline } from "./timeline.ts";
import { describe } from "./words.ts";

const MINUTE = 60_000;

/** A draft of one file, main.py, whose starter came at the time 0. */
class Typist {
  readonly history: History;
  text = "";

  constructor(...marks: Outcome[]) {
    const coauthors = { 7: "Teacher" };
    this.history = new History({ draft: "d", from: 0, to: 0, files: [], coauthors, marks });
    this.history.push({ kind: "add", file: "main.py", content: "", at: 0, automatic: true });
  }

  replace(from: number, to: number, insert: string, more: Pick<Entry, "at" | "by">): void {
    const changes = ChangeSet.of({ from, to, insert }, this.text.length).toJSON();
    this.text = this.text.slice(0, from) + insert + this.text.slice(to);
    this.history.push({ kind: "change", file: "main.py", changes, ...more });
  }

  type(insert: string, at: number, by?: number): void {
    this.replace(this.text.length, this.text.length, insert, { at, by });
  }

  marks(): string[] {
    const { marks, moments } = new Timeline(this.history);
    return marks.map(
      (i) => `${moments[i].version} ${describe(this.history, moments[i], true).text}`,
    );
  }
}

test("the files at every version are those that were typed", () => {
  const typist = new Typist();
  const texts = [undefined, ""];
  let seed = 5;
  const random = (n: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  for (let at = 0; at < 600; at++) {
    const from = random(typist.text.length + 1);
    const to = Math.min(typist.text.length, from + random(3));
    typist.replace(from, to, ["ab", "\n", "😀", ""][random(4)], { at });
    texts.push(typist.text);
  }
  const got = texts.map((_, v) => typist.history.filesAt(v).get("main.py")?.toString());
  assert.deepEqual(got, texts);
  assert.throws(() => typist.history.filesAt(texts.length), RangeError);
});

test("outcomes, pastes, pauses and others' turns are marked where they happened", () => {
  const typist = new Typist(
    { kind: "run", at: 1500, ok: false, summary: "NameError" },
    {
      kind: "submission",
      at: 200 * MINUTE,
      ok: false,
      submission: 1,
      attempt: 1,
      status: "graded",
    },
  );
  const block = "print('a line of some length')\n".repeat(4);
  typist.type("x", 1000);
  typist.type(block, 2000);
  typist.replace(1, typist.text.length, "", { at: 3000 });
  typist.type(block, 4000);
  typist.type("a", 2 * MINUTE, 7);
  typist.type("b", 2 * MINUTE + 1);
  typist.type("c", 2 * MINUTE + 2, 7);
  typist.type("d", 2 * MINUTE + 3, 8);
  assert.deepEqual(typist.marks(), [
    "2 Run: NameError",
    "3 Pasted 4 lines in main.py",
    "5 Reused 4 lines of this draft in main.py",
    "8 Teacher made 2 edits",
    "9 A former member of staff made 1 edit",
    "9 Pause of 3 h 18 min",
    "9 Attempt 1: result not released",
  ]);
});

test("pauses take little of the track, and every moment has a place of its own", () => {
  const typist = new Typist();
  // The last goes back in time, as after a merge.
  for (const at of [1000, 1000, 2000, 9000 * MINUTE, 9000 * MINUTE + 1000, 5]) typist.type("x", at);
  const timeline = new Timeline(typist.history);
  const { moments } = timeline;
  assert.deepEqual(
    moments.map(({ place }) => timeline.nearest(place)),
    [...moments.keys()],
  );
  assert.equal(moments[4].kind, "pause");
  assert.equal((moments[5].place - moments[4].place).toFixed(3), "0.012");
  assert.equal(timeline.activeMs, 3000);
});

test("of pastes, turns and pauses, the largest 300 of each are marked", () => {
  const typist = new Typist();
  let at = 0;
  for (let i = 0; i <= 300; i++) {
    at += (20 + i) * MINUTE;
    typist.type(`<${i}>`.padEnd(100 + i, "x"), at);
    for (let edit = 0; edit <= Math.min(i, 1); edit++) typist.type("y", at + 1, 7);
  }
  typist.type("z", at + 2);
  const { marks, moments } = new Timeline(typist.history);
  const marked = marks.map((i) => moments[i]);
  const sizes = [
    marked.flatMap(({ paste }) => paste?.characters ?? []),
    marked.flatMap(({ turn }) => turn ?? []),
    marked.flatMap(({ length }) => length ?? []),
  ];
  assert.deepEqual(
    sizes.map((all) => all.length),
    [300, 300, 300],
  );
  assert.deepEqual([sizes[0][0], sizes[1][0]], [101, 2]);
});
