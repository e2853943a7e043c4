// A run's plots, tables and turtle drawing, in the order in which they came.
import { h } from "../dom.ts";
import { count } from "../format.ts";
import type { Picture, Plot, Table } from "./message.ts";
import { TurtleView } from "./turtle.ts";

const MAX_PICTURES = 30;
const NUMBER = /^(-?[\d.]+(e[-+]?\d+)?|NaN|…)$/;

export function plot({ url, text }: Plot): HTMLElement {
  const save = h("a", { href: url, download: "plot.png", class: "button small quiet" }, "Save");
  return h(
    "figure",
    {},
    h("img", { src: url, alt: text ? `Plot: ${text}` : "Plot with no title or labels" }),
    h("figcaption", {}, h("span", {}, "Plot"), save),
  );
}

export function table({ cells: [head = [], ...body], rows, columns }: Table): HTMLElement {
  const size = `${count(rows, "row")} × ${count(columns, "column")}`;
  const numeric = head.map((_, at) => at > 0 && body.every((row) => NUMBER.test(row[at] ?? "")));
  const line = (row: string[], isHead: boolean) => {
    const cells = row.map((text, at) => {
      const align: Record<string, string> = numeric[at] ? { class: "number" } : {};
      if (!text || !(isHead || at === 0)) return h("td", align, text);
      return h("th", { ...align, scope: isHead ? "col" : "row" }, text);
    });
    return h("tr", {}, ...cells);
  };
  const grid = h(
    "table",
    {},
    h("thead", {}, line(head, true)),
    h("tbody", {}, ...body.map((row) => line(row, false))),
  );
  const scroller = h("div", { role: "group", tabindex: "0", "aria-label": `Table, ${size}` }, grid);
  return h("figure", {}, scroller, h("figcaption", {}, size));
}

export class Gallery {
  private readonly dropped = h("p", { class: "muted", hidden: "" });
  readonly element = h("div", { class: "gallery stack" }, this.dropped);
  private readonly shown: { id?: number; figure: HTMLElement }[] = [];
  private turtle: TurtleView | undefined;

  /** Unless it is animated, the turtle's drawing appears at once. */
  constructor(private readonly animated: boolean) {}

  /** Returns the picture's element if it is a new one. */
  add(picture: Picture): HTMLElement | undefined {
    if (picture.kind === "turtle") {
      const isNew = !this.turtle;
      this.turtle ??= new TurtleView(this.animated);
      this.turtle.add(picture.ops);
      return isNew ? this.element.appendChild(this.turtle.element) : undefined;
    }
    const figure = picture.kind === "image" ? plot(picture) : table(picture);
    const id = picture.kind === "image" ? picture.id : undefined;
    const same = this.shown.find((other) => id !== undefined && other.id === id);
    if (same) {
      same.figure.replaceWith(figure);
      same.figure = figure;
      return undefined;
    }
    if (this.shown.push({ id, figure }) > MAX_PICTURES) {
      this.shown.shift()?.figure.remove();
      this.dropped.textContent = `Only the last ${MAX_PICTURES} plots and tables are kept.`;
      this.dropped.hidden = false;
    }
    return this.element.appendChild(figure);
  }

  stop(): void {
    this.turtle?.stop();
  }
}
