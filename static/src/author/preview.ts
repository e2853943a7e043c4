// The description as the server renders it for students.
import { call, explain } from "../api.ts";
import { byId, fill, h, notice } from "../dom.ts";
import { finishProse } from "../prose/index.ts";
import type { Doc } from "./types.ts";

const PAUSE_MS = 200;

export class Preview {
  private timer = 0;
  private task = new AbortController();
  private asked = "";

  constructor(private readonly url: () => string) {}

  /** Renews the preview once typing pauses, if anything that it shows has changed. */
  update(doc: Doc): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.render(doc), PAUSE_MS);
  }

  private async render({ title, description, origin, images }: Doc): Promise<void> {
    const body = { title, description, origin };
    const asked = JSON.stringify([body, images.map(({ name, size }) => [name, size])]);
    if (asked === this.asked) return;
    this.asked = asked;
    this.task.abort();
    this.task = new AbortController();
    const { signal } = this.task;
    try {
      const { html } = await call<{ html: string }>(this.url(), { body, signal });
      // The server has sanitised it, and a parsed document fetches nothing by itself.
      const prose = new DOMParser().parseFromString(html, "text/html").body;
      for (const image of prose.querySelectorAll("img")) showImage(image, images);
      await finishProse(prose);
      if (signal.aborted) return;
      const empty = !html && h("p", { class: "muted" }, "What you write appears here.");
      fill(byId("preview"), empty, ...prose.childNodes);
    } catch (error) {
      if (signal.aborted) return;
      this.asked = "";
      fill(byId("preview"), notice("warn", `There is no preview. ${explain(error)}`));
    }
  }
}

/** Shows an image that the server does not have yet, and says which will never show. */
function showImage(image: HTMLImageElement, images: Doc["images"]): void {
  const source = image.getAttribute("src") ?? "";
  if (source.startsWith("data:")) return;
  const own = source.startsWith("/library/") && new URLSearchParams(source.split("?")[1]);
  const name = own ? own.get("name") : undefined;
  const file = images.find((candidate) => candidate.name === name);
  if (!file) {
    const advice = `${name ?? source} is not among the exercise’s images: add it here.`;
    image.replaceWith(h("span", { class: "badge bad author-missing" }, advice));
  } else if (!file.stored) {
    // Browsers tell other kinds of image by their bytes.
    const type = /\.svg$/i.test(file.name) ? "image/svg+xml" : "image/png";
    image.src = `data:${type};base64,${file.content ?? ""}`;
  }
}
