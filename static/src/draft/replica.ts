// One tab's copy of a draft: what the server has confirmed, and the edits on top that it has not.

import {
  apply,
  difference,
  type Edit,
  type EditJSON,
  type File,
  type Files,
  filesOf,
  listOf,
  type Op,
  parseEdit,
} from "./edit.ts";
import { closeDifference, type Origin } from "./leap.ts";
import { rebase, squash } from "./rebase.ts";

/** A draft at one version. `draft` is the server's name for it, which no other person's shares. */
export type Snapshot = { draft: string; version: number; files: File[] };

export type ReplicaJSON = Snapshot & { pending: EditJSON[] };

export class Replica {
  readonly draft: string;
  version: number;
  pending: readonly Edit[];
  /** The confirmed files with the pending edits applied. */
  screen: Files;
  /** Hears of each op that reaches the screen from elsewhere, just after it has. */
  onRemote: (op: Op) => void = () => {};
  #base: Files;

  /** Throws if the pending edits do not fit the files. */
  constructor(snapshot: Snapshot, pending: readonly EditJSON[] = []) {
    this.draft = snapshot.draft;
    this.version = snapshot.version;
    this.#base = filesOf(snapshot.files);
    this.pending = pending.map(parseEdit);
    this.screen = this.pending.reduce(apply, this.#base);
  }

  /** Queues an edit made on this screen. */
  push(edit: Edit): void {
    this.screen = apply(this.screen, edit);
    this.pending = [...this.pending, edit];
  }

  /** Takes the log's next entry. Throws a RangeError, and changes nothing, if it does not fit. */
  receive(entry: Edit): void {
    const after = apply(this.#base, entry);
    const isConfirmed = (edit: Edit) => edit.client === entry.client && edit.seq <= entry.seq;
    // Our own edit is on screen already, unless the tab that sent it had squashed it.
    this.#advance(this.version + 1, after, isConfirmed, (before, ours) =>
      ours ? difference(before, after) : [entry],
    );
  }

  /** Goes to a later version by its files alone, since the edits that led there were pruned. */
  leap({ version, files, confirmed }: Origin): void {
    const after = filesOf(files);
    const isConfirmed = (edit: Edit) =>
      confirmed.some(({ client, seq }) => edit.client === client && edit.seq <= seq);
    this.#advance(version, after, isConfirmed, (before) => closeDifference(before, after));
  }

  /** `news` leads to `after` from the old base with the confirmed edits, if any were `ours`. */
  #advance(
    version: number,
    after: Files,
    isConfirmed: (edit: Edit) => boolean,
    news: (before: Files, ours: boolean) => Op[],
  ): void {
    const rest = this.pending.findIndex((edit) => !isConfirmed(edit));
    const confirmed = rest < 0 ? this.pending : this.pending.slice(0, rest);
    let before = confirmed.reduce(apply, this.#base);
    let pending = this.pending.slice(confirmed.length);
    const shown = news(before, confirmed.length > 0).map((op) => {
      let onScreen: Op;
      [pending, onScreen] = rebase(before, pending, op);
      before = apply(before, op);
      return onScreen;
    });
    this.#base = after;
    this.pending = pending;
    this.version = version;
    for (const op of shown) this.#show(op);
  }

  /** Folds the pending edits to their net effect, and reports whether there is less to send. */
  squash(): boolean {
    const squashed = squash(this.#base, this.pending);
    if (JSON.stringify(squashed).length >= JSON.stringify(this.pending).length) return false;
    this.pending = squashed;
    return true;
  }

  /**
   * Starts over on a log that is not the one this copy followed, as after a restore from backup.
   * With no common version to merge from the screen wins; the server's text stays in its log.
   */
  restart(snapshot: Snapshot, stamp: (op: Op) => Edit): void {
    const base = filesOf(snapshot.files);
    const wanted = new Map([...base, ...this.screen]);
    this.#base = base;
    this.version = snapshot.version;
    this.pending = difference(base, wanted).map(stamp);
    for (const op of difference(this.screen, wanted)) this.#show(op);
  }

  /** Takes the pending edits off the screen, once the server has them somewhere else. */
  abandon(): void {
    this.pending = [];
    for (const op of difference(this.screen, this.#base)) this.#show(op);
  }

  toJSON(): Snapshot & { pending: readonly Edit[] } {
    return {
      draft: this.draft,
      version: this.version,
      files: listOf(this.#base),
      pending: this.pending,
    };
  }

  #show(op: Op): void {
    if (op.kind === "skip") return;
    this.screen = apply(this.screen, op);
    this.onRemote(op);
  }
}
