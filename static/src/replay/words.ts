// What the page says of each moment.
import { formatScore } from "../format.ts";
import type { History, Outcome, Paste } from "./history.ts";
import type { Moment, Timeline } from "./timeline.ts";

export interface Description {
  text: string;
  /** Tells the kinds of mark apart without colour. */
  sign: string;
  tone: "good" | "bad" | "warn" | "info" | "plain";
}

/** "1 edit", "1,200 edits". */
export function many(n: number, noun: string): string {
  return `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;
}

export function formatLength(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 59_500) return `${Math.round(ms / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 48 * 60) return many(Math.round(minutes / (24 * 60)), "day");
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** Who typed the edit that led to a version, unless it was the owner. */
export function coauthor(history: History, version: number): string | undefined {
  const { by } = history.entry(version);
  return by ? (history.outline.coauthors[by] ?? "A former member of staff") : undefined;
}

export function describeOutcome(outcome: Outcome): Description {
  const { kind, ok, summary, attempt, status, score } = outcome;
  if (kind !== "submission") {
    const what = kind === "run" ? "Run" : "Tests tried";
    const text = `${what}: ${summary || (ok ? "no error" : "failed")}`;
    return { text, sign: ok ? "✓" : "✕", tone: ok ? "good" : "bad" };
  }
  if (status === "held")
    return { text: "Submission: could not be graded", sign: "⚑", tone: "plain" };
  if (outcome.untested) return { text: `Attempt ${attempt}: handed in`, sign: "⚑", tone: "info" };
  const unknown = status === "queued" ? "being graded" : "result not released";
  const known = score !== undefined;
  const text = `Attempt ${attempt}: ${known ? formatScore(score) : unknown}${ok ? ", passed" : ""}`;
  return { text, sign: "⚑", tone: ok ? "good" : known ? "bad" : "info" };
}

function pasted({ characters, lines, own }: Paste): string {
  const size = lines > 1 ? many(lines, "line") : many(characters, "character");
  return own ? `reused ${size} of this draft` : `pasted ${size}`;
}

/** `asMark` describes the whole of somebody's turn at typing, and not only its last edit. */
export function describe(history: History, moment: Moment, asMark = false): Description {
  const { kind, version, outcome, paste, turn, length = 0 } = moment;
  const plain = (text: string): Description => ({ text, sign: "", tone: "plain" });
  if (outcome) return describeOutcome(outcome);
  if (kind === "pause") return { ...plain(`Pause of ${formatLength(length)}`), sign: "⋯" };
  if (kind === "automatic") return plain("Files from a new starter or a merged account");
  if (kind === "start")
    return plain(history.from > 0 ? "The oldest state that is kept" : "The starter");
  const entry = history.entry(version);
  const who = coauthor(history, version);
  const say = (deed: string) =>
    who ? `${who} ${deed}` : deed.charAt(0).toUpperCase() + deed.slice(1);
  if (paste) {
    return {
      text: say(`${pasted(paste)} in ${entry.file}`),
      sign: "▤",
      tone: paste.own ? "plain" : "warn",
    };
  }
  const verb = { add: "added", remove: "removed", change: "edited", skip: "edited" }[entry.kind];
  const text = say(asMark && turn ? `made ${many(turn, "edit")}` : `${verb} ${entry.file}`);
  return who ? { text, sign: "✎", tone: "info" } : plain(text);
}

export function figures({ edits, activeMs, history }: Timeline): string[] {
  const outcomes = (...kinds: string[]) =>
    history.outline.marks.filter((m) => kinds.includes(m.kind)).length;
  return [
    many(edits, "edit"),
    `${formatLength(activeMs)} without pauses`,
    many(outcomes("run", "try"), "run"),
    many(outcomes("submission"), "submission"),
    many(history.pastes.filter(({ own }) => !own).length, "large paste"),
  ];
}
