// One process in the sandbox and the panel that shows it: Run, the REPL or the shell.
import { explain, sentence } from "../api.ts";
import { h } from "../dom.ts";
import { inLine } from "../format.ts";
import type { Emulator } from "./emulator.ts";
import type { Changes, Ending, Message, Mode } from "./messages.ts";
import { TerminalName } from "./name.ts";
import { Panel, type PanelOptions } from "./panel.ts";
import { Socket } from "./socket.ts";

/** The server lets output run four times this far ahead of what has been drawn. */
const ACKNOWLEDGE_BYTES = 32 << 10;
const RETRY_MS = 1000;

export interface TerminalOptions extends Pick<PanelOptions, "subject" | "invitation" | "links"> {
  mode: Mode;
  /** Terminals of one project share their files. */
  project: string;
  course?: string | undefined;
  /** Whether the page takes the process up again after a reload. */
  resumes: boolean;
  /** The fields of a program, as it is on screen. */
  program(): object;
  /** Called before each key is sent. */
  onInput?(): void;
  /** The output is about to be shown from its start. */
  onStart?(): void;
  onRunning?(running: boolean): void;
  onFiles?(changes: Changes): void;
  /** `ending` is missing if the process was stopped. */
  onEnd(ending?: Ending): void;
}

export class Terminal {
  readonly panel: Panel;
  private readonly socket: Socket<Message>;
  private readonly name: TerminalName;
  /** "lost" is a process that may still run, but is out of reach. */
  private state: "idle" | "starting" | "running" | "lost" = "idle";
  private emulator: Emulator | undefined;
  /** What has to wait for the emulator, in order. */
  private queue: Promise<void> = Promise.resolve();
  /** Offsets in the output: what has arrived, is known to be drawn, and had been shown before. */
  private received = 0;
  private acknowledged = 0;
  private replayed = 0;
  private refusal = "";
  private wanted = false;
  private stranded = false;

  constructor(
    element: HTMLElement,
    private readonly options: TerminalOptions,
  ) {
    const { mode, project, course, resumes } = options;
    this.name = new TerminalName(resumes ? `terminal/${project}/${mode}` : undefined);
    this.panel = new Panel(element, {
      ...options,
      onInput: (data) => this.input(data),
      onResize: () => this.running && this.send({ type: "resize", ...this.emulator?.size }),
    });
    const path = () => {
      const query = { project, terminal: this.name.value, shown: String(this.received) };
      return `/ws/terminal?${new URLSearchParams({ ...query, ...(course && { course }) })}`;
    };
    this.socket = new Socket(path, {
      onMessage: (message) => this.receive(message),
      onLost: (reason) => this.lose(reason),
    });
    if (this.name.remembered) this.state = "lost";
    if (this.name.remembered || mode === "run") this.socket.warm();
  }

  get running(): boolean {
    return this.state === "starting" || this.state === "running";
  }

  /** Starts the process, in place of any that runs. `fields` add to the "start" message. */
  start(fields: object = {}, heading?: string): void {
    const { mode, program } = this.options;
    const message = { type: "start", mode, ...program(), ...fields };
    if (this.stranded)
      heading ??= `The ${this.options.subject} starts again without its variables.`;
    this.received = this.acknowledged = this.replayed = 0;
    this.wanted = this.stranded = false;
    this.name.remember();
    this.setState("starting");
    this.panel.note();
    if (mode === "run") this.panel.forget();
    this.whenLoaded((emulator) => {
      emulator.fit();
      if (mode === "run") emulator.clear();
      else emulator.write("", () => this.introduce(emulator, heading));
      emulator.write("", () => this.options.onStart?.());
      this.transmit({ ...message, ...emulator.size });
    });
  }

  /** Starts the process unless it runs, or may still be running from before a reload. */
  open(): void {
    if (this.state === "idle") this.start();
    else if (this.state === "lost") {
      this.wanted = true;
      this.socket.warm();
    }
  }

  stop(): void {
    if (this.running) this.send({ type: "cancel" });
  }

  /** Sends a message after all that was sent before it. */
  send(message: object): void {
    this.whenLoaded(() => this.transmit(message));
  }

  private introduce(emulator: Emulator, heading: string | undefined): void {
    emulator.settle();
    if (heading) emulator.write(`\x1b[3;90m${heading}\x1b[0m\r\n`);
  }

