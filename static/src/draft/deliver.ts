// Brings one replica and the server into step.

import type { Edit } from "./edit.ts";
import type { Replica } from "./replica.ts";
import { Failure, type Server } from "./server.ts";

/** The server's limits on one request, less room for the envelope. */
const maxBatchEdits = 2000;
const maxBatchBytes = (4 << 20) - 1024;

/**
 * Sends every pending edit and takes in the log, or throws a Failure. `own` is given for a tab's
 * own replica, and stores it whenever it changes. No other may be squashed: its record would still
 * hold the edits that were folded away.
 */
export async function deliver(
  server: Pick<Server, "exchange">,
  replica: Replica,
  own?: { onProgress(): void },
): Promise<void> {
  const exchange = async (batch: readonly Edit[]) => {
    const since = replica.version;
    const answer = await server.exchange(replica, batch);
    const { origin, entries } = answer;
    if (origin && origin.version > replica.version) replica.leap(origin);
    receiveAll(replica, origin?.version ?? since, entries);
    if (origin || entries.length > 0 || answer.apart) own?.onProgress();
    return answer;
  };
  let limit = maxBatchEdits;
  for (;;) {
    const batch = nextBatch(replica.pending, limit);
    const whole = batch.length === replica.pending.length;
    limit = maxBatchEdits;
    try {
      if (!whole && batch.length === 0) {
        throw new Failure("refused", "There is too much text to save. Remove some of it.");
      }
      const { accepted, version } = await exchange(batch);
      if (replica.version >= version && (replica.pending.length === 0 || (accepted && whole)))
        return;
    } catch (error) {
      if (!(error instanceof Failure) || error.reason !== "refused") throw error;
      if (error.acceptable > 0 && error.acceptable < batch.length) {
        limit = error.acceptable;
        continue;
      }
      // Sizes are judged after a batch's last edit, so a file that is too long needs only more
      // editing. Edits stay as typed where they can, since other tabs may hold copies of them.
      if (whole && error.code === "too_large") throw error;
      // A request refused for its bulk brings no news, and another tab may have mended the cause.
      const news = await exchange([]);
      if (news.origin || news.entries.length > 0) continue;
      if (!own || !replica.squash()) throw error;
      own.onProgress();
    }
  }
}

/** Takes the log after `since`, of which an answer or the socket's news may have brought some. */
export function receiveAll(replica: Replica, since: number, entries: readonly Edit[]): void {
  if (since > replica.version) return;
  try {
    for (const entry of entries.slice(replica.version - since)) replica.receive(entry);
  } catch (error) {
    throw error instanceof RangeError ? new Failure("diverged", error.message) : error;
  }
}

function nextBatch(pending: readonly Edit[], limit: number): readonly Edit[] {
  const encoder = new TextEncoder();
  const batch = pending.slice(0, limit);
  let bytes = 0;
  const overflow = batch.findIndex((edit) => {
    bytes += encoder.encode(JSON.stringify(edit)).length + 1;
    return bytes > maxBatchBytes;
  });
  return overflow < 0 ? batch : batch.slice(0, overflow);
}
