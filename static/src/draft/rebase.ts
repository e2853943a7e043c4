// Rewrites unsent edits: to follow an edit that reached the server first, or to their net effect.

import { ChangeSet, type Text } from "@codemirror/state";
import {
  apply,
  applyToFile,
  type Edit,
  type Files,
  fileDifference,
  type Op,
  recast,
  textOf,
} from "./edit.ts";

const skip: Op = { kind: "skip" };

/**
 * Both `pending` and `remote` start from `base`. Returns the pending edits as they apply after the
 * remote one, and the remote one as it applies after them, which is to the screen. The result
 * depends on nothing else, so tabs that hold the same edit rebase it alike.
 */
export function rebase(base: Files, pending: readonly Edit[], remote: Op): [Edit[], Op] {
  if (remote.kind === "skip") return [[...pending], remote];
  const { file } = remote;
  let text = base.get(file);
  let theirs: Op = remote;
  const rebased = pending.map((edit) => {
    if (theirs.kind === "skip" || edit.kind === "skip" || edit.file !== file) return edit;
    let ours: Op;
    [ours, theirs] = cross(file, text, edit, theirs);
    text = applyToFile(text, edit);
    return recast(edit, ours);
  });
  return [rebased, theirs];
}

/** Merges two ops on the same text. No typed text is lost: a change outweighs a removal. */
function cross(file: string, text: Text | undefined, ours: Op, theirs: Op): [Op, Op] {
  if (ours.kind === "change" && theirs.kind === "change") {
    return [
      { kind: "change", file, changes: ours.changes.map(theirs.changes) },
      { kind: "change", file, changes: theirs.changes.map(ours.changes, true) },
    ];
  }
  if (ours.kind === "add" && theirs.kind === "add" && ours.content !== theirs.content) {
    return [
      insertion(file, theirs.content, theirs.content.length, ours.content),
      insertion(file, ours.content, 0, theirs.content),
    ];
  }
  const restored = (op: Op) => fileDifference(file, undefined, applyToFile(text, op));
  if (ours.kind === "change") return [restored(ours), skip];
  if (theirs.kind === "change") return [skip, restored(theirs)];
  return [skip, skip];
}

function insertion(file: string, into: string, from: number, content: string): Op {
  return {
    kind: "change",
    file,
    changes: ChangeSet.of({ from, insert: textOf(content) }, into.length),
  };
}

/**
 * Folds each file's pending edits into the last of them, so that whatever was done and then undone
 * (a huge paste, a file with a bad name) need not be sent. Each client's last edit stays, if only
 * as a skip: its arrival in the log tells other tabs that the ones before it are dealt with.
 */
export function squash(base: Files, pending: readonly Edit[]): Edit[] {
  const end = pending.reduce(apply, base);
  const last = new Map(
    pending.flatMap((edit) => (edit.kind === "skip" ? [] : [[edit.file, edit] as const])),
  );
  return pending
    .map((edit) =>
      edit.kind !== "skip" && last.get(edit.file) === edit
        ? recast(edit, fileDifference(edit.file, base.get(edit.file), end.get(edit.file)))
        : recast(edit, skip),
    )
    .filter((edit, i) => edit.kind !== "skip" || pending[i + 1]?.client !== edit.client);
}
