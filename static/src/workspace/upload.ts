// Brings files from the student's computer into the project.
import { isNotebook, MAX_NOTEBOOK_MB, NotNotebook, stripOutputs } from "../notebook/file.ts";
import { askFirst } from "./ask.ts";
import { decodeText, NotText } from "./decode.ts";
import type { SourceFile } from "./files.ts";
import { joinPath, MAX_FILES, nameFault, tooLarge } from "./names.ts";
import type { Project } from "./project.ts";

/** A file and its path below what was chosen or dropped. */
export type Arrival = [path: string, file: File];

/** What editors and systems leave in a folder. */
const CLUTTER = /^(\..*|__pycache__|__MACOSX|node_modules|Thumbs\.db|desktop\.ini)$/i;
const MAX_ENTRIES = 10 * MAX_FILES;

/** What was dropped, with all that its folders hold. Call it before the event ends. */
export async function dropped({ items }: DataTransfer): Promise<Arrival[]> {
  const tops = [...items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found: Arrival[] = [];
  let seen = 0;
  async function visit(entry: FileSystemEntry): Promise<void> {
    if (++seen > MAX_ENTRIES || found.length > MAX_FILES) {
      throw new Error(`nothing was uploaded: a program can have ${MAX_FILES} files at most`);
    }
    if (entry.isFile) {
      const file = new Promise<File>((ok, no) => (entry as FileSystemFileEntry).file(ok, no));
      found.push([entry.fullPath.slice(1), await file]);
      return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const more = () => new Promise<FileSystemEntry[]>((ok, no) => reader.readEntries(ok, no));
    for (let batch = await more(); batch.length > 0; batch = await more()) {
      for (const child of batch) if (!CLUTTER.test(child.name)) await visit(child);
    }
  }
  for (const top of tops) {
    if (top instanceof File) found.push([top.name, top]);
    else if (top) await visit(top);
  }
  return found;
}

/** The file's text, or a sentence on why there is none. */
async function read(name: string, file: File, limitKB: number): Promise<SourceFile | string> {
  const fault = nameFault(name);
  if (fault) return `${name} was left out. ${fault}`;
  if (/\.zip$/i.test(name)) return `${name} is an archive. Unpack it, and upload its files.`;
  // UTF-16 with Windows line ends can shrink to a quarter.
  const most = isNotebook(name) ? MAX_NOTEBOOK_MB << 20 : 4 * limitKB * 1024 + 2;
  if (isNotebook(name) && file.size > most) {
    return `${name} is larger than ${MAX_NOTEBOOK_MB} MB. Clear its outputs in Jupyter, and upload it again.`;
  }
  try {
    const bytes = new Uint8Array(await file.slice(0, most).arrayBuffer());
    const content = decodeText(bytes, file.size > most);
    if (isNotebook(name)) return { name, content: stripOutputs(content) };
    return file.size > most ? tooLarge(name, file.size, limitKB) : { name, content };
  } catch (error) {
    if (!(error instanceof NotText || error instanceof NotNotebook))
      return `${name} could not be read.`;
    return `${name} was left out: it ${error.message}.`;
  }
}

/** Resolves to the names of the files that were taken, and a sentence for each that was not. */
export async function upload(
  project: Project,
  arrivals: readonly Arrival[],
  folder: string,
): Promise<{ taken: string[]; refusals: string[] }> {
  const [taken, refusals]: [string[], string[]] = [[], []];
  const files: SourceFile[] = [];
  const { main } = project.options;
  const notebooks = arrivals.filter(([path]) => isNotebook(path));
  for (const [path, file] of arrivals) {
    // macOS stores an accent apart from its letter, and nobody types it so.
    let name = joinPath(folder, path.normalize("NFC"));
    // A notebook comes back under whatever name it was saved as, such as "week1 (2).ipynb".
    const isAnswer = notebooks.length === 1 && isNotebook(name) && isNotebook(main);
    if (isAnswer && !project.draft.names().includes(name)) name = main;
    const result = project.locked(name) ?? (await read(name, file, project.limitKB));
    if (typeof result === "string") refusals.push(result);
    else files.push(result);
  }
  const own = new Map(project.draft.files().map(({ name, content }) => [name, content]));
  const clashes = files.filter(({ name, content }) => own.get(name) && own.get(name) !== content);
  const names = clashes.map(({ name }) => name).join(", ");
  const replace =
    !names || (await askFirst("Replace what you have?", `You already have ${names}.`, "Replace"));
  for (const file of files) {
    if (!replace && clashes.includes(file)) continue;
    const refusal = project.put(file.name, file.content);
    if (!refusal) taken.push(file.name);
    else refusals.push(refusal.includes(file.name) ? refusal : `${file.name}: ${refusal}`);
  }
  return { taken, refusals };
}
