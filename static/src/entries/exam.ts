// The exam's own page, once the student has started.
import { byId, fill, h } from "../dom.ts";
import { sendUnsent } from "../draft/unsent.ts";
import { showClock, timeOfDay } from "../exam/bar.ts";

const clock = showClock();
const person = document.querySelector<HTMLElement>(".account")?.dataset.person ?? "";
const send = () => sendUnsent(person).then(() => clock.ask());

// The server words each of these states. Not reload(), which would send a refused form again.
clock.onChange(
  () => [clock.state.ending, clock.state.bar, clock.state.late],
  () => location.replace(location.pathname),
);
clock.onChange(
  () => clock.reachable,
  () => clock.reachable && void send(),
);
void send();

clock.onChange(
  () => clock.state.announcements.length,
  () => {
    const list = document.querySelector("#exam-announcements ul");
    if (!list) return;
    const entries = clock.state.announcements.map(({ at, body }) => {
      const said = h("span", { class: "exam-said" }, body);
      return h("li", {}, h("span", { class: "muted" }, timeOfDay(at)), " ", said);
    });
    fill(list, ...entries);
    byId("exam-announcements").hidden = entries.length === 0;
  },
);

// What an exercise's page left unsent would otherwise arrive after the end.
const handIn = document.querySelector<HTMLFormElement>("#hand-in");
handIn?.addEventListener("submit", (event) => {
  event.preventDefault();
  void sendUnsent(person).then(() => handIn.submit());
});
