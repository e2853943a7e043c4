// A draft's edits, and its files at any version. Knows nothing of the DOM.
import { ChangeSet, type Text } from "@codemirror/state";
import { Failure, persist } from "../api.ts";
import { apply, type File, type Files, filesOf, type Op } from "../draft/edit.ts";
import { item } from "./item.ts";

/** Files are kept this many edits apart. Their texts share all that did not change. */
const KEYFRAME_EDITS = 128;

/** An edit as the server sends it. `by` is who typed it, unless that is the draft's owner. */
export interface Entry {
  kind: Op["kind"];
  file?: string;
  changes?: unknown;
  content?: string;
  at: number;
  by?: number;
  automatic?: boolean;
}

/** A run, a try or a submission. One whose result is withheld has no score. */
export interface Outcome {
  kind: "run" | "try" | "submission";
  at: number;
  ok: boolean;
  summary?: string;
  output?: string;
  submission?: number;
  attempt?: number;
  status?: string;
  score?: number;
  untested?: boolean;
}

export interface Outline {
  draft: string;
  from: number;
  to: number;
  files: File[];
  pruned_until?: string;
  shortened?: boolean;
  coauthors: Record<number, string>;
  marks: Outcome[];
}

/** An insertion that is too long to have been typed. An `own` one was in the draft before. */
export interface Paste {
  version: number;
  characters: number;
  lines: number;
  own: boolean;
}

export const PASTE_CHARACTERS = 100;
/** How many long deletions are remembered, to know text that was cut or comes back by Undo. */
const REMEMBERED_CUTS = 20;

export class History {
  readonly pastes: Paste[] = [];
  readonly #entries: Entry[] = [];
  /** Characters that each edit inserted and deleted. */
  readonly #sizes: number[] = [];
  readonly #keyframes: Files[];
  #latest: Files;
  #cuts: string[] = [];

  constructor(readonly outline: Outline) {
    this.#latest = filesOf(outline.files);
    this.#keyframes = [this.#latest];
  }

  get from(): number {
    return this.outline.from;
  }

  get to(): number {
    return this.from + this.#entries.length;
  }

  /** The edit that led to a version. */
  entry(version: number): Entry {
    return item(this.#entries, version - this.from - 1);
  }

  op(version: number): Op {
    return opOf(this.entry(version));
  }

  size(version: number): number {
    return item(this.#sizes, version - this.from - 1);
  }

  filesAt(version: number): Files {
    if (!(version >= this.from && version <= this.to)) {
      throw new RangeError(`The history has the versions from ${this.from} to ${this.to}.`);
    }
    const keyframe = Math.floor((version - this.from) / KEYFRAME_EDITS);
    let files = item(this.#keyframes, keyframe);
    for (let v = this.from + keyframe * KEYFRAME_EDITS + 1; v <= version; v++) {
      files = apply(files, this.op(v));
    }
    return files;
  }

  /** Takes the next edit. Throws a RangeError, and changes nothing, if it does not fit. */
  push(entry: Entry): void {
    const op = opOf(entry);
    const before = this.#latest;
    this.#latest = apply(before, op);
    this.#entries.push(entry);
    if (this.#entries.length % KEYFRAME_EDITS === 0) this.#keyframes.push(this.#latest);
    this.#sizes.push(entry.automatic ? 0 : this.#measure(op, before));
  }

  #measure(op: Op, before: Files): number {
    if (op.kind === "skip") return 0;
    const text = before.get(op.file);
    const cuts: string[] = [];
    let size = 0;
    let longest: Text | string = "";
    const replace = (from: number, to: number, inserted: Text | string) => {
      size += to - from + inserted.length;
      if (inserted.length > longest.length) longest = inserted;
      if (text && to - from >= PASTE_CHARACTERS) cuts.push(text.sliceString(from, to));
    };
    if (op.kind === "change") {
      op.changes.iterChanges((from, to, _from, _to, inserted) => replace(from, to, inserted));
    } else replace(0, text?.length ?? 0, op.kind === "add" ? op.content : "");
    if (longest.length >= PASTE_CHARACTERS) this.#notePaste(longest.toString(), before);
    if (cuts.length > 0) this.#cuts = [...this.#cuts, ...cuts].slice(-REMEMBERED_CUTS);
    return size;
  }

  #notePaste(text: string, before: Files): void {
    const core = text.trim();
    // A new line that is indented deeply is no paste.
    if (core === "") return;
    const own = [...this.#cuts, ...before.values()].some((old) => old.toString().includes(core));
    const lines = core.split("\n").length;
    this.pastes.push({ version: this.to, characters: text.length, lines, own });
  }
}

function opOf(entry: Entry): Op {
  if (entry.kind !== "change") return entry as Op;
  return { kind: "change", file: entry.file ?? "", changes: ChangeSet.fromJSON(entry.changes) };
}

/** Names a draft: that of an exercise, where `student` is its owner if not the caller, or a project's. */
export type Whose = { exercise: string; course: string; student?: string } | { project: string };

/** The address of a request about a draft's history. */
export function historyUrl(whose: Whose, path: string, more = {}): string {
  if ("project" in whose) {
    return `/api/projects/${whose.project}/${path}?${new URLSearchParams(more)}`;
  }
  const { exercise, course, student = "0" } = whose;
  const query = new URLSearchParams({ course, student, ...more });
  return `/api/exercises/${encodeURIComponent(exercise)}/${path}?${query}`;
}

export interface Loading {
  signal?: AbortSignal;
  /** Hears how many of how many edits have come. */
  onProgress?(loaded: number, all: number): void;
  onSetback?(failure: Failure): void;
}

/** Fetches all that is kept of a draft, through dropped connections. Throws a Failure. */
export async function loadHistory(loading: Whose & Loading): Promise<History> {
  const { signal, onProgress, onSetback = () => {} } = loading;
  const get = <Answer>(path: string, more = {}) =>
    persist<Answer>(historyUrl(loading, path, more), { signal }, onSetback);
  for (let tries = 1; ; tries++) {
    const history = new History(await get<Outline>("replay"));
    const { draft, from, to } = history.outline;
    try {
      while (history.to < to) {
        onProgress?.(history.to - from, to - from);
        const page = await get<{ edits: Entry[] }>("replay/edits", { draft, after: history.to });
        if (page.edits.length === 0) throw new Failure(409, "The draft's history has changed.");
        for (const entry of page.edits.slice(0, to - history.to)) history.push(entry);
      }
      return history;
    } catch (error) {
      // The draft was merged or pruned meanwhile.
      if (!(error instanceof Failure && error.status === 409 && tries < 3)) throw error;
    }
  }
}
