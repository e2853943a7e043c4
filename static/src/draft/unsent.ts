// Finds out, with next to no script, whether this browser holds edits that the server lacks.

export const SHELF_PREFIX = "sparkler.draft/";

/** Leaves alone the edits of others who have used this browser. */
export function sendUnsent(person: string): void {
  const own = SHELF_PREFIX + encodeURIComponent(`${person}/`);
  try {
    const storageKeys = Object.keys(localStorage)
      .filter((key) => key.startsWith(own))
      .map((key) => decodeURIComponent(key.split("/")[1] ?? ""));
    if (storageKeys.length === 0) return;
    // After a failure the next page tries again.
    import("./rescue.ts").then(({ rescue }) => rescue(new Set(storageKeys))).catch(() => {});
  } catch {
    // Storage is blocked, and so holds nothing.
  }
}
