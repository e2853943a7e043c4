// The files as they were at a moment, with the one that was being edited in front.
import { syntaxHighlighting } from "@codemirror/language";
import {
  Compartment,
  EditorSelection,
  EditorState,
  StateEffect,
  StateField,
  Text,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { fill, h } from "../dom.ts";
import { type Files, fileDifference } from "../draft/edit.ts";
import { loadLanguage } from "../editor/language.ts";
import { theme } from "../editor/theme.ts";
import { item } from "./item.ts";
import { recent } from "./recent.ts";
import type { Timeline } from "./timeline.ts";

const decorate = StateEffect.define<DecorationSet>();
const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (value, { effects }) => effects.find((effect) => effect.is(decorate))?.value ?? value,
  provide: (field) => EditorView.decorations.from(field),
});

export class Code {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  #file: string | undefined;
  #names = "";
  #index = -1;

  constructor(
    private readonly timeline: Timeline,
    private readonly tabs: HTMLElement,
    parent: HTMLElement,
    private readonly nonce: string,
  ) {
    this.#view = new EditorView({ parent, state: this.#state("", Text.empty) });
  }

  /** Shows the chosen file, or else the one that was edited last. */
  show(index: number, chosen?: string): void {
    if (index === this.#index && chosen === undefined) return;
    this.#index = index;
    const { history, moments } = this.timeline;
    const files = history.filesAt(item(moments, index).version);
    const edited = this.#edited(index);
    const candidates = [chosen, edited, this.#file, ...files.keys()];
    const name = candidates.find((file) => file !== undefined && files.has(file)) ?? "";
    const text = files.get(name) ?? Text.empty;
    if (name !== this.#file) this.#open(name, text);

    const op = fileDifference(name, this.#view.state.doc, text);
    const change = name === edited ? recent(this.timeline, index) : undefined;
    const effects: StateEffect<unknown>[] = [decorate.of(change?.decorations ?? Decoration.none)];
    if (change) {
      // The view keeps a range's head in sight, and of a long paste that is to be its start.
      const range = EditorSelection.range(change.to, change.from);
      effects.push(EditorView.scrollIntoView(range, { yMargin: 60, xMargin: 30 }));
    }
    this.#view.dispatch({ changes: op.kind === "change" ? op.changes : undefined, effects });
    this.#list(files);
  }

  #edited(index: number): string | undefined {
    const { history, moments } = this.timeline;
    while (index > 0 && item(moments, index).kind !== "edit") index--;
    return index > 0 ? history.entry(item(moments, index).version).file : undefined;
  }

  #open(name: string, text: Text): void {
    this.#file = name;
    this.#view.setState(this.#state(name, text));
    void loadLanguage(name).then((language) => {
      if (language && this.#file === name) {
        this.#view.dispatch({ effects: this.#language.reconfigure(language) });
      }
    });
  }

  #state(name: string, doc: Text): EditorState {
    const extensions = [
      EditorState.readOnly.of(true),
      EditorView.editable.of(false),
      EditorView.cspNonce.of(this.nonce),
      EditorView.contentAttributes.of({ "aria-label": `Code of ${name}`, tabindex: "0" }),
      lineNumbers(),
      highlightSpecialChars(),
      syntaxHighlighting(classHighlighter),
      this.#language.of([]),
      theme,
      decorations,
    ];
    return EditorState.create({ doc, extensions });
  }

  #list(files: Files): void {
    const names = [...files.keys()];
    if (names.join("\n") !== this.#names) {
      this.#names = names.join("\n");
      const buttons = names.map((name) => {
        const button = h("button", {}, name);
        button.onclick = () => this.show(this.#index, name);
        return button;
      });
      fill(this.tabs, ...buttons);
    }
    for (const [i, button] of [...this.tabs.children].entries()) {
      button.setAttribute("aria-pressed", String(names[i] === this.#file));
    }
  }
}
