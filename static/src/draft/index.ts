// A student's draft in the page: its files, their editors, and saving. See docs/drafts.md.

import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { listOf, type Op } from "./edit.ts";
import { type SaveState, Sync } from "./sync.ts";
import { Views } from "./views.ts";

export type { SaveState };

export interface DraftOptions {
  /** The draft's route. */
  url: string;
  /** Names the person and the exercise among this browser's unsent edits. */
  storageKey: string;
  /** `detail` is a sentence for the student. May be called before the draft is open. */
  onState(state: SaveState, detail?: string): void;
  /** A file was added or removed, here or elsewhere. A removed file's view is destroyed. */
  onFiles(): void;
}

export interface Draft {
  names(): string[];
  /** What is on screen, saved or not. */
  files(): { name: string; content: string }[];
  /** Makes the file's one view, which is kept in step with the draft from then on. */
  attach(name: string, parent: HTMLElement, extensions: Extension): EditorView;
  /** Throws if the name is taken. A name that the server rejects is "refused" until removed. */
  add(name: string): void;
  remove(name: string): void;
  /** Tries to save now. Never rejects: `onState` tells how it went. */
  flush(): Promise<void>;
}

/** Resolves once there is text to show; until then it keeps trying and reports why. */
export async function openDraft(options: DraftOptions): Promise<Draft> {
  const views = new Views();
  const show = (op: Op) => {
    views.follow(op);
    if (op.kind !== "change") shielded(options.onFiles);
  };
  const sync = await Sync.open({
    url: options.url,
    storageKey: options.storageKey,
    fetch: (url, init) => fetch(url, init),
    store: () => localStorage,
    later(ms, run) {
      const timer = setTimeout(run, ms);
      return () => clearTimeout(timer);
    },
    onState: (state, detail) => shielded(() => options.onState(state, detail)),
    onRemote: show,
  });
  watchPage(sync);
  const changeList = (op: Op) => {
    sync.edit(op);
    show(op);
  };
  return {
    names: () => [...sync.files.keys()],
    files: () => listOf(sync.files),
    attach(name, parent, extensions) {
      const doc = sync.files.get(name);
      if (!doc) throw new RangeError(`There is no file named ${name}.`);
      return views.attach(name, doc, parent, extensions, (op) => sync.edit(op));
    },
    add: (file) => changeList({ kind: "add", file, content: "" }),
    remove: (file) => changeList({ kind: "remove", file }),
    flush: () => sync.flush(),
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

function watchPage(sync: Sync): void {
  const catchUp = () => void sync.catchUp();
  window.addEventListener("focus", catchUp);
  window.addEventListener("online", catchUp);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) void sync.flush();
    else catchUp();
  });
  // Another tab may have taken over this one's record, and storage may have room again.
  window.addEventListener("pagehide", () => sync.shelve());
  window.addEventListener("beforeunload", (event) => {
    sync.shelve();
    if (sync.atRisk) event.preventDefault();
  });
}
