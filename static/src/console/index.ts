// Wires the console pane, and the Run button, to a workbench.
import { byId, enableButton } from "../dom.ts";
import { enableTabs } from "../tabs.ts";
import type { Workbench } from "../workspace/workbench.ts";
import { Repl } from "./repl.ts";
import { Runner } from "./run.ts";

export function openConsole(bench: Workbench): void {
  const { language, exercise, course, runnable } = bench.options;
  const replLanguage = language === "python" || language === "javascript" ? language : undefined;
  const repl = replLanguage && new Repl(`/ws/repl?language=${replLanguage}`, replLanguage);
  enableTabs(byId("console-tabs"), (tab) => {
    if (tab.id === "repl-tab") repl?.connect();
  });
  const runner = new Runner(`/ws/execute${course ? `?course=${course}` : ""}`, () => ({
    language,
    exercise,
    files: bench.files(),
  }));
  if (runnable) enableButton("run", () => runner.toggle());
}
