// The teacher's own editor and console, which the class can be shown.
import { byId, fill, h } from "../dom.ts";
import { count } from "../format.ts";
import type { Exercise } from "../live/desk.ts";
import { button, openSheet } from "./controls.ts";
import { DraftEditor } from "./editor.ts";
import type { Projector } from "./projector.ts";
import type { Terminal } from "./terminal.ts";
import type { Wall } from "./wall.ts";

declare module "./types.ts" {
  interface WallParts {
    front: { name: string; mine: boolean } | null;
  }
}

/** Only those on the presenter's exercise are shown it, which the presenter cannot otherwise tell. */
function strays(wall: Wall, exercise: Exercise, closed: AbortSignal): HTMLElement {
  const text = h("p");
  const fetch = button("Bring them here", () => wall.channel.ask("move", { slug: exercise.slug }));
  const element = h("div", { class: "row strays", hidden: "" }, text, fetch);
  const draw = () => {
    // A narrowed wall does not say where its students are.
    const narrowed = Number(byId<HTMLSelectElement>("wall-exercise").value) > 0;
    const { length } = [...wall.students.values()].filter(
      (s) => (s.presence === "typing" || s.presence === "idle") && s.exercise !== exercise.id,
    );
    element.hidden = narrowed || length === 0;
    text.textContent = `${count(length, "student")} on another exercise will not see this.`;
  };
  wall.channel.on("rows", draw, closed);
  draw();
  return element;
}

/** It opens unshared: the teacher's draft may hold the solution. */
function open(wall: Wall, terminal: Terminal, projector: Projector): void {
  const { channel } = wall;
  const exercise = channel.state.class?.current;
  if (!exercise) return;
  const show = button(
    "Show to the class",
    () => channel.ask("present", { exercise: exercise.id }),
    "small primary",
  );
  const stop = button("Stop showing", () => channel.ask("withdraw"));
  const { body, state, dialog, closed } = openSheet(`Your editor: ${exercise.title}`, show, stop);
  const editor = new DraftEditor(wall, { exercise, closed });
  body.before(strays(wall, exercise, closed));
  body.append(editor.element);
  terminal.lend(editor, exercise.slug, false, closed);
  state.role = "status";
  state.id = "present-state";
  channel.on(
    "front",
    (front) => {
      const focused = [show, stop].some((element) => element === document.activeElement);
      show.hidden = Boolean(front?.mine);
      stop.hidden = !front;
      if (focused) (front?.mine ? stop : show).focus();
      const other = front && `${projector.on ? "Somebody else" : front.name} is showing theirs`;
      const tone = front?.mine ? "live-mark" : "badge plain";
      const text = front?.mine ? "Shown to the class" : (other ?? "Not shown to the class");
      fill(state, h("span", { class: tone }, text));
    },
    closed,
  );
  channel.on("class", (live) => live?.current.id === exercise.id || dialog.close(), closed);
}

export function enablePresenting(wall: Wall, terminal: Terminal, projector: Projector): void {
  const present = button("Present", () => open(wall, terminal, projector), "");
  byId("wall-tools").append(present);
  // The open editor covers the wall's own notice, and must not go on saying that it is shown.
  wall.channel.onConnection((connected, failure) => {
    const state = document.getElementById("present-state");
    if (connected || !state) return;
    fill(state, h("span", { class: "badge warn" }, failure?.message ?? "Reconnecting"));
  });
  wall.channel.on("front", (front) => {
    present.textContent = front ? "Presenting" : "Present";
    present.classList.toggle("primary", Boolean(front));
  });
}
