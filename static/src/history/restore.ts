// Goes back to earlier files by ordinary edits, and offers to undo that.
import { announce, byId, h, notice } from "../dom.ts";
import type { File } from "../draft/edit.ts";
import type { Workbench } from "../workspace/workbench.ts";
import { type Change, changesOf } from "./changes.ts";

let report: HTMLElement | undefined;

/** What it takes to turn the files on screen into others. */
export function changesTo(bench: Workbench, files: readonly File[]): Change[] {
  return changesOf(bench.files(), files, (name) => bench.isReadOnly(name));
}

/** Returns why some files could not be changed. */
function apply(bench: Workbench, files: readonly File[]): string[] {
  if (bench.draft.readOnly) return ["The editor is paused, so nothing was changed."];
  const changes = changesTo(bench, files);
  // Removals come first: they make room, and free names that would clash.
  for (const { name, past } of changes) if (past === undefined) bench.draft.remove(name);
  return changes.flatMap(({ name, past }) =>
    past === undefined ? [] : (bench.putFile(name, past) ?? []),
  );
}

function tell(bench: Workbench, text: string, refusals: string[], ...buttons: HTMLElement[]): void {
  const dismiss = h("button", { class: "button small quiet" }, "Dismiss");
  const words = [text, ...new Set(refusals)].join(" ");
  const row = h("div", { class: "row" }, h("p", {}, words), ...buttons, dismiss);
  report?.remove();
  report = notice(refusals.length > 0 ? "warn" : "info", row);
  dismiss.onclick = () => {
    report?.remove();
    bench.tabs.focus();
  };
  byId("save-trouble").after(report);
  (buttons[0] ?? dismiss).focus();
  announce(words);
}

/** `review` takes the place of Undo once that would throw away newer typing unseen. */
export function restore(
  bench: Workbench,
  files: readonly File[],
  what: string,
  review: (before: File[]) => void,
): void {
  const before = bench.files();
  const refusals = apply(bench, files);
  const after = bench.files();
  const undo = h("button", { class: "button small" }, "Undo");
  undo.onclick = () => {
    if (bench.draft.readOnly || changesTo(bench, after).length > 0) review(before);
    else tell(bench, "Your code is as it was before you went back.", apply(bench, before));
  };
  tell(bench, `You went back to ${what}. What you had is kept in History.`, refusals, undo);
}
