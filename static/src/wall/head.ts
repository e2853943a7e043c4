// The top of the wall: the class, the state of the connection, and the figures.
import { byId, type Child, fill, h } from "../dom.ts";
import { formatScore } from "../format.ts";
import type { Wall } from "./wall.ts";

function figure(id: string, ...value: Child[]): void {
  fill(byId(`figure-${id}`).lastElementChild as Element, ...value);
}

export function showFigures(wall: Wall): void {
  wall.channel.on("figures", (f) => {
    figure("participants", String(f.participants), h("small", {}, ` of ${f.enrolled}`));
    figure("completed", String(f.completed));
    const bar = h("progress", { max: "100", value: String(f.rate), "aria-hidden": "true" });
    figure("rate", formatScore(f.rate), bar);
    figure("average", f.average === null ? "–" : formatScore(f.average));
    figure("struggling", String(f.struggling));
    byId("figure-struggling").classList.toggle("bad", f.struggling > 0);
  });
}

export function showClass(wall: Wall): void {
  const { channel, root } = wall;
  for (const name of ["join", "end"]) {
    byId(`${name}-open`).onclick = () => byId<HTMLDialogElement>(`${name}-dialog`).showModal();
  }

  const picker = byId<HTMLSelectElement>("wall-exercise");
  picker.onchange = () => wall.show({ exercise: Number(picker.value) });
  channel.on("class", (live) => {
    if (!live) return;
    byId("wall-title").textContent = live.title;
    const chosen = Number(picker.value);
    const options = live.exercises.map(
      (e) => new Option(e.title, `${e.id}`, false, e.id === chosen),
    );
    fill(picker, new Option("Wherever each student is", "0"), ...options);
    picker.hidden = options.length < 2;
    wall.redraw();
  });

  let connected = false;
  let refusal: Child[] = [];
  const show = () => {
    const live = channel.state.class;
    const state = byId("wall-state");
    const words = live === null ? "Ended" : live?.paused ? "Paused" : "Live";
    state.textContent = connected || live === null ? words : "Reconnecting";
    state.classList.toggle("off", state.textContent !== "Live");
    root.classList.toggle("ended", live === null);
    root.classList.toggle("offline", !connected);
    const another = h("a", { href: `/live?course=${root.dataset.course}` }, "Start another");
    const trouble = live === null ? ["This class has ended. ", another] : refusal;
    byId("wall-trouble").hidden = trouble.length === 0;
    fill(byId("wall-trouble"), h("p", {}, ...trouble));
  };
  channel.on("class", show);
  channel.onConnection((open, failure) => {
    connected = open;
    const signIn = h("a", { href: `/signin?next=${location.pathname}` }, "Sign in again");
    if (failure) refusal = [`${failure.message} `, failure.status === 401 && signIn];
    else if (open) refusal = [];
    show();
  });
}
