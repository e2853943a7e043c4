// Runs in other sites' pages, as a plain script: it imports nothing and leaves no global name.
(() => {
  const script =
    document.currentScript ?? document.querySelector<HTMLScriptElement>("script[src$='/embed.js']");
  if (!(script instanceof HTMLScriptElement) || customElements.get("sparkler-exercise")) return;
  const server = new URL(script.src).origin;
  const made = new Set<HTMLIFrameElement>();
  /** Where each made frame's edits are kept. */
  const shelves = new WeakMap<HTMLIFrameElement, string>();
  const pasted = () => [
    ...document.querySelectorAll<HTMLIFrameElement>(`iframe[src^="${server}/embed/"]`),
  ];

  /** Takes off the blank lines and the indentation that come of writing code inside HTML. */
  function dedent(text: string): string {
    const lines = text
      .replaceAll("\u00a0", " ")
      .replace(/^\s*\n/, "")
      .trimEnd()
      .split("\n");
    const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
    return lines.map((line) => line.slice(Math.min(...indents))).join("\n");
  }

  /**
   * A <pre> ends the paragraph that its snippet began in, as after an unclosed <p> or in Markdown,
   * and the browser then puts it behind that paragraph. This takes it back.
   */
  function reclaimListing(snippet: HTMLElement): void {
    const paragraph = snippet.closest("p");
    if (!paragraph || snippet.nextSibling || snippet.textContent?.trim()) return;
    if (paragraph.nextSibling instanceof HTMLPreElement) snippet.append(paragraph.nextSibling);
  }

  function withStorage(use: (storage: Storage) => void): void {
    try {
      use(sessionStorage);
    } catch {
      // It is denied or full, so edits last until the page is left.
    }
  }

  class Embed extends HTMLElement {
    private readonly frame = document.createElement("iframe");

    connectedCallback(): void {
      made.add(this.frame);
      // While the page is being read, the element's text may not have arrived.
      if (document.readyState === "loading") {
        document.addEventListener("DOMContentLoaded", () => this.show(), { once: true });
      } else {
        queueMicrotask(() => this.show());
      }
    }

    disconnectedCallback(): void {
      made.delete(this.frame);
    }

    private show(): void {
      if (this.shadowRoot) return;
      const token = this.getAttribute("embed")?.trim();
      if (!token) {
        this.append(`<${this.localName}> needs its token in the attribute “embed”.`);
        return;
      }
      const url = new URL(`/embed/${encodeURIComponent(token)}`, server);
      const given = new URLSearchParams();
      if (this.localName === "sparkler-snippet") {
        url.searchParams.set("language", this.getAttribute("language") ?? "");
        reclaimListing(this);
        const listing = this.querySelector("pre") ?? this;
        for (const lineBreak of listing.querySelectorAll("br")) lineBreak.replaceWith("\n");
        given.set("code", dedent(listing.textContent ?? ""));
      }
      if (this.hasAttribute("stdin")) given.set("stdin", this.getAttribute("stdin") ?? "");
      const shelf = `sparkler ${location.pathname}${location.search} ${url}#${given}`;
      shelves.set(this.frame, shelf);
      withStorage((storage) => {
        const files = storage.getItem(shelf);
        if (files) given.set("files", files);
      });
      url.hash = given.toString();
      Object.assign(this.frame, { src: url.href, title: this.title || "Sparkler" });
      this.frame.setAttribute("part", "frame");
      this.frame.style.cssText =
        "display:block;width:calc(100% - 2px);height:12rem;border:1px solid #8886;border-radius:.75rem";
      this.style.display ||= "block";
      this.attachShadow({ mode: "open" }).append(this.frame);
    }
  }

  addEventListener("message", ({ origin, source, data }) => {
    if (origin !== server) return;
    const frame = [...made, ...pasted()].find((one) => one.contentWindow === source);
    if (!frame) return;
    if (data?.type === "sparkler:size") {
      Object.assign(frame.style, { boxSizing: "content-box", height: `${Number(data.height)}px` });
      if (frame.title === "Sparkler") frame.title = data.title;
    } else if (data?.type === "sparkler:edit") {
      const shelf = shelves.get(frame);
      if (shelf) withStorage((storage) => storage.setItem(shelf, JSON.stringify(data.files)));
    } else if (data?.type === "sparkler:run" || data?.type === "sparkler:result") {
      const options = { detail: data, bubbles: true, composed: true };
      frame.dispatchEvent(new CustomEvent(data.type, options));
    }
  });
  // A pasted frame may have reported its size before this script arrived.
  for (const frame of pasted()) frame.contentWindow?.postMessage({ type: "sparkler:measure" }, "*");
  customElements.define("sparkler-exercise", Embed);
  customElements.define("sparkler-snippet", class extends Embed {});
})();
