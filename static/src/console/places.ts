// Finds where a traceback or a compiler names a line of the student's files.

export interface Place {
  file: string;
  line: number;
  column?: number | undefined;
}

/** A place, and the part of a text that names it. */
export type Mention = Place & { from: number; to: number };

const NAMED = /File "([^"]+)", line (\d+)|([^\s:()"']+):(\d+)(?::(\d+))?/g;

export function findPlaces(text: string, files: readonly string[]): Mention[] {
  return [...text.matchAll(NAMED)].flatMap((match) => {
    const path = (match[1] ?? match[3] ?? "").replace(/^\/+work\//, "").replace(/^\.\//, "");
    // Java's traces leave out the folder.
    const inFolder = (name: string) => path.endsWith(".java") && name.endsWith(`/${path}`);
    const file = files.includes(path) ? path : files.find(inFolder);
    if (!file) return [];
    const [line, column] = [Number(match[2] ?? match[4]), match[5] ? Number(match[5]) : undefined];
    return [{ file, line, column, from: match.index, to: match.index + match[0].length }];
  });
}
