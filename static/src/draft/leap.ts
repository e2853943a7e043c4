// Stands in for edits that the server no longer keeps.

import { ChangeSet, type ChangeSpec } from "@codemirror/state";
import { diffWordsWithSpace } from "diff";
import { difference, type File, type Files, type Op, textOf } from "./edit.ts";

/** The oldest version that is kept, and how far each client's edits had come by then. */
export type Origin = {
  version: number;
  files: File[];
  confirmed: { client: string; seq: number }[];
};

/** Texts further apart than this many words are not aligned, which would take quadratic time. */
const maxEditLength = 2000;

/** Like `difference`, but word by word, so that edits rebased over it keep their places. */
export function closeDifference(from: Files, to: Files): Op[] {
  return difference(from, to).map((op) => {
    if (op.kind !== "change") return op;
    const [before, after] = [String(from.get(op.file)), String(to.get(op.file))];
    const parts = diffWordsWithSpace(before, after, { maxEditLength });
    if (!parts) return op;
    const changes: ChangeSpec[] = [];
    let at = 0;
    for (const { value, added, removed } of parts) {
      if (added) changes.push({ from: at, insert: textOf(value) });
      else if (removed) changes.push({ from: at, to: at + value.length });
      if (!added) at += value.length;
    }
    return { ...op, changes: ChangeSet.of(changes, before.length) };
  });
}
