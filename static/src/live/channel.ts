// A live class's WebSocket: the latest state of named parts one way, and requests the other.
import { backoff, call, Failure } from "../api.ts";

/** The server sends at most 8 updates ahead of the last one confirmed. */
const CONFIRM_EVERY = 4;
/** A laptop that has slept may hold a connection that only looks open. */
const PROBE_EVERY_MS = 20_000;
const PATIENCE_MS = 15_000;

type Incoming<Parts> =
  | { type: "state"; n: number; parts: Partial<Parts> }
  | { type: "done"; id: number; result?: unknown }
  | { type: "error"; id?: number; message: string };

/** `fresh` says that the state is a connection's first, and so replaces all that went before. */
type Listener<State> = (state: State, fresh: boolean) => void;

export class Channel<Parts> {
  /** The latest of each part. For one that comes as changes, the latest changes. */
  readonly state: Partial<Parts> = {};
  private readonly listeners = new Set<[keyof Parts, Listener<never>]>();
  private readonly watchers: ((connected: boolean, failure?: Failure) => void)[] = [];
  private readonly waiting = new Map<number, (answer: Failure | { result: unknown }) => void>();
  private socket: WebSocket | undefined;
  private seen = 0;
  private requests = 0;
  private failures = 0;
  private timer = 0;

  constructor(private readonly path: string) {
    this.connect();
    const probe = () => {
      if (!this.socket) this.connect();
      else if (this.seen) this.tell("seen", { n: this.seen });
    };
    window.setInterval(probe, PROBE_EVERY_MS);
    window.addEventListener("online", probe);
    document.addEventListener("visibilitychange", () => document.hidden || probe());
  }

  /** Hears a part now, if it has come, and whenever it changes until the signal ends. */
  on<Name extends keyof Parts>(
    name: Name,
    listener: Listener<Parts[Name]>,
    until?: AbortSignal,
  ): void {
    const entry: [Name, Listener<never>] = [name, listener];
    this.listeners.add(entry);
    until?.addEventListener("abort", () => this.listeners.delete(entry));
    const state = this.state[name];
    if (state !== undefined) listener(state as Parts[Name], true);
  }

  /** Hears each connection once its state is in, and each loss. The server forgets what a lost one said. */
  onConnection(watcher: (connected: boolean, failure?: Failure) => void): void {
    this.watchers.push(watcher);
  }

  /** Makes a request. It throws a Failure that names the cause. */
  ask<Result>(type: string, fields: object = {}): Promise<Result> {
    const socket = this.socket;
    if (!socket || !this.seen) return Promise.reject(lost());
    const id = ++this.requests;
    socket.send(JSON.stringify({ ...fields, type, id }));
    return new Promise((resolve, reject) => {
      const timer = window.setTimeout(() => this.drop(socket), PATIENCE_MS);
      this.waiting.set(id, (answer) => {
        window.clearTimeout(timer);
        this.waiting.delete(id);
        if (answer instanceof Failure) reject(answer);
        else resolve(answer.result as Result);
      });
    });
  }

  /** Makes a request whose failure the next connection mends. */
  tell(type: string, fields: object = {}): void {
    this.ask(type, fields).catch(() => {});
  }

  private connect(): void {
    window.clearTimeout(this.timer);
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.path);
    this.socket = socket;
    this.timer = window.setTimeout(() => this.drop(socket), PATIENCE_MS);
    socket.onmessage = (event) => this.receive(JSON.parse(event.data) as Incoming<Parts>);
    socket.onclose = () => this.drop(socket);
  }

  private receive(message: Incoming<Parts>): void {
    if (message.type !== "state") {
      const answer = message.type === "done" ? { result: message.result } : refusal(message);
      this.waiting.get(message.id ?? 0)?.(answer);
      return;
    }
    const fresh = message.n === 1;
    this.seen = message.n;
    if (message.n % CONFIRM_EVERY === 0) {
      this.socket?.send(JSON.stringify({ type: "seen", n: message.n }));
    }
    Object.assign(this.state, message.parts);
    for (const [name, listener] of this.listeners) {
      if (name in message.parts) listener(message.parts[name] as never, fresh);
    }
    if (!fresh) return;
    window.clearTimeout(this.timer);
    this.failures = 0;
    for (const watcher of this.watchers) watcher(true);
  }

  private drop(socket: WebSocket): void {
    if (socket !== this.socket) return;
    const refused = !this.seen;
    socket.onmessage = null;
    socket.close();
    this.socket = undefined;
    this.seen = 0;
    for (const settle of this.waiting.values()) settle(lost());
    window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.connect(), backoff(this.failures++));
    for (const watcher of this.watchers) watcher(false);
    if (refused) void this.diagnose();
  }

  /** Browsers hide why a handshake failed; a plain request to the same address tells. */
  private async diagnose(): Promise<void> {
    const failure = await call<never>(this.path).catch((error: Failure) => error);
    if (this.seen || ![401, 403, 404, 429].includes(failure.status)) return;
    for (const watcher of this.watchers) watcher(false, failure);
  }
}

const lost = () => new Failure(0, "The connection to the server was lost. Try again.");
const refusal = ({ message }: { message: string }) => new Failure(400, message);
