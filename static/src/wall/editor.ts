// A draft on the wall: a student's, or the teacher's own.
import { EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { sentence } from "../api.ts";
import { fill, h } from "../dom.ts";
import { type Draft, openDraft } from "../draft/index.ts";
import type { Cursor } from "../draft/peers.ts";
import { loadLanguage } from "../editor/language.ts";
import { editorSetup } from "../editor/setup.ts";
import type { Exercise } from "../live/desk.ts";
import { wrapping } from "../live/wrap.ts";
import { enableTabs, selectTab } from "../tabs.ts";
import { fetchGiven } from "../workspace/given.ts";
import { arrange } from "./steady.ts";
import type { Wall } from "./wall.ts";

export interface Choice {
  exercise: Exercise;
  /** Whose draft it is, unless the teacher's own. A student's opens to be read, and follows them. */
  student?: number;
  /** What each file's editor has besides the usual. */
  extend?(file: string): Extension;
  /** Another file is shown. */
  onShow?(): void;
  /** The teacher has chosen a file. */
  onPick?(file: string): void;
  closed: AbortSignal;
}

const SCROLL_KEYS = /^(Arrow(Up|Down)|Page(Up|Down)|Home|End)$/;
const isMain = (name: string) => /^main\./i.test(name);

let serial = 0;

export class DraftEditor {
  private readonly list = h("div", { role: "tablist", "aria-label": "Files" });
  private readonly editors = h("div", { class: "editors" });
  private readonly trouble = h("p", { class: "notice warn", role: "alert", hidden: "" });
  /** It shows while the teacher reads elsewhere, and the student is not followed. */
  private readonly rejoin = h("button", { class: "button small", hidden: "" }, "Follow again");
  readonly tools = h("div", { class: "row" }, this.rejoin);
  private readonly bar = h("div", { class: "pane-bar" }, this.list, this.tools);
  readonly element = h("section", { class: "bench" }, this.bar, this.trouble, this.editors);
  /** It never settles if the editor is closed first. */
  readonly opened: Promise<Draft>;
  /** The file that is shown. */
  file = "";
  private draft: Draft | undefined;
  private cursor: Cursor | undefined;
  /** The exercise's read-only files, whose edits the server would refuse. */
  private fixed: string[] = [];
  private readonly tabs = new Map<string, { tab: HTMLElement; panel: HTMLElement }>();

  constructor(
    private readonly wall: Wall,
    private readonly choice: Choice,
  ) {
    fill(this.editors, h("p", { class: "reading working" }, "Opening the draft…"));
    enableTabs(this.list, (tab) => {
      this.pick(tab.textContent ?? "");
      choice.onPick?.(this.file);
    });
    this.rejoin.onclick = () => this.follow();
    for (const type of ["wheel", "touchmove", "pointerdown"]) {
      this.editors.addEventListener(type, () => this.stay(), { passive: true });
    }
    // Escape lets Tab leave the editor, and must not close the dialog as well.
    this.editors.onkeydown = (event) => {
      if (event.key === "Escape") event.preventDefault();
      if (SCROLL_KEYS.test(event.key)) this.stay();
    };
    this.opened = new Promise((resolve) => void this.open(resolve));
  }

  get view(): EditorView | undefined {
    return this.draft?.view(this.file);
  }

  /** Shows a file, if the draft has it, and stays there while the student works in another. */
  pick(name: string): void {
    if (name !== this.file && this.tabs.has(name)) this.stay();
    this.show(name);
  }

  /** Goes to the student's cursor, and on with it. */
  private follow(): void {
    const focused = this.rejoin === document.activeElement;
    this.rejoin.hidden = true;
    const { cursor } = this;
    if (cursor) this.show(cursor.file);
    if (focused) this.tabs.get(this.file)?.tab.focus();
    if (!cursor || !this.view) return;
    const head = Math.min(cursor.head, this.view.state.doc.length);
    this.view.dispatch({ effects: EditorView.scrollIntoView(head, { y: "center" }) });
  }

  /** Keeps what is shown, wherever the student goes. */
  stay(): void {
    if (this.choice.student) this.rejoin.hidden = false;
  }

  private async open(onOpen: (draft: Draft) => void): Promise<void> {
    const { exercise, student, closed } = this.choice;
    const { course, person } = this.wall.root.dataset;
    const whose = student ? `&student=${student}` : "";
    const given = fetchGiven(exercise.slug, course).catch(() => undefined);
    const draft = await openDraft({
      url: `/api/exercises/${encodeURIComponent(exercise.slug)}/draft?course=${course}${whose}`,
      storageKey: `${person}/${course}/${exercise.slug}${student ? `/of-${student}` : ""}`,
      onState: (state, detail = "The connection was lost") => {
        this.trouble.hidden = state === "saved" || state === "saving";
        this.trouble.textContent = sentence(detail);
      },
      onFiles: () => this.update(),
      onPeers: (peers) => {
        this.cursor = peers.findLast((peer) => peer.owner && peer.cursor)?.cursor;
      },
      follow: (name) => {
        if (!student || !this.rejoin.hidden) return false;
        this.show(name);
        return true;
      },
    });
    this.fixed = (await given)?.read_only.map(({ name }) => name) ?? [];
    if (closed.aborted) return draft.close();
    closed.addEventListener("abort", () => void draft.close());
    draft.readOnly = Boolean(student);
    this.draft = draft;
    this.update();
    onOpen(draft);
  }

  private update(): void {
    if (!this.draft) return;
    const names = this.draft.names().sort((a, b) => Number(isMain(b)) - Number(isMain(a)));
    for (const name of this.tabs.keys()) if (!names.includes(name)) this.tabs.delete(name);
    const tabs = names.map((name) => this.tabs.get(name) ?? this.add(name));
    arrange(
      this.list,
      tabs.map(({ tab }) => tab),
    );
    arrange(
      this.editors,
      tabs.map(({ panel }) => panel),
    );
    this.show(names.includes(this.file) ? this.file : (names[0] ?? ""));
  }

  private add(name: string): { tab: HTMLElement; panel: HTMLElement } {
    const id = `draft-file-${serial++}`;
    const tab = h("button", { type: "button", role: "tab", "aria-controls": id }, name);
    const entry = { tab, panel: h("div", { role: "tabpanel", id, "aria-label": name }) };
    this.tabs.set(name, entry);
    return entry;
  }

  private show(name: string): void {
    const entry = this.tabs.get(name);
    if (!entry || !this.draft) return;
    this.file = name;
    selectTab(entry.tab);
    if (!this.draft.view(name)) {
      const setup = [editorSetup(name, this.wall.root.nonce ?? ""), wrapping];
      if (this.fixed.includes(name)) setup.push(EditorState.readOnly.of(true));
      const view = this.draft.attach(name, entry.panel, [setup, this.choice.extend?.(name) ?? []]);
      void loadLanguage(name).then((language) => {
        if (language) view.dispatch({ effects: StateEffect.appendConfig.of(language) });
      });
    }
    this.choice.onShow?.();
  }
}
