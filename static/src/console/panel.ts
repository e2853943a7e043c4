// What a terminal looks like: its screen, and under that a bar with notes, keys and, for touch
// screens, a field to type into.
import { type Child, fill, h } from "../dom.ts";
import type { Emulator, EmulatorOptions } from "./emulator.ts";
import { transcribe } from "./transcript.ts";

const TRANSCRIBE_EVERY_MS = 100;

export interface PanelOptions extends Pick<EmulatorOptions, "onInput" | "onResize" | "links"> {
  /** What runs here, as in "Program". */
  subject: string;
  /** What the screen says until something has run. */
  invitation: string;
}

/** What a key would type, for the moment in which the emulator is still loading. */
function typed({ key, ctrlKey, metaKey }: KeyboardEvent): string | undefined {
  if (ctrlKey || metaKey) return { c: "\x03", d: "\x04" }[key];
  return key.length === 1 ? key : { Enter: "\r", Backspace: "\x7f" }[key];
}

export class Panel {
  private readonly screen = h("div", { class: "terminal-screen", tabindex: "-1" });
  private readonly invitation = h("p", { class: "terminal-invitation" });
  private readonly transcript = h("div", { class: "unseen" });
  private readonly notes = h("div", { class: "terminal-note" });
  private readonly field: HTMLInputElement;
  private readonly buttons = h("div", { class: "terminal-keys" });
  private loading: Promise<Emulator> | undefined;
  private emulator: Emulator | undefined;
  private running = false;
  private timer = 0;

  constructor(
    private readonly element: HTMLElement,
    private readonly options: PanelOptions,
  ) {
    const { subject } = options;
    this.field = h("input", {
      "aria-label": `Line of ${subject} input`,
      placeholder: "Type a line",
      autocomplete: "off",
      autocorrect: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "send",
    });
    // On-screen keyboards correct and compose words, which only a real field follows.
    const form = h("form", { class: "terminal-line" }, this.field);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.type("\r");
    };
    this.screen.onkeydown = (event) => {
      const data = event.target === this.screen && typed(event);
      if (!data) return;
      event.preventDefault();
      options.onInput(data);
    };
    this.screen.onfocus = () => this.emulator?.focus();
    const log = h("div", { role: "log", "aria-label": `${subject} output` });
    log.append(this.transcript, this.notes);
    const help = h(
      "p",
      { id: `${element.id}-keys`, class: "terminal-help" },
      h("kbd", {}, "Shift"),
      " + ",
      h("kbd", {}, "Tab"),
      " leaves the terminal.",
    );
    this.invite(options.invitation);
    element.classList.add("terminal-panel");
    fill(element, this.screen, h("div", { class: "terminal-bar" }, log, help, form, this.buttons));
  }

  /** Adds a button to the bar. One that is for "running" is shown only then, and for "touch" only there. */
  addButton(label: string, title: string, when: string, action: () => void): HTMLButtonElement {
    const button = h(
      "button",
      { type: "button", class: `button small quiet ${when}`, title },
      label,
    );
    button.onclick = () => {
      action();
      this.focus();
    };
    this.buttons.append(button);
    return button;
  }

  /** Types a key, after whatever stands in the field. */
  type(key: string): void {
    const line = this.field.value;
    this.field.value = "";
    if (line) this.options.onInput(line);
    // The first only hands over the unfinished line.
    this.options.onInput(line && key === "\x04" ? key + key : key);
  }

  /** Empties the screen but for a sentence, which goes when something runs. */
  invite(text: string): void {
    this.invitation.textContent = text;
    this.screen.prepend(this.invitation);
    this.emulator?.clear();
    this.note();
  }

  load(): Promise<Emulator> {
    this.loading ??= import("./emulator.ts").then(
      ({ Emulator }) => {
        this.emulator = new Emulator(this.screen, {
          ...this.options,
          label: `${this.options.subject} input`,
          describedBy: `${this.element.id}-keys`,
          running: () => this.running,
          onChange: () => {
            this.timer ||= window.setTimeout(() => this.transcribe(), TRANSCRIBE_EVERY_MS);
          },
        });
        if (document.activeElement === this.screen) this.emulator.focus();
        return this.emulator;
      },
      () => {
        this.loading = undefined;
        throw new Error("The server cannot be reached. If it is back, reload the page.");
      },
    );
    return this.loading;
  }

  /** On a touch screen this does nothing, since a keyboard would cover the output. */
  focus(): void {
    if (matchMedia("(pointer: coarse)").matches) return;
    this.emulator?.fit();
    this.screen.focus({ preventScroll: true });
  }

  get focused(): boolean {
    return this.element.contains(document.activeElement);
  }

  setRunning(running: boolean): void {
    this.running = running;
    this.element.classList.toggle("running", running);
    if (running) this.invitation.remove();
  }

  /** Forgets the text that screen readers have, which the screen is about to lose. */
  forget(): void {
    this.transcript.replaceChildren();
  }

  /** Replaces the note, which screen readers hear after the output before it. */
  note(...children: Child[]): void {
    if (children.length > 0) this.transcribe();
    fill(this.notes, ...children);
  }

  addNote(text: string): void {
    if (!this.notes.textContent?.includes(text)) this.notes.append(h("p", {}, text));
  }

  private transcribe(): void {
    window.clearTimeout(this.timer);
    this.timer = 0;
    transcribe(this.transcript, this.emulator?.lines() ?? []);
  }
}
