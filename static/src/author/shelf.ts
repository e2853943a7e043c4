// Unsaved work that the server has not confirmed, in this browser. It may hold
// files of many megabytes, which is more than localStorage takes.
import type { Doc } from "./types.ts";

const STORE = "documents";

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("sparkler-authoring");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Resolves to undefined where the browser keeps nothing, or has no room. */
async function use<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    database ??= open();
    const transaction = (await database).transaction(STORE, "readwrite");
    const request = act(transaction.objectStore(STORE));
    return await new Promise((resolve) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => resolve(undefined);
    });
  } catch {
    return undefined;
  }
}

export const shelf = {
  get: (key: string) => use<Doc | undefined>((store) => store.get(key)),
  /** Says whether the document was stored. */
  put: async (key: string, doc: Doc) => Boolean(await use((store) => store.put(doc, key))),
  remove: (key: string) => use((store) => store.delete(key)),
};
