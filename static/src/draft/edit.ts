// The edits that a draft's log is made of, and what they do to its files.

import { ChangeSet, Text } from "@codemirror/state";

/** A skip does nothing. It keeps the place of an edit that a merge made pointless. */
export type Op =
  | { kind: "change"; file: string; changes: ChangeSet }
  | { kind: "add"; file: string; content: string }
  | { kind: "remove"; file: string }
  | { kind: "skip" };

/**
 * An edit keeps its identity however it is rebased and whichever tab sends it: `client` names the
 * page load that made it and `seq` counts within that. `at` is when, in Unix milliseconds.
 */
export type Edit = Op & { client: string; seq: number; at: number };

/** An edit as JSON carries it. */
export type EditJSON = Omit<Edit, "changes"> & { changes?: unknown };

export type File = { name: string; content: string };
export type Files = ReadonlyMap<string, Text>;

export function parseEdit(json: EditJSON): Edit {
  return (
    json.kind === "change" ? { ...json, changes: ChangeSet.fromJSON(json.changes) } : json
  ) as Edit;
}

/** Gives an edit another effect under the same identity. */
export function recast({ client, seq, at }: Edit, op: Op): Edit {
  return { ...op, client, seq, at };
}

export function textOf(content: string): Text {
  return Text.of(content.split("\n"));
}

export function filesOf(list: readonly File[]): Files {
  return new Map(list.map((file) => [file.name, textOf(file.content)]));
}

export function listOf(files: Files): File[] {
  return [...files].map(([name, text]) => ({ name, content: text.toString() }));
}

/** Returns the files after `op`. Throws a RangeError if it was not made for them. */
export function apply(files: Files, op: Op): Files {
  if (op.kind === "skip") return files;
  const text = applyToFile(files.get(op.file), op);
  const after = new Map(files);
  if (text) after.set(op.file, text);
  else after.delete(op.file);
  return after;
}

/** Like `apply`, for the one file that `op` names. An absent file is undefined. */
export function applyToFile(text: Text | undefined, op: Op): Text | undefined {
  if (op.kind === "skip") return text;
  if (op.kind === "add") {
    if (text) throw new RangeError(`There is already a file named ${op.file}.`);
    return textOf(op.content);
  }
  if (!text) throw new RangeError(`There is no file named ${op.file}.`);
  return op.kind === "change" ? op.changes.apply(text) : undefined;
}

/** Returns what turns `from` into `to`: one op for each file that differs. */
export function difference(from: Files, to: Files): Op[] {
  return [...new Set([...from.keys(), ...to.keys()])]
    .map((file) => fileDifference(file, from.get(file), to.get(file)))
    .filter((op) => op.kind !== "skip");
}

export function fileDifference(file: string, from: Text | undefined, to: Text | undefined): Op {
  if (!to) return from ? { kind: "remove", file } : { kind: "skip" };
  if (!from) return { kind: "add", file, content: to.toString() };
  if (from.eq(to)) return { kind: "skip" };
  const [a, b] = [from.toString(), to.toString()];
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  if (isLowSurrogate(a, head)) head = Math.max(0, head - 1);
  let tail = 0;
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  if (isLowSurrogate(a, a.length - tail)) tail--;
  const change = { from: head, to: a.length - tail, insert: to.slice(head, b.length - tail) };
  return { kind: "change", file, changes: ChangeSet.of(change, a.length) };
}

function isLowSurrogate(text: string, index: number): boolean {
  return (text.charCodeAt(index) & 0xfc00) === 0xdc00;
}
