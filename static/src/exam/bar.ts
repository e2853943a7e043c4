// The exam's bar: the time left, its warnings and the announcements. Its markup is web/pages/exams.
import { byId, type Child, fill, h, notice } from "../dom.ts";
import { count } from "../format.ts";
import { recall, remember } from "../remember.ts";
import { type Announcement, Clock } from "./clock.ts";
import { closeOtherTabs } from "./tabs.ts";
import { countdown, warningAt } from "./time.ts";

const endings = {
  time_up: "Your time is up.",
  handed_in: "You have handed in.",
  stopped: "An invigilator has ended your exam.",
};

/** A time as the course's clocks show it, which is how the invigilators have it too. */
export function timeOfDay(at: number | string, seconds = true): string {
  const style = { timeStyle: seconds ? "medium" : "short", hourCycle: "h23" } as const;
  try {
    return new Date(at).toLocaleTimeString("en", { ...style, timeZone: byId("exam").dataset.zone });
  } catch {
    return new Date(at).toLocaleTimeString("en", style); // This browser does not know the zone.
  }
}

/** Starts the clock of the page's exam, and keeps the bar in step with it. */
export function showClock(): Clock {
  const { exam = "", state = "" } = byId("exam").dataset;
  const clock = new Clock(exam, JSON.parse(state));
  if (clock.phase !== "ended") closeOtherTabs();
  clock.watch(() => showTime(clock));
  showWarnings(clock);
  showAnnouncements(clock);
  return clock;
}

function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function showTime({ phase, left, state, reachable }: Clock): void {
  const over = phase === "ended" || left <= 0;
  const warning = warningAt(left);
  const tone = over ? "plain" : warning === 1 ? "bad" : warning ? "warn" : "info";
  byId("exam-bar").className = `exam-bar ${tone}`;
  setText("exam-left", over ? "Ended" : `${countdown(left)} left`);
  const end = `${over ? "At" : "Ends at"} ${timeOfDay(state.ends)} by the server’s clock`;
  setText("exam-times", reachable ? end : `${end}, which cannot be reached just now`);
}

function dismissible(tone: "info" | "warn", text: Child[], onDismiss = () => {}): HTMLElement {
  const button = h("button", { class: "button small" }, "Got it");
  const box = notice(tone, h("p", {}, ...text), button);
  button.onclick = () => {
    box.remove();
    // The focus would otherwise fall back to the top of the page.
    (document.querySelector<HTMLElement>(".pane .cm-content") ?? byId("exam-left")).focus();
    onDismiss();
  };
  return box;
}

/** Each warning is put in the alert once, so that a screen reader says it once. */
function showWarnings(clock: Clock): void {
  const region = byId("exam-warning");
  const say = (title: string, rest: string) => [h("strong", {}, title), ` ${rest}`];
  let { ends } = clock.state;
  const update = () => {
    const { phase, state, left } = clock;
    const added = Math.round((state.ends - ends) / 60_000);
    const moved = state.ends > ends;
    ends = state.ends;
    if (phase === "ended" && state.ending) {
      const apart = "Edits that arrived after the end are kept apart for your instructor.";
      const rest = `Your saved work has been handed in. ${state.late.length > 0 ? apart : ""}`;
      fill(region, notice("info", h("p", {}, ...say(endings[state.ending], rest))));
    } else if (phase === "expired") {
      const rest = clock.reachable
        ? "Your work is being handed in."
        : "Tell an invigilator that you are offline. Unsent edits stay in this browser, and go to your instructor once it reaches the server.";
      fill(region, notice("warn", h("p", {}, ...say(endings.time_up, rest))));
    } else if (phase === "barred") {
      // The exam's own page says why.
      const link = h("a", { href: `/exams/${clock.id}` }, "See why");
      const text = h("p", {}, ...say("This browser is no longer in your exam.", ""), link);
      fill(region, document.querySelector(".workspace") ? notice("warn", text) : false);
    } else if (moved) {
      const title =
        added > 0 ? `Your end has moved by ${count(added, "minute")}.` : "You have more time.";
      fill(region, dismissible("info", say(title, `You now have until ${timeOfDay(ends)}.`)));
    } else if (warningAt(left)) {
      const title = `Less than ${count(warningAt(left), "minute")} left.`;
      fill(region, dismissible("warn", say(title, "At the end your last draft is graded.")));
    } else fill(region);
  };
  const occasion = () => {
    const { phase, state, left, reachable } = clock;
    return [phase, state.ends, state.late.length, warningAt(left), left > 0 || reachable];
  };
  clock.onChange(occasion, update);
  // The bar's colour says enough on a page that opens within the last minutes.
  if (clock.phase !== "working") update();
}

/** An announcement shows on every page of the exam until it is dismissed on one. */
function showAnnouncements(clock: Clock): void {
  const person = document.querySelector<HTMLElement>(".account")?.dataset.person;
  const key = `exam.${person}/${clock.id}.read`;
  const read = () => recall(key)?.split(" ") ?? [];
  const shown = new Set(read());
  const show = ({ id, body, at }: Announcement) => {
    if (shown.has(String(id))) return;
    shown.add(String(id));
    const title = h("strong", {}, `Announcement at ${timeOfDay(at, false)}: `);
    const text = [title, h("span", { class: "exam-said" }, body)];
    const dismiss = () => remember(key, [...read(), id].join(" "));
    byId("exam-news").append(dismissible("warn", text, dismiss));
  };
  clock.watch(() => clock.phase === "working" && clock.state.announcements.forEach(show));
}
