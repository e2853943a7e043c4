// The Pictures tab: what the latest run, and the REPL since, have drawn.
import { announce, byId, fill, h } from "../dom.ts";
import { Gallery } from "./gallery.ts";
import { Pieces, readPicture } from "./message.ts";
import { sideTab } from "./side.ts";

export class PicturesTab {
  private readonly side = sideTab("pictures", "Pictures");
  private pieces = new Pieces();
  private gallery: Gallery | undefined;

  constructor() {
    this.side.panel.className = "reading";
  }

  receive(data: string): void {
    const picture = readPicture(this.pieces.add(data));
    if (!picture) return;
    if (!this.gallery) {
      this.gallery = new Gallery(true);
      fill(this.side.panel, this.gallery.element);
      this.side.show();
      announce("The Pictures tab shows what the program draws.");
    }
    const added = this.gallery.add(picture);
    if (!added) return;
    const reveal = () => {
      // On a phone this moves the page away from the terminal, which has a table's text anyway.
      if (picture.kind === "table") this.side.panel.scrollTop = added.offsetTop - 16;
      else added.scrollIntoView({ block: "nearest" });
    };
    // A plot has no height until it has loaded, nor a drawing until its first frame.
    added.querySelector("img")?.addEventListener("load", reveal);
    requestAnimationFrame(reveal);
  }

  clear(): void {
    this.pieces = new Pieces();
    this.gallery?.stop();
    this.gallery = undefined;
    const close = h("button", { type: "button", class: "button small" }, "Close");
    close.onclick = () => {
      this.side.remove();
      byId("run").focus();
    };
    const text = h("p", { class: "muted" }, "This run has drawn nothing so far.");
    fill(this.side.panel, h("div", { class: "row" }, text, close));
  }
}
