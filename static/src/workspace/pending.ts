// The submission that was sent but has no receipt yet. It outlives the page, so
// that it is sent again under the same key and counts once.
import type { SourceFile } from "./files.ts";

export interface Pending {
  key: string;
  files: SourceFile[];
}

/** Pairs files with a new key. crypto.randomUUID is missing over plain HTTP. */
export function newPending(files: SourceFile[]): Pending {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return { key: Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join(""), files };
}

/** Storage may be full or forbidden; the open page then still retries from memory. */
export class PendingStore {
  private readonly name: string;

  constructor(owner: string) {
    this.name = `sparkler.submission.${owner}`;
  }

  load(): Pending | undefined {
    try {
      const pending = JSON.parse(localStorage.getItem(this.name) ?? "null");
      return typeof pending?.key === "string" && Array.isArray(pending.files) ? pending : undefined;
    } catch {
      return undefined;
    }
  }

  save(pending: Pending): void {
    try {
      localStorage.setItem(this.name, JSON.stringify(pending));
    } catch {
      // See the class's comment.
    }
  }

  /** Forgets a submission, unless another tab has stored a newer one. */
  settle(pending: Pending): void {
    if (this.load()?.key === pending.key) localStorage.removeItem(this.name);
  }
}
