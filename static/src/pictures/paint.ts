// Paints a Drawing. The canvas's y axis points up, as the turtle's does.
import type { Drawing, Mark, Place, Polygon } from "./drawing.ts";
import { asNumber, type Operation } from "./message.ts";

type Canvas = CanvasRenderingContext2D;

function trace(canvas: Canvas, points: number[]): void {
  canvas.moveTo(points[0] ?? 0, points[1] ?? 0);
  for (let at = 2; at + 1 < points.length; at += 2) {
    canvas.lineTo(points[at] ?? 0, points[at + 1] ?? 0);
  }
}

function finish(canvas: Canvas, fill: string, edge: string, width: number): void {
  if (fill) {
    canvas.fillStyle = fill;
    canvas.fill("evenodd");
  }
  if (edge) {
    Object.assign(canvas, { strokeStyle: edge, lineWidth: width });
    canvas.stroke();
  }
  canvas.beginPath();
}

function shape(canvas: Canvas, look: Polygon[], { x, y, heading }: Place): void {
  canvas.save();
  canvas.translate(x, y);
  canvas.rotate((heading * Math.PI) / 180);
  for (const { fill, edge, width, points } of look) {
    trace(canvas, points);
    canvas.closePath();
    finish(canvas, fill, edge, width);
  }
  canvas.restore();
}

function paintMark(canvas: Canvas, mark: Mark, next: Mark | undefined): void {
  if (mark.kind === "line") {
    trace(canvas, mark.points);
    // Lines of one pen are stroked together, which is many times faster.
    const goesOn =
      next?.kind === "line" && next.colour === mark.colour && next.width === mark.width;
    if (!goesOn) finish(canvas, "", mark.colour, mark.width);
  } else if (mark.kind === "stamp") shape(canvas, mark.look, mark);
  else if (!mark.colour) return;
  else if (mark.kind === "text") {
    canvas.save();
    canvas.transform(1, 0, 0, -1, mark.x, mark.y);
    Object.assign(canvas, { font: mark.font, textAlign: mark.align, fillStyle: mark.colour });
    const { width } = canvas.measureText("M");
    for (const [above, line] of mark.text.split("\n").reverse().entries()) {
      canvas.fillText(line, 0, -above * width * 1.4);
    }
    canvas.restore();
  } else {
    if (mark.kind === "fill") trace(canvas, mark.points);
    else canvas.arc(mark.x, mark.y, mark.size / 2, 0, 2 * Math.PI);
    finish(canvas, mark.colour, "", 0);
  }
}

/** Paints the drawing, and the share of an operation that is under way. */
export function paint(canvas: Canvas, drawing: Drawing, [a, b]: Operation, share: number): void {
  Object.assign(canvas, { lineCap: "round", lineJoin: "round", textBaseline: "bottom" });
  canvas.beginPath();
  const marks = drawing.marks.filter((mark) => !mark.gone);
  for (const [at, mark] of marks.entries()) {
    paintMark(canvas, mark, at % 200 ? marks[at + 1] : undefined);
  }

  const { turtle } = drawing;
  const now = { x: turtle.x, y: turtle.y, heading: turtle.heading };
  if (typeof a === "number" && b === undefined) now.heading += (a - now.heading) * share;
  else if (typeof a === "number") {
    now.x += (a - now.x) * share;
    now.y += (asNumber(b) - now.y) * share;
    trace(canvas, [turtle.x, turtle.y, now.x, now.y]);
    finish(canvas, "", turtle.down ? turtle.colour : "", turtle.width);
  }
  for (const each of drawing.turtles.values())
    shape(canvas, each.look, each === turtle ? now : each);
}
