// Run and Stop: the student's program on a terminal.
import { explain, sentence } from "../api.ts";
import { announce, byId } from "../dom.ts";
import { formatBytes, formatSeconds } from "../format.ts";
import { selectTab } from "../tabs.ts";
import { Socket } from "./socket.ts";
import { ConsoleView } from "./view.ts";

interface Completion {
  exit_code?: number;
  message?: string;
  cpu_time?: number;
  memory_used?: number;
}

type Message =
  | { type: "output"; content: string }
  | ({ type: "complete" } & Completion)
  | { type: "cancelled" }
  | { type: "error"; message: string };

function ending({ exit_code, message, cpu_time = 0, memory_used = 0 }: Completion): string {
  if (message) return message;
  if (exit_code) return `The program ended with exit code ${exit_code}.`;
  return `Finished, using ${formatSeconds(cpu_time)} of CPU time and ${formatBytes(memory_used)}.`;
}

export class Runner {
  private readonly view = new ConsoleView(byId("output"));
  private readonly button = byId("run");
  private readonly input = byId<HTMLInputElement>("input");
  private readonly endInput = byId<HTMLButtonElement>("end-input");
  private readonly socket: Socket<Message>;
  private running = false;
  private label = "Run";
  /** Where the keyboard goes back to when the program stops taking input. */
  private origin: Element | null = null;

  /** program gives the fields of the "execute" message. */
  constructor(
    url: string,
    private readonly program: () => object,
  ) {
    this.socket = new Socket(url, {
      onMessage: (message) => this.receive(message),
      onLost: (reason) => this.running && this.finish(`${reason} Run the program again.`),
    });
    this.socket.warm();
    this.view.writeLine("Press Run to see what your program prints.", "note");
    byId("input-form").onsubmit = (event) => {
      event.preventDefault();
      this.type("\n");
    };
    this.input.onpaste = (event) => {
      // The field would join the lines of a pasted example into one.
      const pasted = event.clipboardData?.getData("text").replaceAll("\r\n", "\n") ?? "";
      if (!pasted.includes("\n")) return;
      event.preventDefault();
      const end = pasted.lastIndexOf("\n") + 1;
      this.type(pasted.slice(0, end));
      this.input.value = pasted.slice(end);
    };
    this.endInput.onclick = () => this.closeInput();
    this.input.onkeydown = (event) => {
      if (!event.ctrlKey) return;
      if (event.key === "d") this.closeInput();
      else if (event.key === "c" && this.input.value === "") this.toggle();
      else return;
      event.preventDefault();
    };
  }

  /** Runs the program, or stops the one that is running. */
  toggle(): void {
    if (this.running) {
      this.send({ type: "cancel" });
      return;
    }
    this.origin = document.activeElement;
    this.view.clear();
    selectTab(byId("output-tab"));
    this.setRunning(true);
    byId("input-form").scrollIntoView({ block: "nearest" });
    // On a touch screen, focus would cover the output with a keyboard.
    if (!matchMedia("(pointer: coarse)").matches) this.input.focus();
    this.send({ type: "execute", ...this.program() });
  }

  stop(): void {
    if (this.running) this.toggle();
  }

  /** Clears the console for another use. `label` is what the button says while nothing runs. */
  reset(label: string, note: string): void {
    this.label = label;
    this.view.clear();
    this.view.writeLine(note, "note");
    this.setRunning(this.running);
  }

  private type(end: string): void {
    const content = this.input.value + end;
    this.input.value = "";
    if (content) this.send({ type: "input", content });
  }

  private closeInput(): void {
    this.type("");
    this.send({ type: "eof" });
    this.allowInput(false);
  }

  private send(message: object): void {
    this.socket.send(message).catch((error) => this.running && this.finish(explain(error)));
  }

  private receive(message: Message): void {
    if (message.type === "output") this.view.write(message.content);
    else if (!this.running) return;
    else if (message.type === "complete") this.finish(ending(message));
    else if (message.type === "cancelled") this.finish("Stopped.");
    else if (message.type === "error") this.finish(sentence(message.message));
  }

  private finish(note: string): void {
    this.view.writeLine(note, "note");
    announce(note);
    this.setRunning(false);
  }

  private setRunning(running: boolean): void {
    this.running = running;
    this.button.textContent = running ? "Stop" : this.label;
    this.button.classList.toggle("running", running);
    byId("run-state").hidden = !running;
    this.allowInput(running);
  }

  private allowInput(allowed: boolean): void {
    const focused = byId("input-form").contains(document.activeElement);
    this.input.disabled = !allowed;
    this.endInput.disabled = !allowed;
    this.input.value = "";
    this.input.placeholder = allowed
      ? "Type input, then press Enter"
      : "Input for a running program";
    if (focused && !allowed && this.origin instanceof HTMLElement) {
      this.origin.focus({ preventScroll: true });
    }
  }
}
