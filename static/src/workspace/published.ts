// Follows the published version of the exercise: renews the task and says so. It never touches the draft.
import { announce, byId, fill, h, notice } from "../dom.ts";
import { localiseTimes } from "../format.ts";
import { finishProse } from "../prose/index.ts";
import { REPUBLISHED } from "./given.ts";

const ASK_EVERY_MS = 4000;
const TIMEOUT_MS = 30_000;

interface News {
  version: number;
  /** The newest version that the student knows of, or 0 on a first visit. */
  seen: number;
}

/** Not call(), since saving is what tells the student of a lost connection or sign-in. */
async function get(url: string): Promise<Response> {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), TIMEOUT_MS);
  const response = await fetch(url, { signal: limit.signal, redirect: "error" });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response;
}

/** Starts following for the workspace whose main element is root. */
export function followPublished(root: HTMLElement): void {
  const { exercise = "", course, language, main } = root.dataset;
  const url = `/api/library/${encodeURIComponent(exercise)}/news?course=${course}`;
  const banner = h("div", { class: "news", hidden: "" });
  let shown = Number(root.dataset.version);
  let told = 0;
  let needsReload = false;

  const see = (seen: number) =>
    fetch(url, { method: "POST", body: JSON.stringify({ seen }) }).catch(() => undefined);

  async function renewTask(): Promise<void> {
    const html = await (await get(location.href)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html");
    const now = fresh.getElementById("main")?.dataset;
    const task = fresh.getElementById("task-panel");
    if (!now || !task) throw new Error("the answer is not the workspace");
    await finishProse(task);
    localiseTimes(task);
    fill(byId("task-panel"), ...task.childNodes);
    root.querySelector("h1")?.replaceChildren(fresh.querySelector("h1")?.textContent ?? "");
    document.title = fresh.title;
    shown = Number(now.version);
    root.dispatchEvent(new Event(REPUBLISHED));
    needsReload = now.language !== language || now.main !== main;
  }

  function tell(): void {
    told = shown;
    const title = "Your instructor has updated this exercise.";
    const advice = needsReload
      ? "Its language or first file has changed: reload the page. Your code is kept."
      : "Read the task again: it or its tests have changed. Your code is as you left it.";
    const dismiss = h("button", { class: "button small" }, "Got it");
    dismiss.onclick = () => {
      banner.hidden = true;
      byId("task-tab").click();
      void see(told);
    };
    fill(banner, notice("info", h("p", {}, h("strong", {}, title), ` ${advice}`), dismiss));
    banner.hidden = false;
    announce(`${title} ${advice}`);
  }

  async function ask(): Promise<void> {
    const news: News = await (await get(url)).json();
    const known = news.seen || shown;
    if (news.seen === 0) await see(shown);
    const renewed = news.version > shown;
    if (renewed) await renewTask();
    if (renewed || shown > Math.max(known, told)) tell();
  }

  async function keepAsking(): Promise<void> {
    // Whatever fails is tried again on the next round.
    if (!document.hidden) await ask().catch(() => undefined);
    setTimeout(keepAsking, ASK_EVERY_MS);
  }

  root.querySelector(".panes")?.before(banner);
  void finishProse(byId("task-panel"));
  void keepAsking();
}
