// A draft in the page: its files, their editors, saving, and who else is there. See docs/drafts.md.

import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { fileDifference, listOf, type Op, textOf } from "./edit.ts";
import type { Cursor, Peer } from "./peers.ts";
import { type SaveState, Sync } from "./sync.ts";
import { Views } from "./views.ts";

export type { Peer, SaveState };

export interface DraftOptions {
  /** The draft's route under /api/. Its socket has the same address under /ws/. */
  url: string;
  /** Names the person at this page, by their id and a slash, and then the draft, among this browser's unsent edits. */
  storageKey: string;
  /** `detail` is a sentence for the student. May be called before the draft is open. */
  onState(state: SaveState, detail?: string): void;
  /**
   * A file was added or removed, here or elsewhere, or `readOnly` changed. A removed file's view
   * is destroyed.
   */
  onFiles(): void;
  /** Who else has the draft open. It is nobody while the socket is down. */
  onPeers?(peers: readonly Peer[]): void;
  /**
   * For a page that follows the draft's owner: shows the file that they are in, which is then
   * scrolled to their cursor unless this returns false. It is not called while somebody is
   * editing here.
   */
  follow?(name: string): unknown;
}

export interface Draft {
  /** Keeps this page from editing. What was typed before is still saved, and others' edits show. */
  readOnly: boolean;
  /** The files are somebody else's: `readOnly` for good, and never saved. */
  readonly fixed: boolean;
  names(): string[];
  /** What is on screen, saved or not. */
  files(): { name: string; content: string }[];
  /** Makes the file's one view, which is kept in step with the draft from then on. */
  attach(name: string, parent: HTMLElement, extensions: Extension): EditorView;
  view(name: string): EditorView | undefined;
  /** Tells the others that this page is in a file. Focus in its view does the same. */
  choose(name: string): void;
  /** Throws if the name is taken. A name that the server rejects is "refused" until removed. */
  add(name: string): void;
  remove(name: string): void;
  /** Replaces a file's text or adds the file, also when `readOnly`. In a view it can be undone. */
  write(name: string, content: string): void;
  /** Tries to save now, as whoever is signed in now. Never rejects: `onState` tells how it went. */
  flush(): Promise<void>;
  /** Destroys the views and tries once more to save. What is left goes when the draft next opens. */
  close(): Promise<void>;
}

/** Resolves once there is text to show; until then it keeps trying and reports why. */
export async function openDraft(options: DraftOptions): Promise<Draft> {
  const views: Views = new Views({ onEdit: (op) => sync.edit(op), onMove: () => sync.moved() });
  const show = (op: Op) => {
    views.follow(op);
    if (op.kind !== "change") shielded(options.onFiles);
  };
  const follow = follower((cursor) => {
    if (!options.follow || (views.focused && !views.readOnly)) return;
    if (options.follow(cursor.file) !== false) views.reveal(cursor);
  });
  const sync: Sync = await Sync.open({
    url: options.url,
    storageKey: options.storageKey,
    fetch: (url, init) => fetch(url, init),
    dial: () =>
      new WebSocket(location.origin.replace(/^http/, "ws") + options.url.replace(/^\/api/, "/ws")),
    store: () => localStorage,
    later(ms, run) {
      const timer = setTimeout(run, ms);
      return () => clearTimeout(timer);
    },
    cursor: () => views.cursor,
    onState: (state, detail) => shielded(() => options.onState(state, detail)),
    onRemote: show,
    onPeers(peers) {
      views.showPeers(peers);
      shielded(() => follow(peers));
      shielded(() => options.onPeers?.(peers));
    },
  });
  views.readOnly = sync.fixed;
  const watching = new AbortController();
  watchPage(sync, watching.signal);
  const make = (op: Op) => {
    sync.edit(op);
    show(op);
  };
  return {
    fixed: sync.fixed,
    get readOnly() {
      return views.readOnly;
    },
    set readOnly(on) {
      if (on === views.readOnly || sync.fixed) return;
      views.readOnly = on;
      shielded(options.onFiles);
    },
    names: () => [...sync.files.keys()],
    files: () => listOf(sync.files),
    attach(name, parent, extensions) {
      const doc = sync.files.get(name);
      if (!doc) throw new RangeError(`There is no file named ${name}.`);
      return views.attach(name, doc, sync.peers, parent, extensions);
    },
    view: (name) => views.get(name),
    choose: (name) => views.choose(name),
    add: (file) => make({ kind: "add", file, content: "" }),
    remove: (file) => make({ kind: "remove", file }),
    write(name, content) {
      const op = fileDifference(
        name,
        sync.files.get(name),
        textOf(content.replace(/\r\n?/g, "\n")),
      );
      const view = views.get(name);
      if (view && op.kind === "change") view.dispatch({ changes: op.changes, filter: false });
      else if (op.kind !== "skip") make(op);
    },
    flush: () => sync.flush(),
    close() {
      watching.abort();
      views.close();
      return sync.close();
    },
  };
}

/** Returns a function that takes each list of peers, and reports the owner's cursor when it moves. */
function follower(onMove: (cursor: Cursor) => void): (peers: readonly Peer[]) => void {
  let before: readonly Peer[] = [];
  return (peers) => {
    const moved = peers.findLast(({ id, owner, self, cursor }) => {
      const old = before.find((peer) => peer.id === id)?.cursor;
      return owner && !self && cursor && (cursor.file !== old?.file || cursor.head !== old.head);
    });
    before = peers;
    if (moved?.cursor) onMove(moved.cursor);
  };
}

/** Keeps a fault in the page from stopping a save half-way. */
function shielded(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}

function watchPage(sync: Sync, signal: AbortSignal): void {
  const catchUp = () => void sync.catchUp();
  const onVisibility = () => (document.hidden ? void sync.flush() : catchUp());
  const onLeaving = (event: Event) => {
    sync.shelve();
    if (sync.atRisk) event.preventDefault();
  };
  window.addEventListener("focus", catchUp, { signal });
  window.addEventListener("online", catchUp, { signal });
  window.addEventListener("offline", () => sync.reconnect(), { signal });
  document.addEventListener("visibilitychange", onVisibility, { signal });
  // Another tab may have taken over this one's record, and storage may have room again.
  window.addEventListener("pagehide", () => sync.shelve(), { signal });
  window.addEventListener("beforeunload", onLeaving, { signal });
}
