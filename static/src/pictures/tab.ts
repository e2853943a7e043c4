// The Pictures tab: what the latest run, and the REPL since, have drawn.
import { announce, fill, h } from "../dom.ts";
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
    // Not scrollIntoView, which on a phone would move the page away from the terminal.
    if (added) this.side.panel.scrollTop = added.offsetTop - 16;
  }

  clear(): void {
    this.pieces = new Pieces();
    this.gallery?.stop();
    this.gallery = undefined;
    fill(this.side.panel, h("p", { class: "muted" }, "This run has drawn nothing so far."));
  }
}
