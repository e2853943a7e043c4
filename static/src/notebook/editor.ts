// Shows a notebook's file as cells. The file's own editor stays behind them and gets every
// change, so that saving, history and live teaching treat it as any other file.
import { EditorView } from "@codemirror/view";
import { explain } from "../api.ts";
import { announce, fill, h, notice } from "../dom.ts";
import { Pieces } from "../pictures/message.ts";
import { type CellHost, CellView } from "./cell.ts";
import type { Stored, StoredCell } from "./file.ts";
import { difference, MAX_CELLS, newCell, parse, roleOf, sourceOf, write } from "./file.ts";
import { addOutput } from "./parts.ts";

/** How much of one run is shown under the cells, in characters. The console has all of its text. */
const MAX_SHOWN = 4 << 20;
const [BLOCK_COST, TEXT_COST] = [4000, 100];

const shape = (cell: StoredCell) => `${cell.cell_type} ${roleOf(cell)}`;

export class NotebookEditor implements CellHost {
  readonly nonce: string;
  private readonly list: HTMLElement;
  private readonly trouble = h("div");
  private readonly toggle = h("button", { type: "button", class: "button small quiet" });
  private readonly bar = h("div", { class: "notebook-bar" });
  private readonly sheet = h("div", { class: "notebook-sheet", tabindex: "-1" });
  private file: Stored | undefined;
  private cells: CellView[] = [];
  private text: string | undefined;
  private asText = false;
  private run = { pieces: new Pieces(), cells: [] as CellView[], room: MAX_SHOWN };

  constructor(
    private readonly name: string,
    private readonly outer: EditorView,
  ) {
    this.nonce = outer.state.facet(EditorView.cspNonce);
    this.list = h("ol", { class: "notebook", "aria-label": `Cells of ${name}` });
    const first = h("button", { type: "button", class: "button small" }, "Add the first cell");
    first.onclick = () => this.add(undefined, "code");
    fill(this.sheet, this.list, first);
    this.toggle.onclick = () => {
      this.asText = !this.asText;
      this.refresh();
    };
    const transfers = ["Download", "Upload"].map((label) => {
      const entry = document.getElementById(`menu-${label.toLowerCase()}`);
      const button = h("button", { type: "button", class: "button small" }, label);
      button.onclick = () => entry?.click();
      return entry ? button : false;
    });
    const advice =
      transfers[0] && h("span", { class: "muted roomy-only" }, "Work here, or in Jupyter:");
    fill(this.bar, advice, ...transfers, this.toggle);
    outer.dom.before(this.bar, this.trouble, this.sheet);
    this.refresh();
  }

  get readOnly(): boolean {
    return this.outer.state.readOnly;
  }

  sources(): string[] {
    return this.cells.flatMap(({ stored }) =>
      stored.cell_type === "code" ? sourceOf(stored) : [],
    );
  }

  /** Catches up with the file, and with whether it may be changed. */
  refresh(): void {
    const text = this.outer.state.doc.toString();
    if (text !== this.text && !this.asText) this.read(text);
    const asCells = Boolean(this.file) && !this.asText;
    this.sheet.hidden = !asCells;
    this.toggle.textContent = asCells ? "Show as text" : "Show as cells";
    this.asText = !asCells && (this.asText || this.outer.hasFocus);
    this.outer.dom.parentElement?.classList.toggle("as-cells", asCells);
    for (const [at, cell] of this.cells.entries()) cell.place(at);
  }

  /** Whether the cells already have a text of the file. */
  shows(text: string): boolean {
    return text === this.text;
  }

  save(): void {
    if (!this.file) return;
    this.text = write({ ...this.file, cells: this.cells.map(({ stored }) => stored) });
    this.outer.dispatch({ changes: difference(this.outer.state.doc.toString(), this.text) });
  }

  add(after: CellView | undefined, type: string): void {
    if (!this.file || this.readOnly) return;
    if (this.cells.length >= MAX_CELLS) {
      announce(`A notebook can have ${MAX_CELLS} cells at most.`);
      return;
    }
    const cell = new CellView(this, newCell(this.file, type));
    this.cells.splice(after ? this.cells.indexOf(after) + 1 : 0, 0, cell);
    if (after) after.element.after(cell.element);
    else this.list.prepend(cell.element);
    this.save();
    this.refresh();
    cell.enter();
  }

  remove(cell: CellView): void {
    const at = this.cells.indexOf(cell);
    this.cells.splice(at, 1);
    cell.destroy();
    cell.element.remove();
    this.save();
    this.refresh();
    (this.cells[at] ?? this.cells[at - 1] ?? this.sheet).focus();
  }

  startRun(): void {
    this.run = { pieces: new Pieces(), cells: [...this.cells], room: MAX_SHOWN };
    for (const cell of this.cells) fill(cell.outputs);
  }

  /** Takes a sequence from the terminal's output, which any program can forge. */
  receive(data: string): void {
    this.run.room -= data.length;
    const output = this.run.room > 0 && Object(this.run.pieces.add(data));
    const cell = Number.isInteger(output?.cell) && this.run.cells[output.cell - 1];
    if (!cell) return;
    const before = cell.outputs.childElementCount;
    addOutput(cell.outputs, output);
    this.run.room -= cell.outputs.childElementCount > before ? BLOCK_COST : TEXT_COST;
  }

  destroy(): void {
    for (const cell of this.cells) cell.destroy();
    for (const part of [this.bar, this.trouble, this.sheet]) part.remove();
  }

  private read(text: string): void {
    this.text = text;
    try {
      this.file = parse(text);
      fill(this.trouble);
    } catch (error) {
      this.file = undefined;
      const cause = `${this.name} ${error instanceof Error ? error.message : explain(error)}.`;
      fill(
        this.trouble,
        notice("warn", `${cause} Upload a notebook in its place, or mend it here.`),
      );
      return;
    }
    const { cells } = this.file;
    if (cells.map(shape).join() === this.cells.map(({ stored }) => shape(stored)).join()) {
      for (const [at, stored] of cells.entries()) this.cells[at]?.follow(stored);
      return;
    }
    for (const cell of this.cells) cell.destroy();
    this.cells = cells.map((stored) => new CellView(this, stored));
    fill(this.list, ...this.cells.map(({ element }) => element));
  }
}
