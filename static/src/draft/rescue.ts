// Sends what closed tabs left unsent, so that it need not wait until its draft is opened again.
import { deliver } from "./deliver.ts";
import { Server } from "./server.ts";
import { Shelf } from "./shelf.ts";

/** What cannot be sent stays where it is, and the draft's own page says why. */
export async function rescue(storageKeys: Iterable<string>): Promise<void> {
  for (const storageKey of storageKeys) {
    for (const leftover of new Shelf(() => localStorage, storageKey, "").leftovers()) {
      const server = new Server(leftover.url, (url, init) => fetch(url, init));
      await deliver(server, leftover.replica).then(leftover.discard, () => {});
    }
  }
}
