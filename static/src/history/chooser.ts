// The two ways to choose a moment: a list of points, and a slider over every edit.
import { h } from "../dom.ts";
import type { History } from "../replay/history.ts";
import { firstVersion, type Point } from "./points.ts";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function timeOf({ at }: Point): string {
  return at === undefined ? "" : when.format(at);
}

export class Chooser<P extends Point> {
  readonly list: HTMLElement;
  readonly slider: HTMLElement;
  private readonly radios: HTMLInputElement[] = [];
  private readonly range: HTMLInputElement;

  constructor(
    private readonly history: History,
    private readonly points: P[],
    private readonly onChoose: (point: P | Point) => void,
  ) {
    const items = points.map((point) => {
      const radio = h("input", { type: "radio", name: "history-point" });
      radio.onchange = () => this.choose(point);
      this.radios.push(radio);
      const text = h("span", {}, point.label, " ", h("small", {}, timeOf(point)));
      return h("label", { class: point.submission ? "submitted" : "" }, radio, text);
    });
    this.list = h("div", { role: "radiogroup", "aria-label": "Points to go back to" }, ...items);

    const [min, max] = [String(firstVersion(history)), String(history.to)];
    this.range = h("input", { type: "range", min, max, value: max });
    this.range.oninput = () => this.choose(this.moment(this.range.valueAsNumber));
    this.slider = h("label", { class: "history-slider" }, "Any moment", this.range);
    this.slider.hidden = min === max;
  }

  private moment(version: number): Point {
    const { history } = this;
    const first = firstVersion(history);
    const at = version > history.from ? history.entry(version).at : undefined;
    const label = `Edit ${(version - first).toLocaleString()} of ${(history.to - first).toLocaleString()}`;
    return { label: version === first ? "The oldest text that is kept" : label, at, version };
  }

  /** The last version that is no later than a time. */
  private versionAt(at = 0): number {
    let version = this.history.to;
    while (version > this.history.from && this.history.entry(version).at > at) version--;
    return version;
  }

  choose(point: P | Point): void {
    for (const [i, radio] of this.radios.entries()) radio.checked = this.points[i] === point;
    this.range.value = String(point.version ?? this.versionAt(point.at));
    this.range.setAttribute("aria-valuetext", `${point.label} ${timeOf(point)}`.trim());
    this.onChoose(point);
  }

  focus(): void {
    this.radios.find((radio) => radio.checked)?.focus();
  }
}
