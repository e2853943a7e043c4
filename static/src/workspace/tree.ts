// The tree of files and folders, with the keys that the WAI-ARIA pattern gives it.
import { byId, fill, h, icon } from "../dom.ts";
import { isData } from "./given.ts";
import { baseName, folderOf, foldersOf, within } from "./names.ts";
import type { Project } from "./project.ts";

export interface TreeActions {
  /** `enter` says that the keyboard should follow into the editor. */
  open(file: string, enter: boolean): void;
  rename(path: string): void;
  remove(path: string): void;
  moveInto(path: string, folder: string): void;
  onSelect(): void;
}

const DRAGGED = "application/x-sparkler-path";
const natural = new Intl.Collator(undefined, { numeric: true }).compare;

function pathAt({ target }: Event): string | undefined {
  return (target as Element).closest<HTMLElement>("[role=treeitem]")?.dataset.path;
}

export class Tree {
  selected = "";
  private readonly root = byId("file-tree");
  private readonly closed = new Set<string>();
  private readonly rows = new Map<string, HTMLElement>();
  private folders: string[] = [];

  constructor(
    private readonly project: Project,
    private readonly actions: TreeActions,
  ) {
    this.root.onclick = (event) => this.activate(pathAt(event), false);
    this.root.addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
    this.enableDragging();
    project.onChange(() => this.draw());
  }

  /** The folder that new files go in. */
  get folder(): string {
    return this.folderAt(this.selected);
  }

  /** The student's folder that an event happened in, or "" for the top. */
  folderUnder(event: Event): string {
    return this.folderAt(pathAt(event) ?? "");
  }

  isFolder(path: string): boolean {
    return this.folders.includes(path);
  }

  select(path: string): void {
    this.selected = path;
    for (const folder of foldersOf(path)) this.closed.delete(folder);
    this.draw();
  }

  focus(): void {
    this.root.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  }

  private folderAt(path: string): string {
    if (isData(path)) return "";
    return this.isFolder(path) ? path : folderOf(path);
  }

  private draw(): void {
    const focused = this.root.contains(document.activeElement);
    this.folders = this.project.folders();
    const inside = new Map<string, string[]>();
    const rank = (path: string) => (isData(path) ? 2 : Number(!this.isFolder(path)));
    for (const path of [...this.folders, ...this.project.paths()]) {
      const siblings = inside.get(folderOf(path)) ?? [];
      inside.set(folderOf(path), siblings);
      siblings.push(path);
    }
    this.rows.clear();
    const walk = (folder: string, level: number) => {
      const paths = inside.get(folder) ?? [];
      const order = level === 1 ? rank : (path: string) => Number(!this.isFolder(path));
      paths.sort((a, b) => order(a) - order(b) || natural(a, b));
      for (const [i, path] of paths.entries()) {
        this.rows.set(path, this.row(path, level, i + 1, paths.length));
        if (!this.closed.has(path)) walk(path, level + 1);
      }
    };
    walk("", 1);
    fill(this.root, ...this.rows.values());
    const [first] = this.rows.values();
    (this.rows.get(this.selected) ?? first)?.setAttribute("tabindex", "0");
    if (focused) this.focus();
    this.actions.onSelect();
  }

  private row(path: string, level: number, position: number, siblings: number): HTMLElement {
    const [folder, readOnly] = [this.isFolder(path), this.project.isReadOnly(path)];
    const name = level === 1 ? path : baseName(path);
    const row = h(
      "div",
      {
        role: "treeitem",
        tabindex: "-1",
        title: path,
        draggable: String(!this.project.locked(path)),
        "data-path": path,
        "aria-label": readOnly ? `${name}, read-only` : name,
        "aria-level": String(level),
        "aria-posinset": String(position),
        "aria-setsize": String(siblings),
        "aria-selected": String(path === this.selected),
        ...(folder && { "aria-expanded": String(!this.closed.has(path)) }),
      },
      icon(folder ? "chevron" : "file"),
      h("span", {}, name),
      readOnly && icon("lock"),
    );
    row.style.setProperty("--level", String(level));
    return row;
  }

  private activate(path: string | undefined, enter: boolean): void {
    if (!path) return;
    if (this.isFolder(path) && !this.closed.delete(path)) this.closed.add(path);
    this.select(path);
    if (!this.isFolder(path)) this.actions.open(path, enter);
  }

  /** Reports whether the key was the tree's. */
  private press(event: KeyboardEvent): boolean {
    const path = pathAt(event);
    if (!path || event.ctrlKey || event.metaKey || event.altKey) return false;
    const paths = [...this.rows.keys()];
    const at = paths.indexOf(path);
    const open = this.isFolder(path) && !this.closed.has(path);
    const go = (to: string | undefined) => to && this.select(to);
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => go(paths[at + 1]),
      ArrowUp: () => go(paths[at - 1]),
      Home: () => go(paths[0]),
      End: () => go(paths.at(-1)),
      ArrowLeft: () => (open ? this.activate(path, false) : go(folderOf(path))),
      ArrowRight: () => {
        if (open) go(paths.find((other) => folderOf(other) === path));
        else if (this.isFolder(path)) this.activate(path, false);
      },
      Enter: () => this.activate(path, true),
      " ": () => this.activate(path, false),
      F2: () => this.actions.rename(path),
      Delete: () => this.actions.remove(path),
    };
    keys[event.key]?.();
    return event.key in keys;
  }

  private enableDragging(): void {
    const { root } = this;
    const mark = (folder: string | undefined) => {
      root.classList.toggle("target", folder === "");
      for (const [path, row] of this.rows) {
        row.classList.toggle("target", Boolean(folder) && within(path, folder ?? ""));
      }
    };
    root.ondragstart = (event) => event.dataTransfer?.setData(DRAGGED, pathAt(event) ?? "");
    root.ondragover = (event) => {
      const types = event.dataTransfer?.types ?? [];
      if (!types.includes(DRAGGED) && !types.includes("Files")) return;
      event.preventDefault();
      mark(this.folderUnder(event));
    };
    root.ondragleave = () => mark(undefined);
    // An upload's drop does not get as far as the tree.
    window.addEventListener("drop", () => mark(undefined), { capture: true });
    root.ondrop = (event) => {
      const path = event.dataTransfer?.getData(DRAGGED);
      if (!path) return;
      event.preventDefault();
      this.actions.moveInto(path, this.folderUnder(event));
    };
  }
}
