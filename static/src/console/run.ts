// Run and Stop: the student's program on a terminal.
import { byId, h } from "../dom.ts";
import type { Diagnostic } from "../editor/marks.ts";
import { formatBytes, formatSeconds } from "../format.ts";
import { prose } from "../live/prose.ts";
import { selectTab } from "../tabs.ts";
import { listeners } from "./hooks.ts";
import type { Ending } from "./messages.ts";
import { Terminal, type TerminalOptions } from "./terminal.ts";

/** How many of an error's places get a button. */
const MAX_PLACES = 3;

export interface RunOptions
  extends Pick<
    TerminalOptions,
    "project" | "course" | "resumes" | "program" | "links" | "onFiles"
  > {
  /** Hears of the places of a run's errors, and of none when a run begins. */
  onDiagnostics?(list: readonly Diagnostic[]): void;
  /** The note on how the run ended has been written. */
  onEnded?(): void;
}

function summary({ exit_code, message, cpu_time, memory_used }: Ending): string {
  if (message) return message;
  if (exit_code) return `The program ended with exit code ${exit_code}.`;
  return `Finished, using ${formatSeconds(cpu_time)} of CPU time and ${formatBytes(memory_used)}.`;
}

export class Runner {
  readonly terminal: Terminal;
  private readonly button = byId("run");
  private label = "Run";
  /** Where the keyboard goes back to when the program ends. */
  private origin: Element | null = null;

  constructor(private readonly options: RunOptions) {
    this.terminal = new Terminal(byId("output-panel"), {
      ...options,
      mode: "run",
      subject: "Program",
      invitation: "Press Run to see what your program prints.",
      onStart() {
        options.onDiagnostics?.([]);
        for (const handler of listeners.starts) handler();
      },
      onRunning: (running) => this.show(running),
      onEnd: (ending) => this.explain(ending),
    });
    const { panel } = this.terminal;
    panel.addButton("Interrupt", "Ctrl+C", "if-running", () => panel.type("\x03"));
    const title = "Tell the program that no more input will come (Ctrl+D)";
    panel.addButton("End input", title, "if-running", () => panel.type("\x04"));
  }

  /** Runs the program, or stops the one that is running. */
  toggle(): void {
    if (this.terminal.running) {
      this.terminal.stop();
      return;
    }
    this.origin = document.activeElement;
    selectTab(byId("output-tab"));
    this.terminal.start();
    byId("output-panel").scrollIntoView({ block: "nearest" });
    this.terminal.panel.focus();
  }

  /** Clears the console for another use. `label` is what the button says while nothing runs. */
  reset(label: string, invitation: string): void {
    this.label = label;
    this.terminal.panel.invite(invitation);
    this.show(this.terminal.running);
  }

  private show(running: boolean): void {
    this.button.textContent = running ? "Stop" : this.label;
    this.button.classList.toggle("running", running);
    byId("run-state").hidden = !running;
    if (running || !this.terminal.panel.focused) return;
    // A hidden origin takes no focus, and the button that has it is about to go.
    this.terminal.panel.focus();
    if (this.origin instanceof HTMLElement) this.origin.focus({ preventScroll: true });
  }

  private explain(ending: Ending | undefined): void {
    const { links, onDiagnostics, onEnded } = this.options;
    const diagnostics = ending?.diagnostics ?? [];
    const places = new Map(
      diagnostics.map((place) => [`${place.file}, line ${place.line}`, place]),
    );
    const buttons = [...(links ? places : [])].slice(0, MAX_PLACES).map(([label, place]) => {
      const button = h("button", { type: "button", class: "terminal-place" }, `Go to ${label}`);
      button.onclick = () => links?.open(place);
      return button;
    });
    this.terminal.panel.note(
      h("p", {}, ending ? summary(ending) : "Stopped.", ...buttons.flatMap((b) => [" ", b])),
      ending?.cause && h("p", { class: "terminal-cause" }, ...prose(ending.cause)),
    );
    onDiagnostics?.(diagnostics);
    onEnded?.();
  }
}
