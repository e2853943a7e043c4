// Wires the console pane, and the Run button, to a workbench.
import { byId, enableButton } from "../dom.ts";
import { isNotebook } from "../notebook/file.ts";
import { enableTabs } from "../tabs.ts";
import type { SourceFile, Workbench } from "../workspace/workbench.ts";
import { leftOut } from "./entry.ts";
import type { Changes } from "./messages.ts";
import type { Place } from "./places.ts";
import { openPrompt } from "./prompt.ts";
import { Runner } from "./run.ts";
import type { Terminal } from "./terminal.ts";
import { WrittenFiles } from "./written.ts";

function same(a: readonly SourceFile[], b: readonly SourceFile[]): boolean {
  const matches = ({ name, content }: SourceFile, i: number) =>
    name === b[i]?.name && content === b[i]?.content;
  return a.length === b.length && a.every(matches);
}

export function openConsole(bench: Workbench): void {
  const { language, exercise, course, runnable, main, storageKey: project } = bench.options;
  const written = new WrittenFiles(bench, project, byId("made-files"));
  /** The files that the sandbox was last given. */
  let given: SourceFile[] = [];
  const program = () => {
    given = bench.files();
    return { language, exercise, files: given, pictures: true };
  };
  const giveFiles = (through: Terminal, restore: string[] = []) => {
    const before = given;
    const message = { type: "files", ...program(), restore };
    if (restore.length > 0 || !same(before, given)) through.send(message);
  };
  let troubles: string[] = [];
  const takeFiles = (through: Terminal, changes: Changes) => {
    troubles = written.take(changes);
    for (const trouble of troubles) through.panel.addNote(trouble);
    if (changes.edits.length > 0) giveFiles(through);
  };
  const links = {
    files: () => bench.draft.names(),
    open: ({ file, line, column }: Place) => bench.reveal(file, line, column),
  };
  const shared = { project, course, resumes: true, program, links };

  const runner: Runner = new Runner({
    ...shared,
    onFiles: (changes) => takeFiles(runner.terminal, changes),
    onDiagnostics: (list) => bench.setDiagnostics(list),
    onEnded() {
      const { panel } = runner.terminal;
      for (const trouble of troubles.splice(0)) panel.addNote(trouble);
      const shown = bench.tabs.current;
      if (leftOut(shown, main, given)) {
        panel.addNote(`Run starts ${main}, which does not use ${shown}.`);
      }
    },
  });
  if (runnable) enableButton("run", () => runner.toggle());

  const prompts = new Map<string, Terminal>();
  for (const mode of ["repl", "shell"] as const) {
    const tab = document.getElementById(`${mode}-tab`);
    if (!tab) continue;
    const terminal: Terminal = openPrompt(mode, {
      ...shared,
      onInput: () => giveFiles(terminal, written.refused.splice(0)),
      onFiles: (changes) => takeFiles(terminal, changes),
    });
    prompts.set(tab.id, terminal);
  }
  const repl = isNotebook(main) ? undefined : prompts.get("repl-tab");
  repl?.panel.addButton(`Load ${main}`, `Start afresh, and run ${main} first`, "", () =>
    repl.start({ load: main }, `Loading ${main}`),
  );
  const tabs = byId("console-tabs");
  enableTabs(tabs, (tab) => prompts.get(tab.id)?.open());
  // Arrow keys go on moving between the tabs, but a click or Enter is a wish to type.
  tabs.addEventListener("click", (event) =>
    prompts.get((event.target as Element).id)?.panel.focus(),
  );
}
