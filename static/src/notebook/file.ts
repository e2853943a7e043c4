// A notebook's file, as far as the page reads and writes it. exercises/notebook has the full rules.

export const MAX_NOTEBOOK_MB = 32;
export const MAX_CELLS = 1000;
const TYPES = ["code", "markdown", "raw"];

export interface StoredCell {
  cell_type: string;
  id?: string;
  source: string | string[];
  metadata?: { nbgrader?: Record<string, unknown> };
  attachments?: unknown;
  outputs?: unknown[];
  execution_count?: null;
}

export interface Stored {
  cells: StoredCell[];
  metadata?: Record<string, unknown>;
  nbformat?: number;
  nbformat_minor?: number;
}

/** Its message follows the file's name. */
export class NotNotebook extends Error {}

export const isNotebook = (name: string) => /\.ipynb$/i.test(name);

export const sourceOf = ({ source }: StoredCell) =>
  [source ?? ""].flat().join("").replace(/\r\n?/g, "\n");

/** Each line gets a line of the file, so that history and comments can follow it. */
export const asLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** What nbgrader's marks make of a cell. */
export function roleOf({ metadata, cell_type }: StoredCell): string {
  const { solution, grade, locked, task } = Object(metadata?.nbgrader);
  if (solution) return "answer";
  if (grade && cell_type === "code") return "test";
  return grade || locked || task ? "locked" : "";
}

export function parse(text: string): Stored {
  let file: Stored;
  try {
    file = Object(JSON.parse(text));
  } catch {
    throw new NotNotebook("is not a notebook: save it again from Jupyter, as .ipynb");
  }
  if ((file.nbformat ?? 4) !== 4) {
    throw new NotNotebook("is a notebook of another format than 4: open it in Jupyter and save it");
  }
  const isSound = (cell: StoredCell) =>
    TYPES.includes(cell?.cell_type) && [cell.source].flat().every((s) => typeof s === "string");
  if (!Array.isArray(file.cells) || !file.cells.every(isSound)) {
    throw new NotNotebook("is not a notebook, or its cells are damaged");
  }
  if (file.cells.length > MAX_CELLS) throw new NotNotebook(`has more than ${MAX_CELLS} cells`);
  return file;
}

export const write = (file: Stored) => `${JSON.stringify(file, null, 1)}\n`;

/** A notebook's text without its stored outputs, which every run makes anew. */
export function stripOutputs(text: string): string {
  const file = parse(text);
  for (const cell of file.cells) {
    cell.source = asLines(sourceOf(cell));
    if (cell.cell_type === "code") Object.assign(cell, { execution_count: null, outputs: [] });
  }
  const { kernelspec, language_info } = Object(file.metadata);
  return write({ ...file, metadata: { kernelspec, language_info } });
}

export function newCell(file: Stored, cell_type: string): StoredCell {
  const id = Math.random().toString(16).slice(2, 10);
  return {
    cell_type,
    ...(cell_type === "code" && { execution_count: null, outputs: [] }),
    ...((file.nbformat_minor ?? 0) >= 5 && { id }),
    metadata: {},
    source: [],
  };
}

/** The one replacement that turns a text into another. It splits no surrogate pair. */
export function difference(old: string, now: string): { from: number; to: number; insert: string } {
  const most = Math.min(old.length, now.length);
  const isTrail = (at: number) => /[\udc00-\udfff]/.test(old[at] ?? "");
  let [from, tail] = [0, 0];
  while (from < most && old[from] === now[from]) from++;
  if (isTrail(from)) from--;
  while (tail < most - from && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  if (isTrail(old.length - tail)) tail--;
  return { from, to: old.length - tail, insert: now.slice(from, now.length - tail) };
}
