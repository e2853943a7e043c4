// Tells a student that a class is live, and who is looking at their work.
import { announce, byId, fill, h } from "../dom.ts";
import { desk, exerciseAddress } from "./desk.ts";

const names = new Intl.ListFormat("en");

function who(people: string[]): string {
  return `${names.format(people)} ${people.length > 1 ? "are" : "is"}`;
}

function showBar(): void {
  const { class: live, watchers } = desk.state;
  byId("live-bar").hidden = !live && !watchers?.close.length;
  byId("live-mark").hidden = !live;
}

export function showBanner(): void {
  desk.on("class", (live) => {
    showBar();
    const text = byId("live-class");
    if (!live) return fill(text);
    const link = h("a", { href: exerciseAddress(live.current.slug) }, live.current.title);
    if (!live.here) return fill(text, "A class is on now. Join it at ", link, ".");
    const elsewhere = live.current.slug !== byId("main").dataset.exercise;
    fill(text, "Your teachers can see your code, output and tests as you work.");
    if (elsewhere) text.append(" The class is on ", link, ".");
  });

  let closeUp = "";
  desk.on("watchers", ({ wall, close }) => {
    showBar();
    const before = closeUp;
    closeUp = close.length ? `${who(close)} looking at your code` : "";
    const text = byId("live-watchers");
    text.classList.toggle("close", Boolean(closeUp));
    fill(text, closeUp || (wall.length > 0 && `${who(wall)} watching the class`));
    // The wall comes and goes as it scrolls, which is too often to read out.
    if (closeUp && closeUp !== before) announce(closeUp);
  });

  desk.onConnection((connected) => byId("live-mark").classList.toggle("off", !connected));
}
