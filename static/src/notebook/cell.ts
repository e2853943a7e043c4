// One cell of a notebook that is being edited.
import { Compartment, EditorState, Prec, StateEffect, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { type Child, fill, h, icon } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";
import { editorSetup } from "../editor/setup.ts";
import { asLines, difference, roleOf, type StoredCell, sourceOf } from "./file.ts";
import { caption, content, outputBox } from "./parts.ts";

export interface CellHost {
  readonly nonce: string;
  readonly readOnly: boolean;
  sources(): string[];
  /** A cell's `stored` has changed. */
  save(): void;
  add(after: CellView, type: string): void;
  remove(cell: CellView): void;
}

const settings = new Compartment();

function tool(label: string, name: string, action: () => void, picture?: string): HTMLElement {
  const button = h("button", { type: "button", class: "button small quiet", "aria-label": name });
  fill(button, picture && icon(picture), label);
  button.onclick = action;
  return button;
}

export class CellView {
  readonly outputs = outputBox();
  private readonly head = h("div", { class: "cell-head" });
  private readonly body = h("div", { class: "cell-body" });
  readonly element = h("li", { class: "notebook-cell" }, this.head, this.body, this.outputs);
  private view: EditorView | undefined;
  private at = 0;

  constructor(
    private readonly host: CellHost,
    public stored: StoredCell,
  ) {
    this.element.dataset.role = roleOf(stored);
    if (this.isCode && !this.isLocked) this.edit();
    else this.read();
  }

  private get isCode(): boolean {
    return this.stored.cell_type === "code";
  }

  private get isLocked(): boolean {
    return ["test", "locked"].includes(roleOf(this.stored));
  }

  /** Says where the cell now is, and what may be done to it. */
  place(at = this.at): void {
    this.at = at;
    const role = roleOf(this.stored);
    const tools = h("span", { class: "cell-tools" }, ...(this.host.readOnly ? [] : this.tools()));
    fill(this.head, ...caption(at, role), tools);
    this.view?.dispatch({
      effects: settings.reconfigure([
        EditorState.readOnly.of(this.host.readOnly),
        Prec.highest(EditorView.contentAttributes.of({ "aria-label": `Cell ${at + 1}` })),
      ]),
    });
  }

  /** Takes a change that was made elsewhere. */
  follow(stored: StoredCell): void {
    const [old, now] = [sourceOf(this.stored), sourceOf(stored)];
    this.stored = stored;
    if (old === now) return;
    if (!this.view) this.read();
    this.view?.dispatch({
      changes: difference(old, now),
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }

  /** Opens the cell for writing, if it can be written in. */
  enter(): void {
    if (!this.view && !this.isLocked) this.edit();
    this.place();
    this.focus();
  }

  focus(): void {
    (this.view ?? this.head.querySelector("button"))?.focus();
  }

  destroy(): void {
    this.view?.destroy();
    this.view = undefined;
  }

  private tools(): Child[] {
    const name = `cell ${this.at + 1}`;
    const isText = !this.isCode && !this.isLocked;
    const remove = tool("Delete", `Delete ${name}`, () => {
      if (remove.dataset.asked || !sourceOf(this.stored).trim()) return this.host.remove(this);
      remove.dataset.asked = "yes";
      remove.textContent = remove.ariaLabel = `Yes, delete ${name}`;
    });
    return [
      isText && this.view && tool("Done", `Done with ${name}`, () => this.leave()),
      isText && !this.view && tool("Edit", `Edit ${name}`, () => this.enter(), "pencil"),
      tool("Code", `Add code below ${name}`, () => this.host.add(this, "code"), "plus"),
      tool("Text", `Add text below ${name}`, () => this.host.add(this, "markdown"), "plus"),
      !roleOf(this.stored) && remove,
    ];
  }

  private leave(): void {
    this.read();
    this.place();
    this.focus();
  }

  private read(): void {
    this.destroy();
    const { cell_type, attachments } = this.stored;
    fill(this.body, content(cell_type, sourceOf(this.stored), attachments));
  }

  private edit(): void {
    const name = this.isCode ? "cell.py" : "cell.md";
    const finish = () => {
      if (this.isCode) document.getElementById("run")?.click();
      else this.leave();
      return true;
    };
    const changed = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((t) => t.annotation(Transaction.remote))) return;
      this.stored.source = asLines(state.doc.toString());
      this.host.save();
    });
    fill(this.body);
    const view = new EditorView({
      doc: sourceOf(this.stored),
      parent: this.body,
      extensions: [
        Prec.highest(keymap.of([{ key: "Shift-Enter", run: finish }])),
        settings.of([]),
        editorSetup(name, this.host.nonce, () => this.host.sources()),
        this.isCode ? [] : EditorView.lineWrapping,
        changed,
      ],
    });
    this.view = view;
    void loadLanguage(name).then((language) => {
      if (language) view.dispatch({ effects: StateEffect.appendConfig.of(language) });
    });
  }
}
