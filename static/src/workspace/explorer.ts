// What students do to files: the tree, its buttons, the menu's entries and dropping.
import { explain } from "../api.ts";
import { announce, byId, enableButton } from "../dom.ts";
import { count } from "../format.ts";
import { recall, remember } from "../remember.ts";
import { askFirst, askName, tell } from "./ask.ts";
import { download } from "./download.ts";
import type { FileTabs } from "./files.ts";
import { isData } from "./given.ts";
import { baseName, folderOf, joinPath, within } from "./names.ts";
import type { Project, Refusal } from "./project.ts";
import { Tree } from "./tree.ts";
import { type Arrival, dropped, upload } from "./upload.ts";

export class Explorer {
  private readonly tree: Tree;

  constructor(
    private readonly project: Project,
    private readonly tabs: FileTabs,
  ) {
    this.tree = new Tree(project, {
      open(file, enter) {
        tabs.show(file);
        if (enter) tabs.focus();
      },
      rename: (path) => void this.rename(path),
      remove: (path) => void this.remove(path),
      moveInto: (path, folder) => {
        const refusal = this.move(path, joinPath(folder, baseName(path)));
        tell(refusal ? [refusal] : []);
      },
      onSelect: () => this.offer(),
    });
    const picker = byId<HTMLInputElement>("upload-input");
    picker.onchange = () => {
      const chosen = [...(picker.files ?? [])].map((file): Arrival => [file.name, file]);
      picker.value = "";
      void this.upload(chosen, this.folder);
    };
    const buttons: Record<string, () => unknown> = {
      "toggle-files": () => remember("tree", String(this.showTree(!this.treeShown))),
      "add-file": () => this.add("file"),
      "add-folder": () => this.add("folder"),
      "tree-upload": () => picker.click(),
      "tree-rename": () => this.rename(this.tree.selected),
      "tree-download": () => this.download(this.tree.selected),
      "tree-remove": () => this.remove(this.tree.selected),
      "menu-upload": () => picker.click(),
      "menu-rename": () => this.rename(tabs.current),
      "menu-download": () => this.download(tabs.current),
      "menu-zip": () => this.download(""),
      "menu-remove": () => this.remove(tabs.current),
    };
    for (const [id, action] of Object.entries(buttons)) enableButton(id, action);
    this.enableDropping();

    let shown = "";
    tabs.onShow = () => {
      if (shown !== tabs.current) this.tree.select(tabs.current);
      shown = tabs.current;
    };
    tabs.onShow();
    // The tree is shown if it holds more than the tabs do, whatever was chosen elsewhere.
    const hasMore = project.paths().length > byId("file-tabs").childElementCount;
    const wide = matchMedia("(min-width: 56rem)").matches;
    this.showTree(wide && (hasMore || recall("tree") === "true"));
  }

  private get treeShown(): boolean {
    return !byId("file-list").hidden;
  }

  private get folder(): string {
    return this.treeShown ? this.tree.folder : "";
  }

  showTree(shown: boolean): boolean {
    byId("file-list").hidden = !shown;
    byId("toggle-files").ariaExpanded = String(shown);
    return shown;
  }

  /** Dims what would be refused. It can still be pressed, and then says why. */
  private offer(): void {
    const { project } = this;
    for (const id of ["add-file", "add-folder", "tree-upload", "menu-upload"]) {
      byId<HTMLButtonElement>(id).disabled = project.draft.readOnly;
    }
    for (const [place, path] of Object.entries({
      tree: this.tree.selected,
      menu: this.tabs.current,
    })) {
      byId(`${place}-rename`).ariaDisabled = String(Boolean(project.locked(path)));
      byId(`${place}-remove`).ariaDisabled = String(Boolean(project.needed(path)));
    }
  }

  private ownFolders(): string[] {
    return this.project
      .folders()
      .filter((path) => !isData(path))
      .sort();
  }

