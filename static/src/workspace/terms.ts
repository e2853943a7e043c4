// The line that says on what terms a submission is taken. The server words it and
// says how long it holds, so a wrong clock on this computer changes nothing.
import { byId } from "../dom.ts";
import { selectTab } from "../tabs.ts";

const RETRY_MS = 60_000;

export class Terms {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private asked = 0;

  /** onRelease hears when scores that were kept back are shown. */
  constructor(
    private readonly url: string,
    private readonly onRelease: () => void,
  ) {
    this.adopt();
    document.addEventListener("visibilitychange", () => void this.refresh());
    if (new URLSearchParams(location.search).get("show") === "solution") showSolution();
  }

  /** Fetches the line anew, unless the exercise is for practice or nobody is looking. */
  async refresh(): Promise<void> {
    if (byId("terms").hidden || document.hidden) return;
    const turn = ++this.asked;
    this.schedule(RETRY_MS);
    const fresh = await fetchLine(this.url);
    if (!fresh || turn !== this.asked) return;
    const stale = byId("terms");
    // Replacing an unchanged line would take the focus from its link.
    if (fresh.innerHTML !== stale.innerHTML) stale.replaceChildren(...fresh.childNodes);
    const released = "scoresShown" in fresh.dataset && !("scoresShown" in stale.dataset);
    for (const name of Object.keys(stale.dataset)) delete stale.dataset[name];
    Object.assign(stale.dataset, fresh.dataset);
    stale.hidden = fresh.hidden;
    this.adopt();
    if (released) this.onRelease();
  }

  /** Calls submit, after asking the student if this submission cannot be made good. */
  confirm(submit: () => void): void {
    const { warning } = byId("terms").dataset;
    if (!warning) {
      submit();
      return;
    }
    const dialog = byId<HTMLDialogElement>("submit-dialog");
    byId("submit-warning").textContent = warning;
    dialog.returnValue = "";
    dialog.onclose = () => dialog.returnValue === "yes" && submit();
    dialog.showModal();
  }

  private adopt(): void {
    const { dataset } = byId("terms");
    // The button stays usable: the server has the last word, and says why it refuses.
    byId("submit").classList.toggle("primary", !("refused" in dataset));
    const link = document.getElementById("show-solution");
    if (link) link.onclick = () => !showSolution();
    this.schedule(Number(dataset.freshFor));
  }

  private schedule(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), ms);
  }
}

/** Reports false if the page was loaded before the solution was released. */
function showSolution(): boolean {
  const tab = document.getElementById("solution-tab");
  if (!tab) return false;
  selectTab(tab);
  tab.focus();
  return true;
}

/** The old line is better than none, so a failure only gives nothing. */
async function fetchLine(url: string): Promise<HTMLElement | null> {
  try {
    const html = await (await fetch(url)).text();
    return new DOMParser().parseFromString(html, "text/html").getElementById("terms");
  } catch {
    return null;
  }
}
