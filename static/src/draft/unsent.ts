// Finds out, with next to no script, whether this browser holds edits that the server lacks.

export const SHELF_PREFIX = "sparkler.draft/";

/** Leaves alone the edits of others who have used this browser, and those under the key `but`. */
export async function sendUnsent(person: string, but = ""): Promise<void> {
  const own = SHELF_PREFIX + encodeURIComponent(`${person}/`);
  try {
    const storageKeys = Object.keys(localStorage)
      .filter((key) => key.startsWith(own))
      .map((key) => decodeURIComponent(key.split("/")[1] ?? ""))
      .filter((key) => key !== but);
    if (storageKeys.length === 0) return;
    await (await import("./rescue.ts")).rescue(new Set(storageKeys));
  } catch {
    // Storage is blocked, and so holds nothing. After any other failure the next page tries again.
  }
}
