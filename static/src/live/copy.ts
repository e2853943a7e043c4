// Copies a teacher's file over the student's, and keeps theirs at hand to put back.
import { announce, byId, fill, h } from "../dom.ts";
import type { Draft } from "../draft/index.ts";
import type { FileTabs } from "../workspace/files.ts";

/** For each file that was copied over: the student's text, and what took its place. */
type Kept = [name: string, { own: string; copied: string }][];

export class Copier {
  private readonly bar = h("div", { class: "copied" });
  private readonly key: string;
  private readonly kept: Map<string, Kept[number][1]>;

  /** `owner` names the person and the draft. */
  constructor(
    private readonly draft: Draft,
    private readonly files: FileTabs,
    owner: string,
  ) {
    this.key = `copied-over/${owner}`;
    this.kept = new Map(this.load());
    byId("editors").before(this.bar);
    this.update();
  }

  copy(name: string, content: string): void {
    const own = this.draft.files().find((file) => file.name === name)?.content;
    // A second copy must not put the first in the place of the student's own text.
    const earlier = this.kept.get(name);
    if (earlier && earlier.copied === own) earlier.copied = content;
    else if (own?.trim() && own !== content) this.kept.set(name, { own, copied: content });
    this.write(name, content);
    announce(`${name} is now a copy of your teacher's.`);
  }

  private write(name: string, content: string): void {
    // Only a file that has an editor can undo.
    this.files.show(name);
    this.draft.write(name, content);
    this.files.show(name);
    this.draft.view(name)?.focus();
    this.update();
  }

  private update(): void {
    const rows = [...this.kept].map(([name, { own }]) => {
      const back = h("button", { class: "button small" }, "Put my code back");
      const keep = h("button", { class: "button small quiet" }, "Keep the copy");
      back.onclick = () => {
        this.kept.delete(name);
        this.write(name, own);
      };
      keep.onclick = () => {
        this.kept.delete(name);
        this.draft.view(name)?.focus();
        this.update();
      };
      return h("div", { class: "row" }, h("p", {}, `You copied over ${name}.`), back, keep);
    });
    fill(this.bar, ...rows);
    try {
      if (rows.length > 0) sessionStorage.setItem(this.key, JSON.stringify([...this.kept]));
      else sessionStorage.removeItem(this.key);
    } catch {
      // Without storage the offer lasts until a reload. The draft's history has the text for longer.
    }
  }

  private load(): Kept {
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? "[]") as Kept;
    } catch {
      return [];
    }
  }
}
