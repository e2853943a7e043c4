// The draft as files and folders, and what may be done to them. Each change either happens
// whole or returns a sentence that says why not.
import type { Draft } from "../draft/index.ts";
import { recall, remember } from "../remember.ts";
import type { SourceFile } from "./files.ts";
import { DATA, dataAddress, fetchGiven, type Given, isData } from "./given.ts";
import { clashFault, DEFAULT_FILE_KB, fileFault, foldersOf, nameFault, within } from "./names.ts";
import type { WorkbenchOptions } from "./workbench.ts";

export type Refusal = string | undefined;

export class Project {
  /** A draft holds only files, so this browser keeps the folders that have none yet. */
  private empty: string[];
  private readonly listeners: (() => void)[] = [];

  constructor(
    readonly draft: Draft,
    readonly options: WorkbenchOptions,
    public given: Given,
  ) {
    const kept = recall(`folders.${options.storageKey}`) ?? "";
    this.empty = kept.split("\n").filter((path) => !nameFault(path));
  }

  /** Hears when a file or folder comes or goes, or may no longer be changed. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  changed(): void {
    for (const listener of this.listeners) listener();
  }

  get limitKB(): number {
    return this.given.source_limit || DEFAULT_FILE_KB;
  }

  /** The draft's files and the exercise's data. */
  paths(): string[] {
    return [...this.draft.names(), ...this.given.data.map(({ name }) => `${DATA}/${name}`)];
  }

  folders(): string[] {
    const names = this.draft.names();
    const empty = this.empty.filter((path) => !names.some((name) => within(path, name)));
    return [...new Set([...this.paths(), ...empty.map((path) => `${path}/`)].flatMap(foldersOf))];
  }

  dataAddress(path: string): string {
    return dataAddress(this.options.exercise ?? "", this.options.course ?? "", path);
  }

  isReadOnly(path: string): boolean {
    return isData(path) || this.given.read_only.some(({ name }) => name === path);
  }

  /** Why nothing at or under a path may be changed now, if that is so. */
  locked(path: string): Refusal {
    if (this.draft.readOnly) return "The files cannot be changed at the moment.";
    const kept = isData(path) ? path : this.given.read_only.find((f) => within(f.name, path))?.name;
    return kept && `${kept} is your teacher's, and cannot be changed.`;
  }

  /** Adds a file, or replaces its text. */
  put(name: string, content: string): Refusal {
    const files = this.draft.files();
    if (files.some((file) => file.name === name && file.content === content)) return undefined;
    const others = files.filter((file) => file.name !== name);
    const refusal =
      nameFault(name) ?? this.locked(name) ?? fileFault({ name, content }, others, this.limitKB);
    if (!refusal) this.draft.write(name, content);
    return refusal;
  }

  addFile(name: string): Refusal {
    return this.occupied(name) ?? this.put(name, "");
  }

  addFolder(path: string): Refusal {
    const refusal = this.occupied(path) ?? this.locked(path) ?? nameFault(`${path}/a`);
    if (!refusal) this.keepEmpty([...this.empty, path]);
    return refusal;
  }

  /** The draft's files at or under a path. */
  under(path: string): SourceFile[] {
    return this.draft.files().filter(({ name }) => within(name, path));
  }

  /** Why a file or folder cannot be deleted, if that is so. */
  needed(path: string): Refusal {
    const all = this.draft.names().every((name) => within(name, path));
    return this.locked(path) ?? (all ? "A program needs at least one file." : undefined);
  }

  remove(path: string): Refusal {
    const refusal = this.needed(path);
    if (refusal) return refusal;
    for (const { name } of this.under(path)) this.draft.remove(name);
    this.keepEmpty(this.empty.filter((folder) => !within(folder, path)));
    return undefined;
  }

  /** Renames or moves a file or folder. */
  move(from: string, to: string): Refusal {
    if (from === to) return undefined;
    if (within(to, from)) return `${from} cannot go inside itself.`;
    const refusal = this.locked(from) ?? this.occupied(to, from);
    if (refusal) return refusal;
    const renamed = (path: string) => (within(path, from) ? to + path.slice(from.length) : path);
    const old = this.under(from);
    const moved = old.map(({ name, content }) => ({ name: renamed(name), content }));
    const after = this.draft.files().filter(({ name }) => !within(name, from));
    for (const file of moved) {
      const fault = fileFault(file, after, this.limitKB);
      if (fault) return fault;
      after.push(file);
    }
    // Removed first, since the server judges names and their number at each addition.
    for (const { name } of old) this.draft.remove(name);
    for (const { name, content } of moved) this.draft.write(name, content);
    this.keepEmpty(this.empty.map(renamed));
    return undefined;
  }

  /**
   * Learns what the teacher has published since the page loaded. With `restore`, it also takes back
   * edits to read-only files, over which the server refuses to save, and returns where they are kept.
   */
  async renew(restore: boolean): Promise<string[]> {
    const { exercise, course } = this.options;
    if (!exercise) return [];
    this.given = await fetchGiven(exercise, course);
    const copies: string[] = [];
    for (const { name, content } of restore ? this.given.read_only : []) {
      const mine = this.draft.files().find((file) => file.name === name)?.content;
      if (mine === content) continue;
      let copy = `${name}.mine.txt`;
      for (let n = 2; this.occupied(copy) && n < 100; n++) copy = `${name}.mine-${n}.txt`;
      if (mine && this.put(copy, mine)) continue;
      if (mine) copies.push(copy);
      this.draft.write(name, content);
    }
    this.changed();
    return copies;
  }

  /** Why a new file or folder cannot have a path, if that is so. What is `leaving` does not count. */
  private occupied(path: string, leaving = "/"): Refusal {
    const stays = (other: string) => !within(other, leaving);
    const lower = path.toLowerCase();
    const folder = this.folders().find((other) => stays(other) && other.toLowerCase() === lower);
    const clash = folder && `You already have a folder named ${folder}.`;
    return nameFault(path) ?? clash ?? clashFault(path, this.draft.names().filter(stays));
  }

  private keepEmpty(folders: string[]): void {
    this.empty = folders;
    remember(`folders.${this.options.storageKey}`, folders.join("\n") || null);
    this.changed();
  }
}
