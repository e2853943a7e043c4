// A notebook's Markdown, which anyone may have written. The server renders and sanitises it.
import { call } from "../api.ts";
import { fill, h } from "../dom.ts";
import { finishProse } from "../prose/index.ts";

/** Longer texts stay plain. The second is the route's limit, less room for escapes. */
const [MAX_TEXT, MAX_BATCH] = [30_000, 100_000];
const ATTACHED = "/attachment/";
const PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,/;

interface Waiting {
  element: HTMLElement;
  text: string;
  attachments: unknown;
}

const waiting: Waiting[] = [];

/** Shows the text as it is until it has been rendered, and for good if that fails. */
export function markdown(source: string, attachments?: unknown): HTMLElement {
  const element = h("div", { class: "prose" }, h("p", { class: "cell-plain" }, source));
  const text = source.replace(/(\]\(|src=["']?)attachment:/g, `$1${ATTACHED}`);
  if (text.length <= MAX_TEXT && waiting.push({ element, text, attachments }) === 1) {
    setTimeout(renderWaiting);
  }
  return element;
}

function renderWaiting(): void {
  while (waiting.length > 0) {
    let size = 0;
    const over = waiting.findIndex(({ text }) => {
      size += text.length + 100;
      return size > MAX_BATCH;
    });
    void render(waiting.splice(0, over < 0 ? waiting.length : over)).catch(() => {});
  }
}

async function render(batch: Waiting[]): Promise<void> {
  const body = { texts: batch.map(({ text }) => text) };
  const { html } = await call<{ html: string[] }>("/api/notebook/text", { body });
  for (const [i, { element, attachments }] of batch.entries()) {
    // A parsed document fetches nothing by itself.
    const prose = new DOMParser().parseFromString(html[i] ?? "", "text/html").body;
    for (const image of prose.querySelectorAll("img")) showPicture(image, attachments);
    await finishProse(prose);
    fill(element, ...prose.childNodes);
  }
}

/** A picture is in the notebook or is not shown, so that a notebook makes no request of its own. */
function showPicture(image: HTMLImageElement, attachments: unknown): void {
  let source = image.getAttribute("src") ?? "";
  for (const [name, forms] of Object.entries(Object(attachments))) {
    const [type, data] = Object.entries(Object(forms))[0] ?? [];
    if (source.replaceAll("%20", " ") !== ATTACHED + name) continue;
    source = `data:${type};base64,${[data].flat().join("")}`;
  }
  if (PICTURE.test(source)) Object.assign(image, { src: source, alt: image.alt || "A picture" });
  else image.replaceWith(h("i", { class: "muted" }, "[a picture that is not in the notebook]"));
}
