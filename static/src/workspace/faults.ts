// Finds what a result has to say about lines of the student's files.
import type { Diagnostic } from "../editor/marks.ts";
import type { Result } from "../result/types.ts";
import type { SourceFile } from "./files.ts";

/** Leaves out repeats, and lines that were edited while the tests ran. */
export function faultsIn(result: Result, graded: SourceFile[], now: SourceFile[]): Diagnostic[] {
  const parts = [result, ...result.tests] as { diagnostics?: Diagnostic[] }[];
  const textAt = (files: SourceFile[], { file, line }: Diagnostic) =>
    files.find(({ name }) => name === file)?.content.split("\n")[line - 1];
  const all = parts.flatMap((part) => part.diagnostics ?? []);
  const distinct = new Map(all.map((one) => [`${one.file}:${one.line}:${one.message}`, one]));
  return [...distinct.values()].filter((one) => textAt(graded, one) === textAt(now, one));
}
