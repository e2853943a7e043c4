// The moments of a draft's history that are worth a place in a list. Knows nothing of the DOM.
import type { History } from "../replay/history.ts";
import { describeOutcome } from "../replay/words.ts";

/** Typing that stops for this long has reached a point. */
const PAUSE_MS = 60_000;
/** So has the text from which this many characters are about to go at once. */
const DELETION_CHARACTERS = 20;
/** Edits this close are one act, as when going back rewrites several files. */
const ACT_MS = 250;
/** Of the points that are no submissions, the latest are listed. The slider reaches all. */
export const MAX_POINTS = 200;

/** A version of the draft, a submission, or with neither the exercise's starter. */
export interface Point {
  label: string;
  at?: number;
  version?: number;
  submission?: number;
}

/** The version that has all of the first files, and nothing typed. */
export function firstVersion(history: History): number {
  let version = history.from;
  if (version > 0) return version;
  const together = (next: number) => history.entry(next).at === history.entry(1).at;
  while (version < history.to && history.entry(version + 1).automatic && together(version + 1)) {
    version++;
  }
  return version;
}

function takesAway(history: History, version: number): boolean {
  const op = history.op(version);
  let deleted = 0;
  if (op.kind === "change") {
    op.changes.iterChangedRanges((from, to) => {
      deleted += to - from;
    });
  }
  return op.kind === "remove" || deleted >= DELETION_CHARACTERS;
}

/** Lists the points, the latest first. The starter is not among them. */
export function pointsOf(history: History): Point[] {
  const { marks } = history.outline;
  const first = firstVersion(history);
  const runs = marks.filter(({ kind }) => kind !== "submission");
  const moments: Point[] = [];
  let [run, actStart] = [0, first];
  for (let version = first; version <= history.to; version++) {
    const at = version > history.from ? history.entry(version).at : undefined;
    const next = version < history.to ? history.entry(version + 1).at : Number.POSITIVE_INFINITY;
    const gap = next - (at ?? 0);
    if (gap > ACT_MS) actStart = version;
    // Of several runs of the same text, the last stands for all.
    let point: Point | undefined;
    for (let mark = runs[run]; mark && mark.at < next; mark = runs[++run]) {
      point = { label: describeOutcome(mark).text, at: mark.at, version };
    }
    if (!point && version > first && version < history.to && gap >= PAUSE_MS) {
      point = { label: "Before a break", at, version };
    }
    if (point) moments.push(point);
    const listed = (moments.at(-1)?.version ?? first) >= actStart;
    if (!listed && version < history.to && takesAway(history, version + 1)) {
      const label = "Before text was removed";
      moments.push({ label, at: history.entry(actStart + 1).at, version: actStart });
    }
  }
  const submissions = marks
    .filter(({ kind }) => kind === "submission")
    .map((mark) => ({
      label: describeOutcome(mark).text,
      at: mark.at,
      submission: mark.submission,
    }));
  return [...moments.slice(-MAX_POINTS), ...submissions]
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0))
    .reverse();
}
