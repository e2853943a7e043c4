// Pausing the class's editors, and moving everybody to another exercise.
import { explain } from "../api.ts";
import { byId, h } from "../dom.ts";
import type { Exercise } from "../live/desk.ts";
import { button, showOnce } from "./controls.ts";
import { toast } from "./message.ts";
import type { Wall } from "./wall.ts";

interface Destinations {
  /** The assignment's, or empty for practice. */
  title: string;
  exercises: Exercise[];
}

async function askWhere({ channel }: Wall): Promise<void> {
  const groups = await channel.ask<Destinations[]>("destinations");
  const current = channel.state.class?.current.slug;
  const option = ({ title, slug }: Exercise) =>
    new Option(slug === current ? `${title} (the current one)` : title, slug);
  const picker = h(
    "select",
    { id: "move-to" },
    ...groups.map((g) =>
      h("optgroup", { label: g.title || "Practice" }, ...g.exercises.map(option)),
    ),
  );
  const own = groups.find((g) => g.exercises.some((e) => e.slug === current))?.exercises ?? [];
  picker.value = own[own.findIndex((e) => e.slug === current) + 1]?.slug ?? current ?? "";

  const problem = h("p", { class: "notice bad", role: "alert", hidden: "" });
  const move = h("button", { class: "button primary", autofocus: "" }, "Move everybody");
  const form = h(
    "form",
    { class: "stack live-start" },
    h("h2", {}, "Move the class on"),
    h("div", { class: "field" }, h("label", { for: picker.id }, "Next exercise"), picker),
    h("p", { class: "muted" }, "Each student's work is saved first. Nothing is submitted."),
    problem,
    h(
      "div",
      { class: "row" },
      move,
      button("Cancel", () => dialog.close(), ""),
    ),
  );
  const dialog: HTMLDialogElement = h("dialog", { "aria-label": "Move the class on" }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await channel.ask("move", { slug: picker.value });
      dialog.close();
      toast("The class is on its way.");
    } catch (error) {
      problem.hidden = false;
      problem.textContent = explain(error);
    }
  };
  showOnce(dialog);
}

export function enableLead(wall: Wall): void {
  const { channel } = wall;
  const toggle = () => channel.ask("pause", { paused: !channel.state.class?.paused });
  const pause = button("Pause", toggle, "");
  pause.title = "Pause or resume every student's editor";
  byId("wall-tools").append(
    pause,
    button("Next exercise", () => askWhere(wall), ""),
  );
  channel.on("class", (live) => {
    pause.textContent = live?.paused ? "Resume" : "Pause";
    pause.classList.toggle("primary", Boolean(live?.paused));
    if (!live) for (const dialog of wall.root.querySelectorAll("dialog")) dialog.close();
  });
}
