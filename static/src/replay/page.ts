// Ties the parts of the replay page to one player.
import { announce, byId, fill, h } from "../dom.ts";
import { drawChart } from "./chart.ts";
import { Code } from "./code.ts";
import { item } from "./item.ts";
import { MarkList, OutcomePanel } from "./marks.ts";
import { Player } from "./player.ts";
import type { Timeline } from "./timeline.ts";
import { describe } from "./words.ts";

const ADDRESS_REST_MS = 400;

const time = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The moment that the address names, as #version-12 or #submission-34. */
function named(timeline: Timeline): number | undefined {
  const [, kind, number] = location.hash.match(/^#(version|submission)-(\d+)$/) ?? [];
  if (kind === "version") return timeline.momentOf(Number(number));
  return timeline.marks.find(
    (i) => item(timeline.moments, i).outcome?.submission === Number(number),
  );
}

function obeyKeys(player: Player, transport: HTMLElement): void {
  document.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    const ours =
      target === document.body || (transport.contains(target) && !target.matches("select"));
    if (!ours || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = (direction: number) => () =>
      player.go(player.index + direction * (event.shiftKey ? 10 : 1));
    const actions: Record<string, (() => void) | false> = {
      " ": !target.matches("button") && (() => player.toggle()),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      ArrowDown: target.matches("input") && step(-1),
      ArrowUp: target.matches("input") && step(1),
      PageUp: () => player.skip(-1),
      PageDown: () => player.skip(1),
      Home: () => player.go(0),
      End: () => player.go(player.last),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

export function showReplay(timeline: Timeline, nonce: string): void {
  const transport = byId("replay-transport");
  transport.hidden = byId("replay-stage").hidden = false;
  document.body.classList.add("replaying");
  const [play, what, when] = [byId("replay-play"), byId("replay-what"), byId("replay-when")];
  const slider = byId<HTMLInputElement>("replay-slider");
  const speed = byId<HTMLSelectElement>("replay-speed");
  const go = (index: number) => player.go(index);
  // The list measures itself, which is cheap only before the others have changed the page.
  const parts = [
    new MarkList(timeline, byId("replay-marks"), go),
    new Code(timeline, byId("replay-files"), byId("replay-editor"), nonce),
    new OutcomePanel(timeline, byId("replay-outcome")),
  ];
  let addressTimer: ReturnType<typeof setTimeout> | undefined;

  const player = new Player(timeline, () => {
    const { index, last, playing } = player;
    const moment = item(timeline.moments, index);
    const { text, sign, tone } = describe(timeline.history, moment);
    const step = `Step ${index.toLocaleString()} of ${last.toLocaleString()}`;
    for (const part of parts) part.show(index);
    play.textContent = playing ? "Pause" : "Play";
    fill(
      what,
      sign && h("span", { class: `replay-sign ${tone}`, "data-sign": sign, "aria-hidden": "true" }),
      h("span", {}, text),
    );
    when.textContent = moment.at ? `${time.format(moment.at)} · ${step}` : step;
    // A thumb that is being dragged stays under the pointer.
    if (
      playing ||
      timeline.nearest(slider.valueAsNumber / Number(slider.max)) !== index ||
      [0, last].includes(index)
    ) {
      slider.valueAsNumber = moment.place * Number(slider.max);
    }
    clearTimeout(addressTimer);
    if (playing) return;
    slider.setAttribute("aria-valuetext", `${text}. ${when.textContent}`);
    const submission = moment.outcome?.submission;
    const hash = submission ? `#submission-${submission}` : `#version-${moment.version}`;
    // Without one, a reload shows the end of whatever has been typed since.
    const address = location.pathname + location.search + (index < last || submission ? hash : "");
    addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_REST_MS);
  });

  const skip = (direction: 1 | -1) => () => {
    player.skip(direction);
    announce(what.textContent ?? "");
  };
  play.onclick = () => player.toggle();
  byId("replay-previous").onclick = skip(-1);
  byId("replay-next").onclick = skip(1);
  slider.oninput = () => go(timeline.nearest(slider.valueAsNumber / Number(slider.max)));
  speed.onchange = () => {
    player.speed = Number(speed.value);
  };
  player.speed = Number(speed.value);
  obeyKeys(player, transport);
  drawChart(byId("replay-chart"), timeline, go);
  addEventListener("hashchange", () => go(named(timeline) ?? player.index));
  go(named(timeline) ?? player.last);
}
