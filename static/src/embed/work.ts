// The editor, the buttons and the results of an embedded exercise or snippet.
import { call, explain } from "../api.ts";
import { Program } from "../author/program.ts";
import type { SourceFile } from "../author/types.ts";
import { announce, byId, type Child, fill, h, notice } from "../dom.ts";
import { Gallery } from "../pictures/gallery.ts";
import { type Picture, splitOutput } from "../pictures/message.ts";
import { finishProse } from "../prose/index.ts";
import { headline, renderResult } from "../result/result.ts";
import type { Result } from "../result/types.ts";
import { tell } from "./host.ts";
import { keep, kept } from "./shelf.ts";

/** Longer than the server's wait for a turn and the turn together. */
const TIMEOUT_MS = 120_000;

interface Run {
  stdout: string;
  stderr: string;
  success: boolean;
  exit_code: number;
}

function renderRun({ stdout, stderr, success, exit_code }: Run): HTMLElement {
  const note = success
    ? !stdout && !stderr && "The program printed nothing."
    : `The program ended with exit code ${exit_code}.`;
  const ended = (text: string) => text.replace(/[^\n]$/, "$&\n");
  return h(
    "pre",
    { class: "screen", tabindex: "0", role: "group", "aria-label": "Output" },
    ended(stdout),
    h("span", { class: "stderr" }, ended(stderr)),
    note && h("span", { class: "note" }, note),
  );
}

/** A drawing plays until `signal` says that the results are replaced. */
function renderPictures(pictures: Picture[], signal: AbortSignal): HTMLElement {
  const gallery = new Gallery(true);
  for (const picture of pictures) gallery.add(picture);
  signal.addEventListener("abort", () => gallery.stop());
  return gallery.element;
}

export function startWork(root: HTMLElement): void {
  const { token, language, snippet } = root.dataset;
  const given = new URLSearchParams(location.hash.slice(1));
  const starter: SourceFile[] = JSON.parse(root.dataset.files ?? "[]");
  if (snippet !== undefined && starter[0]) starter[0].content = given.get("code") ?? "";
  const stdin = byId<HTMLTextAreaElement>("stdin");
  stdin.value = given.get("stdin") ?? "";
  byId<HTMLDetailsElement>("input").open = stdin.value !== "";

  let files = kept(given.get("files")) ?? structuredClone(starter);
  // Browsers may refuse a frame its confirm(), so after a reset the button offers the way back.
  let discarded: SourceFile[] | undefined;
  const changed = (back?: SourceFile[]) => {
    discarded = back;
    byId("reset").textContent = back ? "Bring my code back" : "Start again";
    keep(files);
  };
  const editing = { editable: true, fixedFiles: true, changed };
  const locks = { read_only: JSON.parse(root.dataset.readOnly ?? "null") ?? [] };
  const edit = () => new Program(byId("program"), files, editing, root.nonce ?? "", locks);
  let program = edit();
  let task = new AbortController();

  async function ask<Answer>(action: string, show: (answer: Answer) => Child[]): Promise<void> {
    task.abort();
    task = new AbortController();
    const { signal } = task;
    const body = { files, language, stdin: stdin.value };
    fill(byId("results"), h("p", { class: "working" }, "Running…"));
    try {
      const url = `/api/embed/${token}/${action}`;
      const answer = await call<Answer>(url, { body, signal, timeoutMs: TIMEOUT_MS });
      fill(byId("results"), ...show(answer));
    } catch (error) {
      if (signal.aborted) return;
      fill(byId("results"), notice("bad", explain(error)));
      announce(explain(error));
    }
  }

  const run = () =>
    ask<Run>("run", (ran) => {
      const { stderr, success, exit_code } = ran;
      const { text: stdout, pictures } = splitOutput(ran.stdout);
      tell("run", { embed: token, stdout, stderr, success, exit_code });
      announce(success ? "The program has ended." : "The program failed.");
      const drew = pictures.length > 0;
      return [
        (!drew || !success || stdout + stderr !== "") && renderRun({ ...ran, stdout }),
        drew && renderPictures(pictures, task.signal),
      ];
    });
  const check = () =>
    ask<Result>("check", (result) => {
      const { score, passed_tests, total_tests } = result;
      const tests = result.tests.map(({ name, verdict }) => ({ name, verdict }));
      const passed = passed_tests === total_tests && !result.rule_penalty;
      tell("result", { embed: token, score, passed, passed_tests, total_tests, tests });
      announce(headline(result, "visit"));
      return renderResult(result, "visit");
    });

  byId("run").onclick = run;
  document.getElementById("check")?.addEventListener("click", check);
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void run();
  });
  byId("reset").onclick = () => {
    const before = files;
    files = discarded ?? structuredClone(starter);
    changed(discarded || JSON.stringify(before) === JSON.stringify(starter) ? undefined : before);
    program.destroy();
    program = edit();
  };
  void finishProse(root);
}
