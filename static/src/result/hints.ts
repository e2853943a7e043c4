// The hints that the student's failed attempts have opened. The server keeps the others.
import { call } from "../api.ts";
import { fill, h, notice } from "../dom.ts";
import { labelled } from "./advice.ts";

interface Hints {
  hints: string[];
  total: number;
}

/** Keeps the open hints under a panel of results, and asks again whenever that shows a new one. */
export function followHints(results: HTMLElement, url: string): void {
  const section = h("section", { id: "open-hints", class: "stack", "aria-label": "Hints" });
  section.hidden = true;
  results.after(section);
  const pointer = h("button", { type: "button", class: "button small to-hint" });
  let shown: number | undefined;
  let asking = new AbortController();

  /** The hints lie below every test, where nobody would think of looking. */
  function pointTo(hint: HTMLElement | undefined, number: number): void {
    pointer.remove();
    if (!hint) return;
    pointer.textContent = `Read hint ${number}`;
    pointer.onclick = () => {
      hint.tabIndex = -1;
      hint.focus();
    };
    results.querySelector(".summary:not(.good, .withheld) > div")?.append(pointer);
  }

  async function refresh(): Promise<void> {
    asking.abort();
    asking = new AbortController();
    const answer = await call<Hints>(url, { signal: asking.signal }).catch(() => undefined);
    // Without an answer, the result's own first hint stays in view.
    if (!answer) return;
    const { hints, total } = answer;
    const boxes = hints.map((hint, i) =>
      notice("info", labelled(`Hint ${i + 1} of ${total}`, hint)),
    );
    const more = "The next hint opens if you change your program and it still fails.";
    fill(section, ...boxes, hints.length < total && h("p", { class: "muted" }, more));
    section.hidden = hints.length === 0;
    if (!section.hidden) results.querySelector(".first-hint")?.remove();
    pointTo(boxes.at(-1), hints.length);
    if (shown !== undefined && hints.length > shown) {
      const news = h("p", {}, `Hint ${hints.length} has opened, below the results.`);
      document.getElementById("announcer")?.append(news);
    }
    shown = hints.length;
  }

  const hasResult = (node: Node) => node instanceof Element && node.matches(".summary");
  new MutationObserver((changes) => {
    if (changes.some((change) => [...change.addedNodes].some(hasResult))) void refresh();
  }).observe(results, { childList: true });
  void refresh();
}
