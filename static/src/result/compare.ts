// Finds where an output differs from the expected one. Like the grader, it
// ignores white space at the end of a line and at both ends of the whole.
import { diffArrays, diffWordsWithSpace } from "diff";

export interface Piece {
  text: string;
  differs: boolean;
}

/** A line that both have, a line of one alone, or a count of lines that are left out. */
export type Row =
  { side: "both" | "expected" | "actual"; pieces: Piece[] } | { side: "skipped"; lines: number };

export const MAX_ROWS = 60;
const CONTEXT = 2;
/** Texts further apart than this are not aligned, which would take quadratic time. */
const MAX_EDITS = 300;
const SPACE = " \t\r\n\v\f";

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACE.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function comparedLines(text: string): string[] {
  const whole = trimEnd(text).replace(/^[ \t\r\n\v\f]+/, "");
  return whole === "" ? [] : whole.split("\n").map(trimEnd);
}

function whole(side: "both" | "expected" | "actual", text: string): Row {
  return { side, pieces: [{ text, differs: side !== "both" }] };
}

function pair(expected: string | undefined, actual: string | undefined): Row[] {
  if (expected === undefined) return [whole("actual", actual ?? "")];
  if (actual === undefined) return [whole("expected", expected)];
  if (expected === actual) return [whole("both", actual)];
  const words = diffWordsWithSpace(expected, actual, { maxEditLength: MAX_EDITS });
  if (!words) return [whole("expected", expected), whole("actual", actual)];
  const pieces = (other: "added" | "removed") =>
    words.filter((w) => !w[other]).map((w) => ({ text: w.value, differs: w.added || w.removed }));
  return [
    { side: "expected", pieces: pieces("added") },
    { side: "actual", pieces: pieces("removed") },
  ];
}

/** Stretches of expected lines, each with the actual lines that stand in their place. */
function align(expected: string[], actual: string[]): [string[], string[]][] {
  const changes = diffArrays(expected, actual, { maxEditLength: MAX_EDITS });
  if (!changes) return [[expected, actual]];
  const stretches: [string[], string[]][] = [];
  for (const [i, { value, added, removed }] of changes.entries()) {
    const next = changes[i + 1];
    if (removed) stretches.push([value, next?.added ? next.value : []]);
    else if (!added) stretches.push([value, value]);
    else if (!changes[i - 1]?.removed) stretches.push([[], value]);
  }
  return stretches;
}

/** The differing lines with a little context, or nothing when the outputs match. */
export function compare(expected: string, actual: string): Row[] {
  const lines = align(comparedLines(expected), comparedLines(actual)).flatMap(([want, got]) =>
    Array.from({ length: Math.max(want.length, got.length) }, (_, i): Line => [want[i], got[i]]),
  );
  if (!lines.some(differs)) return [];
  const rows: Row[] = [];
  for (const [i, line] of lines.entries()) {
    const last = rows.at(-1);
    const near = lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(differs);
    if (near && rows.length < MAX_ROWS) rows.push(...pair(...line));
    else if (last?.side === "skipped") last.lines++;
    else rows.push({ side: "skipped", lines: 1 });
  }
  return rows;
}

type Line = [expected: string | undefined, actual: string | undefined];

function differs([expected, actual]: Line): boolean {
  return expected !== actual;
}

/** Gives white space a shape, and names the kinds that only look like a space. */
export function showSpace(text: string): string {
  return text.replace(/\s/g, (space) => {
    const code = space.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    return { " ": "·", "\t": "→" }[space] ?? `[U+${code}]`;
  });
}
