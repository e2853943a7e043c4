import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet } from "@codemirror/state";
import { apply, type Files, listOf, type Op } from "./edit.ts";
import { Replica } from "./replica.ts";
import { Random } from "./test/random.ts";

const snapshot = { draft: "d", version: 0, files: [{ name: "a", content: "one\ntwo 😀" }] };

function randomOp(random: Random, files: Files): Op {
  const file = random.pick(["a", "b"]);
  const text = files.get(file);
  const insert = random.pick(["", "x", "yz", "\n", "😀"]);
  if (!text) return { kind: "add", file, content: insert };
  if (random.below(6) === 0) return { kind: "remove", file };
  const ranges = Array.from({ length: 1 + random.below(2) }, () => {
    const from = random.below(text.length + 1);
    return { from, to: Math.min(text.length, from + random.below(4)), insert };
  });
  return { kind: "change", file, changes: ChangeSet.of(ranges, text.length) };
}

function edited(random: Random, client: string, replica = new Replica(snapshot)): Replica {
  for (let seq = 1, count = 1 + random.below(6); seq <= count; seq++) {
    replica.push({ ...randomOp(random, replica.screen), client, seq, at: 0 });
  }
  return replica;
}

function reloaded(replica: Replica): Replica {
  const record = JSON.parse(JSON.stringify(replica));
  return new Replica(record, record.pending);
}

function contents(files: Files) {
  return Object.fromEntries(listOf(files).map((file) => [file.name, file.content]));
}

/** Puts each replica's edits in the log in turn, and checks that all end with its text. */
function assertConverge(replicas: Replica[], seed: number): void {
  let log = new Replica(snapshot).screen;
  for (const sender of replicas) {
    for (const entry of sender.pending) {
      log = apply(log, entry);
      for (const replica of replicas) replica.receive(entry);
    }
  }
  for (const replica of replicas) {
    assert.deepEqual(
      [contents(replica.screen), replica.pending],
      [contents(log), []],
      `seed ${seed}`,
    );
  }
}

test("replicas converge whatever they change, add and remove", () => {
  for (let seed = 1; seed <= 3000; seed++) {
    const random = new Random(seed);
    assertConverge(
      ["p", "q", "r"].map((client) => edited(random, client)),
      seed,
    );
  }
});

test("squashing keeps the text, and tabs that hold the unsquashed edits follow", () => {
  for (let seed = 1; seed <= 3000; seed++) {
    const random = new Random(seed);
    const original = edited(random, "p");
    const [squashed, sibling] = [
      edited(random, "q", reloaded(original)),
      edited(random, "r", reloaded(original)),
    ];
    const want = contents(squashed.screen);
    squashed.squash();
    assert.deepEqual(contents(reloaded(squashed).screen), want, `seed ${seed}`);
    assertConverge(seed % 2 ? [squashed, original, sibling] : [original, squashed, sibling], seed);
  }
});

test("an entry that does not fit changes nothing", () => {
  const replica = edited(new Random(1), "p");
  const before = JSON.stringify(replica);
  const changes = ChangeSet.of({ from: 0, insert: "x" }, 999);
  assert.throws(
    () => replica.receive({ kind: "change", file: "a", changes, client: "q", seq: 1, at: 0 }),
    RangeError,
  );
  assert.equal(JSON.stringify(replica), before);
});

test("a replica that leaps over pruned edits ends with the log's text", () => {
  for (let seed = 1; seed <= 1000; seed++) {
    const random = new Random(seed);
    const stale = edited(random, "p");
    const sent = stale.pending.slice(0, random.below(3));
    const log = new Replica(snapshot);
    for (const entry of sent) log.receive(entry);
    for (const entry of edited(random, "q", reloaded(log)).pending) log.receive(entry);
    const unsent = stale.pending.length - sent.length;
    stale.leap({ version: log.version, files: listOf(log.screen), confirmed: sent.slice(-1) });
    assert.equal(stale.pending.length, unsent, `seed ${seed}`);
    for (const entry of stale.pending) log.receive(entry);
    assert.deepEqual(contents(stale.screen), contents(log.screen), `seed ${seed}`);
  }
});
