// Draws a Screen, at most once a frame however fast output arrives.
import { h } from "../dom.ts";
import { count } from "../format.ts";
import { type Line, Screen, type Voice } from "./screen.ts";

/** Within this many pixels of the bottom, the view follows new output. */
const FOLLOW_MARGIN = 24;

function row(line: Line): HTMLElement {
  return h("div", { class: line.voice }, line.text || "\n");
}

export class ConsoleView {
  private screen = new Screen();
  private readonly cut = h("div", { class: "note" });
  private readonly rows = h("div");
  private readonly last = h("div");
  /** The number of the screen line that the first row shows. */
  private first = 0;
  private frame = 0;

  constructor(private readonly element: HTMLElement) {
    element.append(this.cut, this.rows, this.last);
  }

  write(text: string, voice: Voice = "stdout"): void {
    this.screen.write(text, voice);
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  /** Writes text on lines of its own. */
  writeLine(text: string, voice: Voice): void {
    this.screen.finishLine();
    this.write(`${text}\n`, voice);
  }

  clear(): void {
    this.screen = new Screen();
    this.first = 0;
    this.rows.replaceChildren();
    this.write("");
  }

  private draw(): void {
    this.frame = 0;
    const { element, rows } = this;
    const { lines, dropped, current } = this.screen;
    const below = element.scrollHeight - element.scrollTop - element.clientHeight;

    // Rows that stay are left alone, so that a selection survives further output.
    for (; this.first < dropped && rows.firstChild; this.first++) rows.firstChild.remove();
    this.first = dropped;
    rows.append(...lines.slice(rows.childElementCount).map(row));
    this.last.className = current.voice;
    this.last.textContent = current.text;
    this.cut.textContent = dropped > 0 ? `${count(dropped, "earlier line")} not shown` : "";

    if (below <= FOLLOW_MARGIN) element.scrollTop = element.scrollHeight;
  }
}
