// What going back would do to each file. Knows nothing of the DOM.
import { diffArrays } from "diff";
import type { File } from "../draft/edit.ts";

/** Texts further apart than this many lines are not aligned, which would take quadratic time. */
const MAX_EDITS = 1000;
const CONTEXT = 3;

/** A file's text on screen and at the chosen point. Where there is no such file, it has none. */
export interface Change {
  name: string;
  now?: string;
  past?: string;
}

/** Lists the files that differ, apart from those that are the teacher's. */
export function changesOf(
  now: readonly File[],
  past: readonly File[],
  locked: (name: string) => boolean,
): Change[] {
  const changes = new Map<string, Change>();
  // A program's files may have other line ends than the editor's.
  for (const { name, content } of past) {
    changes.set(name, { name, past: content.replace(/\r\n?/g, "\n") });
  }
  for (const { name, content } of now) {
    changes.set(name, { ...changes.get(name), name, now: content });
  }
  return [...changes.values()].filter((c) => c.now !== c.past && !locked(c.name));
}

/** `line` counts from 0, in the text on screen for one that goes and else in the earlier text. */
export type Row =
  { kind: "stays" | "returns" | "goes"; line: number } | { kind: "skipped"; lines: number };

export function rowsOf(now: string[], past: string[]): Row[] {
  const parts = diffArrays(now, past, { maxEditLength: MAX_EDITS }) ?? [
    { count: now.length, removed: true, added: false },
    { count: past.length, removed: false, added: true },
  ];
  const rows: Row[] = [];
  let [onScreen, earlier] = [0, 0];
  for (const [index, { count, added, removed }] of parts.entries()) {
    const kind = added ? "returns" : removed ? "goes" : "stays";
    const head = index === 0 ? 0 : CONTEXT;
    const skipped =
      kind === "stays" ? count - head - (index === parts.length - 1 ? 0 : CONTEXT) : 0;
    for (let i = 0; i < count; i++) {
      if (i === head && skipped > 1) {
        rows.push({ kind: "skipped", lines: skipped });
        i += skipped - 1;
      } else rows.push({ kind, line: (removed ? onScreen : earlier) + i });
    }
    if (!added) onScreen += count;
    if (!removed) earlier += count;
  }
  return rows;
}
