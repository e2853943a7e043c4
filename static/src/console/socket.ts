// A WebSocket of JSON messages that reconnects by itself.
import { backoff, call, Failure } from "../api.ts";

export interface Listener<Message> {
  onMessage(message: Message): void;
  /** An open connection ended, and with it whatever was running. */
  onLost(reason: string): void;
}

const TOO_LARGE = 1009;

export class Socket<Message> {
  private connection: Promise<WebSocket> | undefined;
  private failures = 0;
  private timer = 0;

  constructor(
    /** Asked at each connection. */
    private readonly path: () => string,
    private readonly listener: Listener<Message>,
  ) {}

  /** Connects ahead of need. A failure is reported by the next send. */
  warm(): void {
    this.connect().catch(() => {});
  }

  /** Sends a message, connecting first if need be. It throws a Failure that names the cause. */
  async send(message: object): Promise<void> {
    const socket = await this.connect().catch(() => this.diagnose());
    socket.send(JSON.stringify(message));
  }

  private connect(): Promise<WebSocket> {
    window.clearTimeout(this.timer);
    this.connection ??= new Promise((resolve, reject) => {
      const socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.path());
      let opened = false;
      socket.onopen = () => {
        opened = true;
        resolve(socket);
      };
      socket.onmessage = (event) => {
        this.failures = 0;
        this.listener.onMessage(JSON.parse(event.data) as Message);
      };
      socket.onclose = ({ code }) => {
        this.connection = undefined;
        this.timer = window.setTimeout(() => this.warm(), backoff(this.failures++));
        if (!opened) reject(new Error("the connection was refused"));
        else if (code === TOO_LARGE) this.listener.onLost("That is too large to send.");
        else this.listener.onLost("The connection to the server was lost.");
      };
    });
    return this.connection;
  }

  /** Browsers hide why a handshake failed; a plain request to the same address tells. */
  private async diagnose(): Promise<never> {
    await call(this.path()).catch((failure: Failure) => {
      if (failure.status !== 400) throw failure;
    });
    throw new Failure(0, "The server answers, but a proxy or filter blocks its WebSockets.");
  }
}
