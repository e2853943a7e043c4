// Exercises whose program is a Jupyter notebook.
import { asLines, isNotebook, parse, roleOf, sourceOf, write } from "../notebook/file.ts";
import type { Options } from "./fields.ts";
import type { Doc, SourceFile } from "./types.ts";

const MAX_LABEL = 50;

export function starterNotebook({ starter, settings }: Doc): SourceFile | undefined {
  const notebooks = starter.filter(({ name }) => isNotebook(name));
  return notebooks.find(({ name }) => name === settings.main) ?? notebooks[0];
}

/** A notebook with code in a cell for the student's answer, and a cell for a test. */
export function notebookOf(code: string): string {
  const cell = (id: string, source: string, role: object) => ({
    cell_type: "code",
    id,
    metadata: { nbgrader: { grade_id: id, schema_version: 3, ...role } },
    source: asLines(source),
    execution_count: null,
    outputs: [],
  });
  const cells = [
    cell("answer", code, { solution: true, grade: false, locked: false }),
    cell("check", "# A test runs here.", { solution: false, grade: true, locked: true, points: 1 }),
  ];
  const kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  return write({ cells, metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 });
}

/** The starter's cells whose place a test can take. */
export function testCells(doc: Doc): Options {
  let cells: ReturnType<typeof parse>["cells"];
  try {
    cells = parse(starterNotebook(doc)?.content ?? "").cells;
  } catch {
    return [];
  }
  return cells.flatMap((cell, at): Options => {
    const key = String(cell.metadata?.nbgrader?.grade_id ?? cell.id ?? "");
    if (!key || cell.cell_type !== "code" || roleOf(cell) === "answer") return [];
    return [[key, `Cell ${at + 1}: ${sourceOf(cell).trim().split("\n")[0]?.slice(0, MAX_LABEL)}`]];
  });
}
