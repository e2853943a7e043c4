// The list of marks, and what the latest run or submission gave.
import { fill, h } from "../dom.ts";
import { follow } from "../result/follow.ts";
import type { Outcome } from "./history.ts";
import { item } from "./item.ts";
import type { Timeline } from "./timeline.ts";
import { describe, describeOutcome } from "./words.ts";

/** A submission's result is fetched only once the slider has rested behind it. */
const REST_MS = 200;

const clock = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export class MarkList {
  readonly #buttons: HTMLElement[] = [];
  #current = -1;

  constructor(
    private readonly timeline: Timeline,
    private readonly list: HTMLElement,
    go: (index: number) => void,
  ) {
    let today = "";
    for (const [position, index] of timeline.marks.entries()) {
      const moment = item(timeline.moments, index);
      const { text, sign, tone } = describe(timeline.history, moment, true);
      const button = h(
        "button",
        { tabindex: position === 0 ? "0" : "-1" },
        h("span", { class: `replay-sign ${tone}`, "data-sign": sign, "aria-hidden": "true" }),
        h("span", {}, text),
        h("span", { class: "muted" }, clock.format(moment.at)),
      );
      button.onclick = () => go(index);
      button.onkeydown = (event) => {
        const last = this.#buttons.length - 1;
        const to = { ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: last }[
          event.key
        ];
        if (to === undefined) return;
        event.preventDefault();
        this.#buttons[to]?.focus();
        this.#buttons[to]?.click();
      };
      const date = day.format(moment.at);
      list.append(h("li", {}, date !== today && h("p", { class: "muted" }, date), button));
      today = date;
      this.#buttons.push(button);
    }
    if (timeline.marks.length === 0) {
      list.append(h("li", {}, h("p", { class: "muted" }, "No runs, submissions or large pastes.")));
    }
  }

  show(index: number): void {
    const position = this.timeline.markUpTo(index);
    if (position === this.#current) return;
    const before = item(this.#buttons, Math.max(0, this.#current));
    const now = item(this.#buttons, Math.max(0, position));
    this.#current = position;
    // scrollIntoView would move the page too.
    const { list } = this;
    const top = now.offsetTop - list.scrollTop;
    if (top < 0 || top + now.offsetHeight > list.clientHeight) {
      list.scrollTop = now.offsetTop - (list.clientHeight - now.offsetHeight) / 2;
    }
    before.removeAttribute("aria-current");
    before.tabIndex = -1;
    now.tabIndex = 0;
    if (position >= 0) now.setAttribute("aria-current", "true");
  }
}

export class OutcomePanel {
  readonly #results = new Map<number, HTMLElement>();
  #shown: Outcome | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly timeline: Timeline,
    private readonly panel: HTMLElement,
  ) {
    panel.hidden = timeline.history.outline.marks.length === 0;
    this.#fill(undefined);
  }

  show(index: number): void {
    const { marks, moments } = this.timeline;
    let outcome: Outcome | undefined;
    for (let position = this.timeline.markUpTo(index); position >= 0 && !outcome; position--) {
      outcome = item(moments, item(marks, position)).outcome;
    }
    if (outcome !== this.#shown) this.#fill(outcome);
  }

  #fill(outcome: Outcome | undefined): void {
    this.#shown = outcome;
    clearTimeout(this.#timer);
    if (!outcome) {
      fill(this.panel, h("p", { class: "muted" }, "Nothing was run or submitted up to here."));
      return;
    }
    const { submission, output, at } = outcome;
    const title = h("h2", {}, describeOutcome(outcome).text);
    const receipt = submission
      ? [" · ", h("a", { href: `/submissions/${submission}` }, `Receipt #${submission}`)]
      : [];
    const when = h("p", { class: "muted" }, clock.format(at), ...receipt);
    fill(this.panel, h("div", {}, title, when), output && h("pre", {}, output));
    if (!submission) return;
    const known = this.#results.get(submission);
    if (known) this.panel.append(known);
    else this.#timer = setTimeout(() => this.#fetch(submission), REST_MS);
  }

  #fetch(id: number): void {
    const result = h("div", { class: "stack" });
    this.#results.set(id, result);
    this.panel.append(result);
    void follow(result, { id });
  }
}
