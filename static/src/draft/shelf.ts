// Keeps unsent edits in localStorage. Each page load writes a record of its own, so tabs need no
// lock, and a record is complete in itself, so any tab can finish sending it.

import { Replica, type ReplicaJSON } from "./replica.ts";
import { SHELF_PREFIX } from "./unsent.ts";

export type Store = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;

/** The record of another page load, which may or may not still be open. */
export interface Leftover {
  url: string;
  replica: Replica;
  /** Deletes the record, unless its tab has added to it since it was read. */
  discard(): void;
}

export class Shelf {
  readonly #prefix: string;
  readonly #key: string;

  /** `store` is a function because merely naming localStorage throws where it is blocked. */
  constructor(
    private readonly store: () => Store,
    storageKey: string,
    client: string,
  ) {
    this.#prefix = `${SHELF_PREFIX}${encodeURIComponent(storageKey)}/`;
    this.#key = this.#prefix + client;
  }

  /** Reports whether the replica would survive the page. A failed write leaves the last record. */
  put(url: string, replica: Replica): boolean {
    try {
      const store = this.store();
      if (replica.pending.length === 0) store.removeItem(this.#key);
      else store.setItem(this.#key, JSON.stringify({ url, ...replica.toJSON() }));
      return true;
    } catch {
      return replica.pending.length === 0;
    }
  }

  /** Lists the other records under this storage key, the one last typed in first. */
  leftovers(): Leftover[] {
    const typedAt = ({ replica }: Leftover) => replica.pending.at(-1)?.at ?? 0;
    return this.#otherKeys()
      .flatMap((key) => this.#read(key) ?? [])
      .sort((a, b) => typedAt(b) - typedAt(a));
  }

  #otherKeys(): string[] {
    try {
      const store = this.store();
      const keys = Array.from({ length: store.length }, (_, i) => store.key(i) ?? "");
      return keys.filter((key) => key.startsWith(this.#prefix) && key !== this.#key);
    } catch {
      return [];
    }
  }

  /** A record that cannot be read is left where it is: it may be a later release's. */
  #read(key: string): Leftover | undefined {
    try {
      const store = this.store();
      const stored = store.getItem(key);
      const record: ReplicaJSON & { url: string } = JSON.parse(stored ?? "");
      const discard = () => {
        if (store.getItem(key) === stored) store.removeItem(key);
      };
      return { url: record.url, replica: new Replica(record, record.pending), discard };
    } catch {
      return undefined;
    }
  }
}
