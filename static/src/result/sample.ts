// Labelled blocks of text, side by side where they fit.
import { type Child, h } from "../dom.ts";

/** A labelled block of text. It takes focus because it may scroll. */
export function sample(label: string, ...content: Child[]): HTMLElement {
  const empty = !content.some(Boolean) && h("i", { class: "muted" }, "nothing");
  const block = h("pre", { tabindex: "0" }, ...content, empty);
  return h("div", {}, h("dt", {}, label), h("dd", {}, block));
}

export function samples(...blocks: Child[]): HTMLElement {
  return h("dl", { class: "samples" }, ...blocks);
}
