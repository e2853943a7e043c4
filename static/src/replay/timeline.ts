// Puts a draft's edits, outcomes and pauses in one order. Knows nothing of the DOM.
import type { History, Outcome, Paste } from "./history.ts";
import { item } from "./item.ts";

/** A gap of this length is a pause, and from the second length on it is also a mark. */
export const PAUSE_MS = 60_000;
const MARKED_PAUSE_MS = 15 * 60_000;
/** The longest that a gap and a pause play, at single speed. */
const LONGEST_GAP_MS = 3000;
const PLAYED_PAUSE_MS = 5000;
const BEFORE_PAUSE_MS = 300;
/** The share of the track that one pause takes, and that all take at most. */
const PAUSE_SHARE = 0.012;
const PAUSES_SHARE = 0.15;
/** Of each of pastes, pauses and others' turns at typing, the largest so many are marks. */
const MOST_MARKS = 300;

/** One stop of the slider. An `automatic` one stands for all such edits in a row. */
export interface Moment {
  kind: "start" | "edit" | "automatic" | "pause" | "outcome";
  version: number;
  at: number;
  /** How long it stays when played at single speed. */
  hold: number;
  /** Where it is on the track, from 0 to 1. */
  place: number;
  /** A pause's length. */
  length?: number;
  outcome?: Outcome;
  paste?: Paste;
  /** The length in edits of somebody else's turn at typing, where it ends. */
  turn?: number;
}

export class Timeline {
  readonly moments: Moment[] = [];
  /** The indices of the moments that can be jumped to. */
  readonly marks: number[];
  /** The time outside pauses. */
  activeMs = 0;
  edits = 0;

  constructor(readonly history: History) {
    this.#order();
    this.#spread();
    this.marks = this.#choose();
  }

  /** The moment nearest to a place on the track. */
  nearest(place: number): number {
    const { moments } = this;
    const before = Math.max(
      0,
      lastWhere(moments.length, (i) => item(moments, i).place <= place),
    );
    const after = moments[before + 1];
    return after && after.place - place < place - item(moments, before).place ? before + 1 : before;
  }

  /** The first moment that shows a version, or else the next one that there is. */
  momentOf(version: number): number {
    const { moments } = this;
    return Math.min(
      moments.length - 1,
      lastWhere(moments.length, (i) => item(moments, i).version < version) + 1,
    );
  }

  /** The position among the marks of the last one up to a moment, or -1. */
  markUpTo(index: number): number {
    return lastWhere(this.marks.length, (i) => item(this.marks, i) <= index);
  }

  #order(): void {
    const { history } = this;
    let start = history.from;
    while (start < history.to && history.entry(start + 1).automatic) start++;
    const outcomes = placeOutcomes(history, start);
    const first = history.to > history.from ? history.entry(history.from + 1).at : undefined;
    const pruned = Date.parse(history.outline.pruned_until ?? "") || undefined;
    const opened = Math.min(first ?? Infinity, outcomes[0]?.[1].at ?? Infinity);
    this.#add({ kind: "start", version: start, at: opened < Infinity ? opened : (pruned ?? 0) });
    const pastes = new Map(history.pastes.map((paste) => [paste.version, paste]));
    let next = 0;
    let turn: Moment | undefined;
    for (let version = start; version <= history.to; version++) {
      const entry = version > start ? history.entry(version) : undefined;
      const last = item(this.moments, this.moments.length - 1);
      if (entry?.automatic && last.kind === "automatic") last.version = version;
      else if (entry?.automatic) this.#add({ kind: "automatic", version, at: last.at });
      else if (entry && entry.kind !== "skip") {
        const moment = this.#add({
          kind: "edit",
          version,
          at: entry.at,
          paste: pastes.get(version),
        });
        this.edits++;
        if (entry.by) {
          // Two who type at once do not start a new turn with each keystroke.
          const goesOn =
            turn && history.entry(turn.version).by === entry.by && entry.at - turn.at < PAUSE_MS;
          moment.turn = 1 + ((goesOn && turn?.turn) || 0);
          if (turn && goesOn) turn.turn = undefined;
          turn = moment;
        }
      }
      for (; outcomes[next]?.[0] === version; next++) {
        const [, outcome] = item(outcomes, next);
        this.#add({ kind: "outcome", version, at: outcome.at, outcome });
      }
    }
  }

  #add(fields: Omit<Moment, "hold" | "place">): Moment {
    const last = this.moments.at(-1);
    if (last) {
      // Time runs backwards where one merged draft follows the other.
      const gap = Math.max(0, fields.at - last.at);
      last.hold = gap < PAUSE_MS ? Math.min(gap, LONGEST_GAP_MS) : BEFORE_PAUSE_MS;
      if (gap < PAUSE_MS) this.activeMs += gap;
      else {
        const { version, at } = last;
        this.moments.push({
          kind: "pause",
          version,
          at,
          length: gap,
          hold: PLAYED_PAUSE_MS,
          place: 0,
        });
      }
    }
    const moment = { hold: 0, place: 0, ...fields };
    this.moments.push(moment);
    return moment;
  }

  #spread(): void {
    // Moments at the same time still get a place each.
    const width = (moment: Moment) => Math.max(moment.hold, 20);
    const spans = this.moments.slice(0, -1);
    const pauses = spans.filter(({ kind }) => kind === "pause").length;
    const pause = Math.min(PAUSE_SHARE, PAUSES_SHARE / pauses);
    const active = spans.reduce((sum, m) => (m.kind === "pause" ? sum : sum + width(m)), 0);
    let place = 0;
    for (const moment of spans) {
      moment.place = place;
      place += moment.kind === "pause" ? pause : (width(moment) / active) * (1 - pause * pauses);
    }
    item(this.moments, spans.length).place = 1;
  }

  #choose(): number[] {
    const largest = (size: (moment: Moment) => number | undefined, most = MOST_MARKS) => {
      const sized: [number, number][] = [];
      for (const [index, moment] of this.moments.entries()) {
        const value = size(moment);
        if (value) sized.push([index, value]);
      }
      return sized
        .sort((a, b) => b[1] - a[1])
        .slice(0, most)
        .map(([index]) => index);
    };
    const marks = new Set([
      ...largest(({ outcome }) => outcome && 1, Infinity),
      ...largest(({ paste }) => paste?.characters),
      ...largest(({ turn }) => turn),
      ...largest(({ length = 0 }) => (length >= MARKED_PAUSE_MS ? length : 0)),
    ]);
    return [...marks].sort((a, b) => a - b);
  }
}

/** Gives each outcome the last version that was typed by its time. */
function placeOutcomes(history: History, start: number): [number, Outcome][] {
  const placed: [number, Outcome][] = [];
  let version = history.to;
  for (const outcome of [...history.outline.marks].reverse()) {
    while (version > start && history.entry(version).at > outcome.at) version--;
    placed.push([version, outcome]);
  }
  return placed.reverse();
}

/** The last index for which a test holds, or -1. It must hold up to some index and not after. */
function lastWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [-1, length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (holds(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
