// Calls to the server's JSON routes.

/** Longer than any long poll, so that only a dead connection reaches it. */
const TIMEOUT_MS = 45_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;

/** A call that failed. Its message is a sentence for the student. */
export class Failure extends Error {
  /** status is 0 when no answer arrived. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Whether the same call may work later. */
  get passing(): boolean {
    return [0, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

/** Turns one of the server's messages into a sentence. */
export function sentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]*[ ,:])/, (c) => c.toUpperCase()).replace(/[^.!?]$/, "$&.");
}

/** What to tell the student about anything that was thrown. */
export function explain(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** Hears "signed-out" whenever the server says that the sign-in has ended. */
export const session = new EventTarget();

export interface Call {
  /** Sent as JSON in a POST. Without it, the call is a GET. */
  body?: unknown;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Makes one call. It throws a Failure, or the signal's reason. */
export async function call<Answer>(url: string, options: Call = {}): Promise<Answer> {
  const { body, signal, timeoutMs = TIMEOUT_MS } = options;
  const request = new AbortController();
  const abort = () => request.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(url, {
      signal: request.signal,
      ...(body !== undefined && {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
    });
    if (!response.ok) throw await refusal(response);
    return (await response.json()) as Answer;
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Failure ? error : new Failure(0, "The server cannot be reached.");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

async function refusal(response: Response): Promise<Failure> {
  if (response.status === 401) {
    session.dispatchEvent(new Event("signed-out"));
    return new Failure(401, "You are signed out.");
  }
  // A proxy in front of the server answers in HTML.
  const answer: { error?: string; request_id?: string } = await response.json().catch(() => ({}));
  const message = answer.error ?? `the server answered with status ${response.status}`;
  const reference = answer.request_id
    ? ` If you report this, quote request ${answer.request_id}.`
    : "";
  return new Failure(response.status, sentence(message) + reference);
}

/** The pause after a number of failures in a row, spread so that a class does not return at once. */
export function backoff(failures: number): number {
  return Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** Repeats a call that is safe to repeat, until it works or fails for good. */
export async function persist<Answer>(
  url: string,
  options: Call,
  onSetback: (failure: Failure) => void,
): Promise<Answer> {
  for (let failures = 0; ; failures++) {
    try {
      return await call<Answer>(url, options);
    } catch (error) {
      if (!(error instanceof Failure && error.passing)) throw error;
      onSetback(error);
    }
    await new Promise((resume) => setTimeout(resume, backoff(failures)));
    options.signal?.throwIfAborted();
  }
}
