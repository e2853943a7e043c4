// The tiles. Only those on screen, and a margin, are in the document and get code.
import { byId } from "../dom.ts";
import { arrange } from "./steady.ts";
import { type Room, TileView } from "./tile.ts";
import type { Wall } from "./wall.ts";

const MARGIN_ROWS = 2;
/** While the wall scrolls, code that is already drawn is brought up to date only this often. */
const SCROLLING_GAP_MS = 500;
/** The most tiles whose code the server sends at once. */
const MAX_SHOWN = 300;
/** A character's width in the tiles' monospace type, as a share of its size. */
const CHARACTER_WIDTH = 0.602;

export class Grid {
  private readonly list = byId("tiles");
  private readonly views = new Map<number, TileView>();
  private order: number[] = [];
  private columns = 1;
  private pitch = 1;
  private room: Room = { rows: 1, columns: 1 };
  private shown = "";
  private frame = 0;
  private scrolling = 0;

  constructor(
    private readonly wall: Wall,
    onOpen: (student: number) => void,
  ) {
    this.list.addEventListener("click", (event) => {
      const tile = (event.target as Element).closest<HTMLElement>(".tile");
      if (tile) onOpen(Number(tile.dataset.student));
    });
    // On a phone it is the page that scrolls.
    document.addEventListener("scroll", () => this.scrolled(), { capture: true, passive: true });
    new ResizeObserver(() => this.measure()).observe(byId("wall-scroll"));
    wall.channel.on("tiles", () => this.drawSoon());
    const size = byId<HTMLSelectElement>("wall-size");
    const resize = () => {
      this.list.dataset.size = size.value;
      this.measure();
    };
    size.onchange = resize;
    resize();
  }

  /** Shows these students, in this order. */
  set(order: number[]): void {
    this.order = order;
    this.place();
    for (const view of this.views.values()) view.drawStudent();
    this.drawSoon();
  }

  /** Reads the sizes that the style sheet gives. */
  measure(): void {
    const style = getComputedStyle(this.list);
    const widths = style.gridTemplateColumns.split(" ");
    const rows = Number(style.getPropertyValue("--code-lines"));
    const character = Number.parseFloat(style.fontSize) * CHARACTER_WIDTH;
    const gutter = Number(style.getPropertyValue("--gutter"));
    const columns = Math.floor(Number.parseFloat(widths[0] ?? "") / character) - gutter;
    this.columns = widths.length;
    this.pitch = Number.parseFloat(style.gridAutoRows) + Number.parseFloat(style.rowGap);
    if (rows !== this.room.rows || columns !== this.room.columns) this.room = { rows, columns };
    // A change of height from inside the observer would be reported as a loop.
    requestAnimationFrame(() => this.place());
    this.drawSoon();
  }

  private scrolled(): void {
    this.place();
    this.scrolling ||= window.setTimeout(() => {
      this.scrolling = 0;
      this.draw();
    }, SCROLLING_GAP_MS);
  }

  private place(): void {
    const { list, columns, pitch, order } = this;
    const rows = Math.ceil(order.length / columns);
    const height = `${rows * pitch}px`;
    if (list.style.height !== height) list.style.height = height;
    const box = byId("wall-scroll").getBoundingClientRect();
    const top = list.getBoundingClientRect().top;
    const rowAt = (y: number) => (y - top) / pitch;
    const first = Math.max(0, Math.floor(rowAt(Math.max(0, box.top))) - MARGIN_ROWS);
    const end = Math.ceil(rowAt(Math.min(window.innerHeight, box.bottom))) + MARGIN_ROWS;
    const ids = order.slice(first * columns, Math.max(0, end) * columns).slice(0, MAX_SHOWN);
    const shown = `${first} ${pitch} ${order.length} ${ids}`;
    if (shown === this.shown) return;
    this.shown = shown;
    const wanted = new Set(ids);
    for (const id of this.views.keys()) if (!wanted.has(id)) this.views.delete(id);
    const elements = ids.map((id, i) => {
      const { element } = this.views.get(id) ?? this.add(id);
      element.setAttribute("aria-posinset", String(first * columns + i + 1));
      element.setAttribute("aria-setsize", String(order.length));
      return element;
    });
    arrange(list, elements);
    list.style.paddingTop = `${Math.min(first, rows) * pitch}px`;
    this.wall.show({ students: ids });
  }

  private add(id: number): TileView {
    const view = new TileView(this.wall, id);
    this.views.set(id, view);
    view.drawStudent();
    view.drawCode(this.room);
    return view;
  }

  private drawSoon(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  private draw(): void {
    for (const view of this.views.values()) {
      if (!this.scrolling || !view.hasCode) view.drawCode(this.room);
    }
  }
}
