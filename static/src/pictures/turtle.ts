// Plays the turtle's operations on a canvas, at the turtle's own speed.
import { h } from "../dom.ts";
import { count } from "../format.ts";
import { Drawing } from "./drawing.ts";
import { asNumber, asText, type Operation } from "./message.ts";
import { paint } from "./paint.ts";

/** With more operations waiting than this, the oldest are drawn at once. */
const MAX_WAITING = 100_000;
/** The view holds the origin and all that is drawn, within these distances. */
const [LEAST_REACH, MOST_REACH, MARGIN] = [200, 1500, 30];
const [LEAST_PIXELS, MOST_PIXELS] = [300, 1600];

function describe({ marks, title }: Drawing): string {
  const shown = marks.filter((mark) => !mark.gone);
  const nouns = { line: "line", fill: "filled shape", dot: "dot", stamp: "stamp" };
  const parts = Object.entries(nouns).flatMap(([kind, noun]) => {
    const n = shown.filter((mark) => mark.kind === kind).length;
    return n ? [count(n, noun)] : [];
  });
  const words = shown.flatMap((mark) => (mark.kind === "text" ? [`“${mark.text}”`] : []));
  const content = [...parts, ...words.slice(0, 10)].join(", ") || "nothing yet";
  return `${title || "Turtle drawing"}: ${content}`.slice(0, 500);
}

export class TurtleView {
  private readonly canvas = h("canvas", { role: "img", "aria-label": "Turtle drawing" });
  private readonly caption = h("span");
  private readonly button = h("button", { type: "button", class: "button small quiet" }, "Save");
  readonly element = h("figure", {}, this.canvas, h("figcaption", {}, this.caption, this.button));
  private readonly drawing = new Drawing();
  private readonly box = { x: [-LEAST_REACH, LEAST_REACH], y: [-LEAST_REACH, LEAST_REACH] };
  private pen = { x: 0, y: 0 };
  private waiting: Operation[] = [];
  /** The milliseconds that the first waiting operation has had. */
  private spent = 0;
  private frame = 0;

  constructor(private readonly animated: boolean) {
    this.button.onclick = () => {
      if (this.waiting.length > 0) this.play(Number.POSITIVE_INFINITY);
      else h("a", { href: this.canvas.toDataURL(), download: "turtle.png" }).click();
    };
  }

  add(operations: Operation[]): void {
    for (const operation of operations) this.makeRoom(operation);
    this.waiting.push(...operations);
    // A tab in the background gets no frames.
    for (const early of this.waiting.splice(0, this.waiting.length - MAX_WAITING)) {
      this.drawing.apply(early);
    }
    if (!this.frame) this.schedule();
  }

  stop(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
  }

  /** Widens the view ahead of the drawing, so that it does not shrink while it is watched. */
  private makeRoom([name, a, b, , points]: Operation): void {
    if (name === "jump") this.pen = { x: asNumber(a), y: asNumber(b) };
    else if (typeof name === "number" && a !== undefined) this.pen = { x: name, y: asNumber(a) };
    const radius = name === "dot" ? asNumber(a) / 2 : 0;
    const [letters, size] = name === "text" ? [asText(a, 80).length, asNumber(points)] : [0, 0];
    const length = letters * size * 0.7;
    const before = length * (b === "right" ? 1 : b === "center" ? 0.5 : 0);
    const widen = (range: number[], from: number, to: number) => {
      range[0] = Math.max(Math.min(range[0] ?? 0, from), -MOST_REACH);
      range[1] = Math.min(Math.max(range[1] ?? 0, to), MOST_REACH);
    };
    widen(this.box.x, this.pen.x - radius - before, this.pen.x + radius + length - before);
    widen(this.box.y, this.pen.y - radius, this.pen.y + radius + size);
  }

  private schedule(): void {
    const since = performance.now();
    const still = !this.animated || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.frame = requestAnimationFrame(() => {
      this.play(still ? Number.POSITIVE_INFINITY : performance.now() - since);
    });
  }

  private play(milliseconds: number): void {
    this.stop();
    const { drawing, waiting } = this;
    let [done, share] = [0, 0];
    this.spent += milliseconds;
    for (const operation of waiting) {
      const duration = drawing.duration(operation);
      share = this.spent / duration;
      if (duration > this.spent) break;
      this.spent -= duration;
      drawing.apply(operation);
      done++;
    }
    waiting.splice(0, done);
    if (waiting.length > 0) this.schedule();
    else {
      this.spent = 0;
      this.canvas.setAttribute("aria-label", describe(drawing));
    }
    this.draw(share);
    this.button.textContent = waiting.length > 0 ? "Skip to the end" : "Save";
    this.caption.textContent = drawing.full
      ? "The drawing is too large to show whole."
      : drawing.title || "Turtle";
  }

  private draw(share: number): void {
    const { canvas, drawing, box } = this;
    const sized = drawing.width >= 1 && drawing.height >= 1;
    const span = ([from = 0, to = 0]: number[], set: number): [number, number] =>
      sized ? [0, set] : [(from + to) / 2, to - from + 2 * MARGIN];
    const [[x, width], [y, height]] = [span(box.x, drawing.width), span(box.y, drawing.height)];
    // Thin lines break up when a canvas is shown at much less than its size.
    const wanted = (this.element.clientWidth || 600) * Math.max(devicePixelRatio, 1.5);
    const scale = asNumber(wanted, LEAST_PIXELS, MOST_PIXELS) / Math.max(width, height);
    // Setting the size also clears the canvas and its transform.
    canvas.width = Math.ceil(width * scale);
    canvas.height = Math.ceil(height * scale);
    const context = canvas.getContext("2d");
    if (!context) return;
    context.fillStyle = drawing.background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.setTransform(scale, 0, 0, -scale, (width / 2 - x) * scale, (height / 2 + y) * scale);
    paint(context, drawing, this.waiting[0] ?? [], share);
  }
}
