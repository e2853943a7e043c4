// Takes what programs write into the draft, and lists the files that cannot join it.
import { fill, h } from "../dom.ts";
import { count } from "../format.ts";
import type { Workbench } from "../workspace/workbench.ts";
import type { Changes, FileEdit } from "./messages.ts";

function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

export class WrittenFiles {
  /** The text last taken from a program, for each file that the server may not know to have it. */
  private readonly taken = new Map<string, string | null>();
  /** The new files that the tree has been opened for. */
  private known = new Set<string>();
  /** The editor's files that the sandbox is to get again, since a change to them was refused. */
  refused: string[] = [];

  constructor(
    private readonly bench: Workbench,
    private readonly project: string,
    private readonly list: HTMLElement,
  ) {}

  /** Returns a sentence for each change that was not taken. */
  take({ edits, listed, unlisted }: Changes): string[] {
    const files = new Map(this.bench.files().map(({ name, content }) => [name, content]));
    const [troubles, downloads] = [[] as string[], [...listed]];
    for (const name of this.taken.keys()) {
      if (!edits.some((edit) => edit.name === name)) this.taken.delete(name);
    }
    this.refused = [];
    for (const edit of edits) {
      const trouble = this.apply(edit, files.get(edit.name) ?? null);
      if (trouble === undefined) continue;
      if (edit.before === null && !files.has(edit.name)) {
        downloads.push({ name: edit.name, size: new Blob([edit.after ?? ""]).size });
      } else if (!this.bench.draft.readOnly) {
        troubles.push(trouble);
        this.refused.push(edit.name);
      }
    }
    this.show(downloads, unlisted);
    const made = [...edits.filter((edit) => edit.before === null), ...listed].map(
      ({ name }) => name,
    );
    if (made.some((name) => !this.known.has(name))) this.bench.showTree();
    this.known = new Set(made);
    return troubles;
  }

  /** Makes one change unless the file has been typed in since. Returns why not. */
  private apply({ name, before, after }: FileEdit, now: string | null): string | undefined {
    if (now === after) return undefined;
    if (now !== before && now !== this.taken.get(name)) {
      return `You and a program both changed ${name}. Your text was kept.`;
    }
    const refusal = after === null ? this.bench.removeFile(name) : this.bench.putFile(name, after);
    if (refusal === undefined) this.taken.set(name, after);
    return refusal && `A program's change to ${name} was not kept. ${refusal}`;
  }

  private show(files: Changes["listed"], more: number): void {
    const items = files.map(({ name, size: bytes }) => {
      const href = `/terminal/file?${new URLSearchParams({ project: this.project, name })}`;
      // In a new tab, the news that the file has gone does not replace the workspace.
      const link = h("a", { href, target: "_blank", title: `Download ${name}` }, name);
      return h("li", {}, link, " ", h("small", {}, size(bytes)));
    });
    if (more > 0) items.push(h("li", {}, h("small", {}, `and ${count(more, "more file")}`)));
    const list = h("ul", { "aria-label": "Files to download" }, ...items);
    const heading = h("p", {}, "Written by your program, not saved");
    // Drawing the same again would take the focus from a link.
    if (this.list.lastElementChild?.isEqualNode(list)) return;
    fill(this.list, ...(items.length > 0 ? [heading, list] : []));
  }
}