  private input(content: string): void {
    if (this.running) {
      // A note is about the command before.
      if (this.options.mode !== "run" && content === "\r") this.panel.note();
      this.options.onInput?.();
      this.send({ type: "input", content });
    } else if (this.options.mode !== "run" && content === "\r") {
      this.open();
    }
  }

  private transmit(message: object): void {
    this.socket.send(message).catch((error) => this.running && this.fail(explain(error)));
  }

  private whenLoaded(action: (emulator: Emulator) => void): void {
    this.queue = this.queue
      .then(() => this.panel.load())
      .then((emulator) => {
        this.emulator = emulator;
        action(emulator);
      })
      .catch((error) => this.fail(explain(error)));
  }

  /** Acts once the output so far is on the screen, unless another process has been started by then. */
  private afterOutput(action: () => void): void {
    this.whenLoaded((emulator) => emulator.write("", () => this.state !== "starting" && action()));
  }

  private receive(message: Message): void {
    if (message.type === "files") this.options.onFiles?.(message);
    else if (message.type === "error") this.refuse(sentence(message.message));
    else if (message.type === "started") this.setState("running");
    else if (this.state === "starting")
      return; // The rest is about the process before.
    else if (message.type === "output") this.show(message.content, message.end);
    else if (message.type === "waiting") this.wait(message.place);
    else if (message.type === "attached") this.resume(message.end);
    else if (message.type === "complete") this.finish(() => this.options.onEnd(message));
    else if (message.type === "cancelled") {
      this.finish(() => (message.failed ? this.say(this.refusal) : this.options.onEnd()));
    } else if (message.type === "moved") {
      this.name.renew();
      this.finish(() => this.say("This has moved to another tab."));
    } else if (this.state === "lost") this.giveUp();
  }

  private wait(place: number): void {
    if (place) this.say(`The server is busy. ${inLine(place)}`);
    else this.panel.note();
  }

  private show(text: string, end: number): void {
    const old = this.received < this.replayed;
    this.received = end;
    const drawn = () => {
      if (this.state !== "running" || end - this.acknowledged < ACKNOWLEDGE_BYTES) return;
      this.acknowledged = end;
      this.transmit({ type: "shown", end });
    };
    this.whenLoaded((emulator) =>
      old ? emulator.replay(text, drawn) : emulator.write(text, drawn),
    );
  }

  private resume(end: number): void {
    const fromStart = this.received === 0;
    this.replayed = fromStart ? end : 0;
    this.acknowledged = this.received;
    this.wanted = false;
    this.setState("running");
    this.panel.note();
    this.whenLoaded((emulator) => {
      if (fromStart) emulator.clear();
      if (fromStart) this.options.onStart?.();
      this.transmit({ type: "resize", ...emulator.size });
    });
  }

  private lose(reason: string): void {
    if (!this.running) return;
    this.setState("lost");
    this.say(`${reason} Reconnecting…`);
  }

  /** The server has no process for this terminal. */
  private giveUp(): void {
    this.stranded = this.emulator !== undefined && this.options.mode !== "run";
    this.name.forget();
    this.setState("idle");
    if (this.wanted) this.start();
    else if (this.emulator) {
      const again =
        this.options.mode === "run" ? "Run it again." : "Press Enter to start it again.";
      this.say(`The connection to the server was lost, and what ran here has ended. ${again}`);
    }
  }

  private refuse(reason: string): void {
    this.refusal = reason;
    if (this.state === "starting") {
      this.fail(reason);
      return;
    }
    this.panel.addNote(reason);
    // The refused message may have been the one that lets more output come.
    const again = () => this.running && this.transmit({ type: "shown", end: this.acknowledged });
    if (this.acknowledged > 0) window.setTimeout(again, RETRY_MS);
  }

  private fail(reason: string): void {
    this.setState("idle");
    this.say(reason);
  }

  private finish(tell: () => void): void {
    this.name.forget();
    this.afterOutput(() => {
      this.setState("idle");
      this.emulator?.settle();
      this.emulator?.write("\x1b[?25l");
      tell();
    });
  }

  private say(text: string): void {
    this.panel.note(h("p", {}, text));
  }

  private setState(state: Terminal["state"]): void {
    const was = this.running;
    this.state = state;
    if (this.running === was) return;
    this.options.onRunning?.(this.running);
    this.panel.setRunning(this.running);
  }
}
