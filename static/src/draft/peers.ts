// The other pages that have a draft open, with their cursors where they are on this screen.

import type { Op } from "./edit.ts";

export type Cursor = { file: string; anchor: number; head: number };

export interface Peer {
  /** Tells one person's pages apart. */
  id: number;
  name: string;
  /** It is this person's draft. */
  owner: boolean;
  /** It is another page of whoever is at this one. */
  self: boolean;
  cursor?: Cursor;
}

/** Returns the peers with their cursors after an op. */
export function movePeers(peers: readonly Peer[], op: Op): readonly Peer[] {
  if (op.kind === "skip") return peers;
  return peers.map((peer) => {
    if (peer.cursor?.file !== op.file) return peer;
    if (op.kind !== "change") return { ...peer, cursor: undefined };
    const follow = (position: number) => op.changes.mapPos(Math.min(position, op.changes.length));
    const { anchor, head } = peer.cursor;
    return { ...peer, cursor: { file: op.file, anchor: follow(anchor), head: follow(head) } };
  });
}
