// A saved version of an exercise as a student would get it. Nothing is kept.
import { call, explain } from "../api.ts";
import { LONG_CALL_MS } from "../author/keeper.ts";
import { Program } from "../author/program.ts";
import type { SourceFile } from "../author/types.ts";
import { announce, byId, fill, h, notice } from "../dom.ts";
import { notebookCells } from "../notebook/index.ts";
import { finishProse } from "../prose/index.ts";
import { headline, type Occasion, renderResult } from "../result/result.ts";
import type { Result } from "../result/types.ts";
import { enableTabs, selectTab } from "../tabs.ts";

const root = byId("rehearsal");
const { exercise = "", course, version, starter = "[]" } = root.dataset;
const url = `/api/library/${encodeURIComponent(exercise)}/rehearsal?course=${course}`;
const files: SourceFile[] = JSON.parse(starter);
let task = new AbortController();

async function grade(occasion: Occasion): Promise<void> {
  task.abort();
  task = new AbortController();
  const { signal } = task;
  const body = { files, version: Number(version), hidden: occasion === "submission" };
  selectTab(byId("results-tab"));
  fill(byId("results"), h("p", { class: "working" }, "Running the tests…"));
  try {
    const result = await call<Result>(url, { body, signal, timeoutMs: LONG_CALL_MS });
    fill(byId("results"), ...renderResult(result, occasion));
    announce(headline(result, occasion));
  } catch (error) {
    if (!signal.aborted) fill(byId("results"), notice("bad", explain(error)));
  }
}

enableTabs(byId("task-tabs"));
const editing = { editable: true, extend: notebookCells, changed() {} };
new Program(byId("program"), files, editing, root.nonce ?? "");
byId("try").onclick = () => void grade("try");
byId("submit").onclick = () => void grade("submission");
void finishProse(byId("task-panel"));
