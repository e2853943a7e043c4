// The REPL and the shell: terminals that start when their tab is chosen.
import { byId, h } from "../dom.ts";
import { Terminal, type TerminalOptions } from "./terminal.ts";

export type PromptOptions = Omit<TerminalOptions, "mode" | "subject" | "invitation" | "onEnd">;

export function openPrompt(mode: "repl" | "shell", options: PromptOptions): Terminal {
  const [subject, noun] = mode === "repl" ? ["REPL", "REPL"] : ["Shell", "shell"];
  const terminal: Terminal = new Terminal(byId(`${mode}-panel`), {
    ...options,
    mode,
    subject,
    invitation: `Starting the ${noun}…`,
    onEnd(ending) {
      const again = `The ${noun} has ended. Press Enter to start it again.`;
      terminal.panel.note(h("p", {}, ending?.message ? `${ending.message} ${again}` : again));
    },
  });
  const { panel } = terminal;
  panel.addButton("Previous", "Recall an earlier line", "if-running if-touch", () =>
    panel.type("\x10"),
  );
  panel.addButton("Interrupt", "Ctrl+C", "if-running", () => panel.type("\x03"));
  if (mode === "repl") {
    const heading = "The REPL was reset: its variables are gone.";
    panel.addButton("Reset", "Forget all variables", "", () => terminal.start({}, heading));
  } else {
    panel.addButton("Restart", "End the shell and start another", "", () => terminal.start());
  }
  return terminal;
}