  private async add(kind: "file" | "folder"): Promise<void> {
    const { project, tabs, tree } = this;
    const ending = project.options.main.match(/\.\w+$/)?.[0] ?? ".txt";
    const example = ending === ".java" ? "Helper.java" : `helpers${ending}`;
    let path = "";
    const done = await askName({
      title: `New ${kind}`,
      label: kind === "file" ? "File name" : "Folder name",
      help: kind === "file" ? `With its ending, as in ${example}.` : "",
      button: "Add",
      name: "",
      folder: this.folder,
      folders: this.ownFolders(),
      act(folder, name) {
        path = name && joinPath(folder, name);
        return kind === "file" ? project.addFile(path) : project.addFolder(path);
      },
    });
    if (!done) return;
    if (kind === "file") tabs.show(path);
    tree.select(path);
    (kind === "file" ? tabs : tree).focus();
  }

  private async rename(path: string): Promise<void> {
    const refusal = this.project.locked(path);
    if (refusal) return tell([refusal]);
    const inTree = byId("file-list").contains(document.activeElement);
    const done = await askName({
      title: `Rename or move ${path}`,
      label: "Name",
      help: this.entryWarning(path),
      button: "Save",
      name: baseName(path),
      folder: folderOf(path),
      folders: this.ownFolders().filter((folder) => !within(folder, path)),
      act: (folder, name) => this.move(path, name && joinPath(folder, name)),
    });
    if (done) (inTree ? this.tree : this.tabs).focus();
  }

  private move(from: string, to: string): Refusal {
    const { current } = this.tabs;
    const refusal = this.project.move(from, to);
    if (refusal || from === to) return refusal;
    if (within(current, from)) this.tabs.show(to + current.slice(from.length));
    this.tree.select(to);
    announce(`${from} is now ${to}.`);
    return undefined;
  }

  private entryWarning(path: string): string {
    const { main } = this.project.options;
    return within(main, path) ? `Your program starts in ${main}, and may not run without it.` : "";
  }

  private async remove(path: string): Promise<void> {
    const { project, tree, tabs } = this;
    const inTree = byId("file-list").contains(document.activeElement);
    let refusal = project.needed(path);
    if (!refusal) {
      const holds = tree.isFolder(path) && `It holds ${count(project.under(path).length, "file")}.`;
      const text = [holds, this.entryWarning(path), "History keeps what you had."];
      if (!(await askFirst(`Delete ${path}?`, text.filter(Boolean).join(" "), "Delete"))) return;
      refusal = project.remove(path);
    }
    if (refusal) return tell([refusal]);
    tree.select(tabs.current);
    (inTree ? tree : tabs).focus();
    announce(`${path} is deleted.`);
  }

  private download(path: string): Promise<void> {
    return download(this.project, path).catch(() =>
      tell([
        "The download needs the server, which did not answer. Your own files can still be downloaded one at a time.",
      ]),
    );
  }

  private async upload(arrivals: Arrival[] | Promise<Arrival[]>, folder: string): Promise<void> {
    try {
      const { taken, refusals } = await upload(this.project, await arrivals, folder);
      if (taken[0]) this.tabs.show(taken[0]);
      if (taken.length > 1) this.showTree(true);
      tell(refusals);
      if (refusals.length === 0) announce(`${count(taken.length, "file")} uploaded.`);
    } catch (error) {
      tell([explain(error)]);
    }
  }

  /** Anywhere on the page, or a near miss would leave it for the file. */
  private enableDropping(): void {
    const pane = byId("editor-pane");
    const listen = (type: "dragover" | "drop", act: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        pane.classList.toggle("dropping", type === "dragover");
        act(event);
      };
      document.addEventListener(type, listener, { capture: true });
    };
    listen("dragover", () => {});
    listen("drop", (event) => {
      // The editor would paste the file's text.
      event.stopPropagation();
      if (!event.dataTransfer || document.querySelector("dialog[open]")) return;
      void this.upload(dropped(event.dataTransfer), this.tree.folderUnder(event));
    });
    document.addEventListener("dragleave", ({ relatedTarget }) => {
      if (!relatedTarget) pane.classList.remove("dropping");
    });
  }
}
