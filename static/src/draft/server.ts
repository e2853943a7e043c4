// The two requests of the draft protocol, and the ways in which they fail.

import { type Edit, type EditJSON, listOf, parseEdit } from "./edit.ts";
import type { Origin } from "./leap.ts";
import type { Link } from "./link.ts";
import type { Cursor } from "./peers.ts";
import type { Replica, Snapshot } from "./replica.ts";

const requestTimeoutMs = 30_000;
/** Browsers let a request outlive its page only if its body is under 64 KB. */
const maxKeepaliveChars = 16_000;

/** Why a request came to nothing. "diverged" is a log that this copy cannot follow. */
export class Failure extends Error {
  constructor(
    readonly reason: "offline" | "signed-out" | "refused" | "diverged",
    message: string,
    readonly code = "",
    /** How many of the edits sent, from the first, the server would have taken. */
    readonly acceptable = 0,
  ) {
    super(message);
  }
}

export type Answer = {
  accepted: boolean;
  version: number;
  entries: Edit[];
  origin?: Origin;
  /** The exam had ended, so the pending edits were sent apart from the draft and are gone. */
  apart?: boolean;
};
type AnswerJSON = Omit<Answer, "entries"> & { entries: EditJSON[] };

export class Server {
  constructor(
    readonly url: string,
    private readonly send: (url: string, init: RequestInit) => Promise<Response>,
  ) {}

  /** A `fixed` draft is somebody else's, to be read and never saved. */
  load(): Promise<Snapshot & { fixed?: boolean }> {
    return this.#request(this.url, { method: "GET" });
  }

  /**
   * Offers edits, which are accepted only if the replica is up to date, and gets what it lacks.
   * The socket is tried first, if one is given.
   */
  async exchange(
    replica: Replica,
    edits: readonly Edit[],
    socket?: { link: Link; cursor?: Cursor },
  ): Promise<Answer> {
    const { draft, version } = replica;
    const batch = (cursor?: Cursor) =>
      JSON.stringify({ draft, version, now: Date.now(), edits, cursor });
    const quick = socket?.link.open ? await socket.link.exchange(batch(socket.cursor)) : undefined;
    try {
      const answer = (quick as AnswerJSON | undefined) ?? (await this.#post(this.url, batch()));
      return { ...answer, entries: answer.entries.map(parseEdit) };
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "exam_over") throw error;
      await this.#keepApart(replica);
      return { accepted: false, version, entries: [], apart: true };
    }
  }

  /** Sends what is on screen for the instructor to accept. If more is typed meanwhile, it goes again. */
  async #keepApart(replica: Replica): Promise<void> {
    const { draft, screen, pending } = replica;
    const late = { draft, files: listOf(screen), at: pending.at(-1)?.at, now: Date.now() };
    await this.#post(this.url.replace(/\/draft(?=\?|$)/, "/late"), JSON.stringify(late));
    if (replica.screen === screen) replica.abandon();
  }

  #post(url: string, body: string): Promise<AnswerJSON> {
    return this.#request(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      keepalive: body.length <= maxKeepaliveChars,
    });
  }

  async #request<T>(url: string, init: RequestInit): Promise<T> {
    let status: number;
    let body: { version?: number; error?: string; code?: string; acceptable?: number } | null;
    try {
      const signal = AbortSignal.timeout(requestTimeoutMs);
      const response = await this.send(url, { ...init, cache: "no-store", signal });
      status = response.status;
      body = await response.json().catch(() => null);
    } catch {
      throw new Failure("offline", "The server cannot be reached.");
    }
    if (status === 200 && typeof body?.version === "number") return body as T;
    const {
      error = `The server's answer (${status}) could not be read.`,
      code,
      acceptable,
    } = body ?? {};
    if (code === "diverged") throw new Failure("diverged", error);
    if (status === 401) throw new Failure("signed-out", "Sign in again to go on saving.");
    // Whoever has signed in since may have a draft of their own, or no such exercise.
    if (code === "not_found" && this.url.startsWith("/api/projects/")) {
      const causes = "This project has been deleted, or somebody else has signed in.";
      throw new Failure("signed-out", `${causes} Download the files to keep them.`);
    }
    if (code === "other_draft" || code === "not_found") {
      throw new Failure("signed-out", "The person signed in now cannot save this draft.");
    }
    // An exam ends, and a computer that is kept out of one may be let in.
    if (code === "in_exam") throw new Failure("offline", error);
    if ([400, 403, 413, 422].includes(status))
      throw new Failure("refused", error, code, acceptable);
    throw new Failure("offline", error, code);
  }
}
