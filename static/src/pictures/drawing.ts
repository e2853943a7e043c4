// What the turtles have drawn. docs/pictures.md lists the operations.
import { asList, asNumber, asText, type Operation } from "./message.ts";

const MAX_MARKS = 200_000;
const MAX_TURTLES = 2000;
/** What update() takes, so that a loop of them is seen to move. */
const FRAME_MS = 4;

export type Polygon = { fill: string; edge: string; width: number; points: number[] };
export type Place = { x: number; y: number; heading: number };
export type Mark = { gone?: boolean } & (
  | { kind: "line"; colour: string; width: number; points: number[] }
  | { kind: "fill"; colour: string; points: number[] }
  | ({ kind: "dot"; colour: string; size: number } & Place)
  | ({ kind: "text"; colour: string; text: string; align: CanvasTextAlign; font: string } & Place)
  | ({ kind: "stamp"; look: Polygon[] } & Place)
);

export class Turtle {
  x = 0;
  y = 0;
  heading = 0;
  colour = "#000000";
  width = 1;
  down = true;
  speed = 0;
  delay = 0;
  look: Polygon[] = [];
  marks: Mark[] = [];
  filling: (Mark & { kind: "fill" }) | undefined;
}

/** "" is no colour. */
function colourOf(value: unknown): string {
  return /^#[0-9a-f]{6}$/.test(asText(value, 8)) ? (value as string) : "";
}

function lookOf(value: unknown): Polygon[] {
  return asList(value, 20).map((part) => {
    const [fill, edge, width, ...points] = asList(part, 403);
    const colours = { fill: colourOf(fill), edge: colourOf(edge) };
    return { ...colours, width: asNumber(width, 0, 500), points: points.map((n) => asNumber(n)) };
  });
}

function fontOf(family: string, points: number, style: string): string {
  const styles = ["italic", "bold"].filter((word) => style.includes(word)).join(" ");
  const fallback = /courier|mono|consolas/i.test(family) ? "monospace" : "sans-serif";
  return `${styles} ${(points * 4) / 3}px "${family.replace(/[^\w ]/g, "")}", ${fallback}`;
}

export class Drawing {
  /** 0 by 0 unless the program has set a size. */
  width = 0;
  height = 0;
  background = "#ffffff";
  title = "";
  /** Set once the drawing has more than it can keep. */
  full = false;
  marks: Mark[] = [];
  readonly turtles = new Map<number, Turtle>();
  turtle = new Turtle();
  private made = 0;
  private gone = 0;

  /** How many milliseconds an operation takes, much as in Python's own turtle. */
  duration([first, second]: Operation): number {
    const { x, y, heading, speed, delay } = this.turtle;
    if (typeof first !== "number") return first === "frame" ? FRAME_MS : 0;
    if (second === undefined) {
      return speed && Math.min((delay * Math.abs(first - heading)) / (3 * speed), 5000);
    }
    const hops = speed && Math.hypot(first - x, asNumber(second) - y) / (3 * 1.1 ** speed * speed);
    return Math.min(delay * (1 + hops), 5000);
  }

  apply([name, a, b, c, d, e]: Operation): void {
    const { turtle } = this;
    const { x, y, heading, colour, width } = turtle;
    if (typeof name === "number" && a === undefined) turtle.heading = asNumber(name);
    else if (typeof name === "number") {
      this.move(asNumber(name), asNumber(a));
      if (turtle.down)
        this.mark({ kind: "line", colour, width, points: [x, y, turtle.x, turtle.y] });
    } else if (name === "jump") {
      this.move(asNumber(a), asNumber(b));
      turtle.heading = asNumber(c);
    } else if (name === "use") this.use(asNumber(a));
    else if (name === "pen") {
      Object.assign(turtle, { colour: colourOf(a), width: asNumber(b, 1, 2000), down: c === 1 });
    } else if (name === "pace") {
      Object.assign(turtle, { speed: Math.round(asNumber(a, 0, 10)), delay: asNumber(b, 0, 5000) });
    } else if (name === "look") turtle.look = lookOf(a);
    else if (name === "begin") {
      turtle.filling = { kind: "fill", colour: "", points: [x, y] };
      this.mark(turtle.filling);
    } else if (name === "fill" && turtle.filling) {
      turtle.filling.colour = colourOf(a);
      turtle.filling = undefined;
    } else if (name === "dot") {
      this.mark({ kind: "dot", colour: colourOf(b), size: asNumber(a, 0, 4000), x, y, heading });
    } else if (name === "text") {
      const align = b === "center" || b === "right" ? b : "left";
      const font = fontOf(asText(c, 40), asNumber(d, 1, 400), asText(e, 80));
      this.mark({ kind: "text", colour, text: asText(a, 1000), align, font, x, y, heading });
    } else if (name === "stamp") this.mark({ kind: "stamp", look: lookOf(a), x, y, heading });
    else if (name === "drop") this.erase(turtle.marks.slice(asNumber(a, 0), asNumber(a, 0) + 1));
    else if (name === "keep") this.keep(asNumber(a, 0));
    else if (name === "wipe") this.wipe();
    else if (name === "screen") {
      [this.width, this.height] = [asNumber(a, 0, 4000), asNumber(b, 0, 4000)];
      [this.background, this.title] = [colourOf(c) || "#ffffff", asText(d, 200)];
    }
  }

  private move(x: number, y: number): void {
    Object.assign(this.turtle, { x, y });
    const path = this.turtle.filling?.points;
    if (path && path.length < MAX_MARKS) path.push(x, y);
  }

  private use(id: number): void {
    this.turtle = this.turtles.get(id) ?? new Turtle();
    if (this.turtles.size < MAX_TURTLES) this.turtles.set(id, this.turtle);
    else this.full = true;
  }

  private mark(mark: Mark): void {
    this.full ||= this.made >= MAX_MARKS;
    if (this.made >= MAX_MARKS) return;
    this.made++;
    this.turtle.marks.push(mark);
    this.marks.push(mark);
  }

  private keep(marks: number): void {
    const lost = this.turtle.marks.splice(marks);
    this.made -= lost.length;
    this.erase(lost);
    if (this.turtle.filling?.gone) this.turtle.filling = undefined;
  }

  private erase(marks: Mark[]): void {
    for (const mark of marks) mark.gone = true;
    this.gone += marks.length;
    if (this.gone * 2 <= this.marks.length) return;
    this.marks = this.marks.filter((mark) => !mark.gone);
    this.gone = 0;
  }

  private wipe(): void {
    this.turtles.clear();
    Object.assign(this, { marks: [], turtle: new Turtle(), made: 0, gone: 0, full: false });
  }
}
