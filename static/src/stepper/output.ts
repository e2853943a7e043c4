// What the program has printed and drawn up to a step, and the field for its input.
import { fill, h } from "../dom.ts";
import { Gallery } from "../pictures/gallery.ts";
import { readPicture } from "../pictures/message.ts";
import type { Timeline } from "./timeline.ts";

export class OutputView {
  private readonly text = h("pre", { role: "group", tabindex: "0", "aria-label": "Output so far" });
  private readonly pictures = h("div", { class: "step-pictures" });
  private readonly field = h("input", {
    "aria-label": "Input for this step",
    placeholder: "Type a line of input",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  private readonly form: HTMLElement;
  readonly element: HTMLElement;
  private drawn = { timeline: undefined as Timeline | undefined, count: 0 };
  private gallery = new Gallery(false);

  /** `give` gets a line, or null for the end of input. */
  constructor(give: (line: string | null) => void) {
    const end = h("button", { type: "button", class: "button small quiet" }, "End input");
    end.onclick = () => give(null);
    const send = h("button", { class: "button small primary" }, "Enter");
    this.form = h("form", { class: "step-input" }, this.field, send, end);
    this.form.onsubmit = (event) => {
      event.preventDefault();
      give(this.field.value);
      this.field.value = "";
    };
    const printed = h("div", {}, h("h3", {}, "Output so far"), this.text, this.form);
    this.element = h("div", { class: "step-output" }, printed, this.pictures);
  }

  show(timeline: Timeline, at: number): void {
    const isLast = at >= timeline.steps.length - 1;
    const pieces = timeline
      .output(at)
      .map(({ stream, text }) => h("span", { class: stream }, text));
    fill(this.text, ...pieces, isLast && timeline.trace.stray);
    this.text.scrollTop = this.text.scrollHeight;
    this.form.hidden = !(isLast && timeline.trace.ending === "input");

    const messages = timeline.upTo(at, (step) => step.pictures);
    if (this.drawn.timeline !== timeline || messages.length < this.drawn.count) {
      this.gallery.stop();
      this.gallery = new Gallery(false);
      this.drawn = { timeline, count: 0 };
      fill(this.pictures, this.gallery.element);
    }
    for (const picture of messages.slice(this.drawn.count).flatMap((m) => readPicture(m) ?? [])) {
      if (this.gallery.add(picture)) this.pictures.scrollTop = this.pictures.scrollHeight;
    }
    this.drawn.count = messages.length;
    this.pictures.hidden = messages.length === 0;
  }

  /** Puts the keyboard in the field, and reports whether input is asked for. */
  focus(): boolean {
    this.field.focus();
    return !this.form.hidden;
  }
}
