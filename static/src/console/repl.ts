// The REPL: entries, their history, and input for an entry that is running.
import { explain, sentence } from "../api.ts";
import { byId } from "../dom.ts";
import { continuation, type ReplLanguage } from "./entry.ts";
import { EntryHistory } from "./history.ts";
import { Socket } from "./socket.ts";
import { ConsoleView } from "./view.ts";

type Message =
  | { type: "ready" | "result" | "reset_complete" }
  | { type: "output"; stream: "stdout" | "stderr"; content: string }
  | { type: "error"; message: string };

const prompts: Record<ReplLanguage, string> = { python: ">>>", javascript: ">" };

export class Repl {
  private readonly view = new ConsoleView(byId("repl-output"));
  private readonly entry = byId<HTMLTextAreaElement>("repl-entry");
  private readonly history = new EntryHistory();
  private readonly socket: Socket<Message>;
  private busy = false;
  private hasVariables = false;

  constructor(
    url: string,
    private readonly language: ReplLanguage,
  ) {
    this.socket = new Socket(url, {
      onMessage: (message) => this.receive(message),
      onLost: (reason) => {
        if (this.hasVariables) this.note(`${reason} The REPL starts again without its variables.`);
        this.hasVariables = false;
      },
    });
    this.note(
      "Try out code here. Variables are kept. Shift+Enter adds a line, ↑ recalls an entry.",
    );
    this.entry.onkeydown = (event) => this.press(event) && event.preventDefault();
    this.entry.oninput = () => this.fit();
    byId("repl-interrupt").onclick = () => this.interrupt();
    byId("repl-reset").onclick = () => this.send({ type: "reset" });
  }

  /** Connects ahead of the first entry. */
  connect(): void {
    this.socket.warm();
  }

  /** Reports whether it dealt with the key. */
  private press(event: KeyboardEvent): true | undefined {
    const { value, selectionStart, selectionEnd } = this.entry;
    if (event.isComposing || event.shiftKey) return undefined;
    if (event.key === "Enter") {
      event.stopPropagation();
      this.enter(event.ctrlKey || event.metaKey);
    } else if (event.key === "c" && event.ctrlKey && this.busy && selectionStart === selectionEnd) {
      this.interrupt();
    } else if (event.key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) {
      this.setEntry(this.history.step(-1, value));
    } else if (event.key === "ArrowDown" && !value.slice(selectionEnd).includes("\n")) {
      this.setEntry(this.history.step(1, value));
    } else {
      return undefined;
    }
    return true;
  }

  private enter(force: boolean): void {
    const text = this.entry.value;
    const indent = force || this.busy ? undefined : continuation(text, this.language);
    this.setEntry(indent === undefined ? "" : `${text}\n${indent}`);
    if (this.busy) {
      // The REPL has no terminal to echo what is typed.
      this.view.write(`${text}\n`);
      this.send({ type: "input", content: `${text}\n` });
    } else if (indent === undefined && text.trim() !== "") {
      this.execute(text.trimEnd());
    }
  }

  private execute(code: string): void {
    this.history.add(code);
    this.view.writeLine(`${prompts[this.language]} ${code.replaceAll("\n", "\n... ")}`, "entry");
    this.hasVariables = true;
    this.setBusy(true);
    this.send({ type: "execute", code, stream: true });
  }

  private interrupt(): void {
    if (this.busy) this.send({ type: "interrupt" });
    this.entry.focus();
  }

  private send(message: object): void {
    this.socket.send(message).catch((error) => this.note(explain(error)));
  }

  private receive(message: Message): void {
    if (message.type === "output") this.view.write(message.content, message.stream);
    else if (message.type === "result") this.setBusy(false);
    else if (message.type === "error") this.note(sentence(message.message));
    else if (message.type === "reset_complete") {
      this.hasVariables = false;
      this.view.clear();
      this.note("The REPL was reset: its variables are gone.");
    }
  }

  private note(text: string): void {
    this.view.writeLine(text, "note");
    this.setBusy(false);
  }

  private setBusy(busy: boolean): void {
    this.busy = busy;
    byId("repl-prompt").textContent = busy ? "…" : prompts[this.language];
    byId<HTMLButtonElement>("repl-interrupt").disabled = !busy;
    this.entry.placeholder = busy
      ? "Running. What you type is its input"
      : "Type code, then press Enter";
  }

  private setEntry(text: string): void {
    this.entry.value = text;
    this.fit();
    this.entry.scrollTop = this.entry.scrollHeight;
  }

  private fit(): void {
    this.entry.rows = this.entry.value.split("\n").length;
  }
}
