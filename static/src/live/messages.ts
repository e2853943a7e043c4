// Messages from staff and kept hints, above the editor until they are put away.
import { announce, byId, fill, h } from "../dom.ts";
import { count } from "../format.ts";
import { desk, type Message } from "./desk.ts";
import { prose } from "./prose.ts";

function card(message: Message): HTMLElement {
  const done = h("button", { class: "button small" }, "Got it");
  done.onclick = () => {
    desk.tell("read", { message: message.id });
    document.querySelector<HTMLElement>("#editors > :not([hidden]) .cm-content")?.focus();
  };
  return h(
    "article",
    { class: `live-message ${message.read ? "plain" : "warn"}` },
    h(
      "div",
      {},
      h("strong", {}, h("bdi", {}, message.author || "A hint from your teacher")),
      message.about && h("span", { class: "about" }, message.about),
      h("p", {}, ...prose(message.body)),
    ),
    !message.read && done,
  );
}

export function showMessages(): void {
  const box = byId("live-messages");
  const earlier = h("details");
  let newest = 0;
  desk.on("messages", (messages) => {
    const unread = messages.filter((message) => !message.read);
    const read = messages.filter((message) => message.read);
    fill(earlier, h("summary", {}, count(read.length, "earlier message")), ...read.map(card));
    fill(box, ...unread.map(card), read.length > 0 && earlier);
    box.hidden = messages.length === 0;
    const [latest] = unread;
    if (latest && latest.id > newest) {
      newest = latest.id;
      announce(`${latest.author || "A hint"}: ${latest.body}`);
    }
  });
}
