// What lies under the slider: how much changed where, the pauses, and pins for the marks.
import { fill, h } from "../dom.ts";
import { item } from "./item.ts";
import type { Moment, Timeline } from "./timeline.ts";
import { describe } from "./words.ts";

const BAR_PX = 8;
/** A pin that would come closer than this to another is left to the list of marks. */
const PIN_PX = 16;
/** The track has one pause drawn for this much of its width, the longest first. */
const PAUSE_PX = 32;

function at(element: HTMLElement, place: number): HTMLElement {
  element.style.left = `${place * 100}%`;
  return element;
}

function bars({ history, moments }: Timeline, count: number): HTMLElement[] {
  const sizes = new Array<number>(count).fill(0);
  for (const { kind, version, place } of moments) {
    const bar = Math.min(count - 1, Math.floor(place * count));
    if (kind === "edit") sizes[bar] = item(sizes, bar) + history.size(version);
  }
  const most = Math.max(...sizes);
  return sizes.flatMap((size, i) => {
    if (size === 0) return [];
    const bar = at(h("span", { class: "replay-bar" }), i / count);
    bar.style.width = `${100 / count}%`;
    // The root keeps typing visible beside a paste.
    bar.style.height = `${Math.sqrt(size / most) * 100}%`;
    return bar;
  });
}

function pauses({ moments }: Timeline, most: number): HTMLElement[] {
  return moments
    .flatMap(({ place, length }, i) =>
      length ? { place, length, end: item(moments, i + 1).place } : [],
    )
    .sort((a, b) => b.length - a.length)
    .slice(0, most)
    .map(({ place, end }) => {
      const pause = at(h("span", { class: "replay-pause" }), place);
      pause.style.width = `${(end - place) * 100}%`;
      return pause;
    });
}

/** Runs are many, so they have a lane to themselves. */
function laneOf({ outcome }: Moment): "low" | "high" {
  return outcome && outcome.kind !== "submission" ? "low" : "high";
}

function rank({ outcome, paste }: Moment): number {
  return outcome?.submission ? 2 : Number(paste?.own === false);
}

function pins(timeline: Timeline, apart: number, go: (index: number) => void): HTMLElement[] {
  const taken = { low: [] as number[], high: [] as number[] };
  return timeline.marks
    .map((index) => ({ index, moment: item(timeline.moments, index) }))
    .sort((a, b) => rank(b.moment) - rank(a.moment) || b.index - a.index)
    .flatMap(({ index, moment }) => {
      const lane = laneOf(moment);
      const crowded = taken[lane].some((place) => Math.abs(place - moment.place) < apart);
      if (crowded || moment.kind === "pause") return [];
      taken[lane].push(moment.place);
      const { text, sign, tone } = describe(timeline.history, moment, true);
      const pin = h("span", {
        class: `replay-sign ${tone} ${lane}`,
        title: text,
        "data-sign": sign,
      });
      pin.onclick = () => go(index);
      return at(pin, moment.place);
    });
}

/** Draws the chart, and again whenever its width changes. */
export function drawChart(
  chart: HTMLElement,
  timeline: Timeline,
  go: (index: number) => void,
): void {
  new ResizeObserver(() => {
    const width = Math.max(chart.clientWidth, PAUSE_PX);
    const shapes = [
      ...bars(timeline, Math.ceil(width / BAR_PX)),
      ...pauses(timeline, width / PAUSE_PX),
    ];
    fill(
      chart,
      h("div", { class: "replay-strip" }, ...shapes),
      ...pins(timeline, PIN_PX / width, go),
    );
  }).observe(chart);
}
