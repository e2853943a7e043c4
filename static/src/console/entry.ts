// Beginners expect Run to start the file that they are looking at.
import type { SourceFile } from "../workspace/files.ts";

/** The languages in which a file runs only if another names it. */
const SCRIPT = /([^/]+)\.(py|[cm]?js)$/;

/** Whether a script surely has no part in the program that starts in `main`. */
export function leftOut(name: string, main: string, files: readonly SourceFile[]): boolean {
  const stem = name.match(SCRIPT)?.[1];
  // A folder's own file is imported by the folder's name.
  if (!stem || stem === "__init__" || stem === "index" || name === main) return false;
  const others = files.filter((file) => file.name !== name);
  return (
    others.some((file) => file.name === main) && !others.some((file) => file.content.includes(stem))
  );
}
