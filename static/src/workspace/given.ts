// What an exercise puts in the editor besides the student's own files.
import { call } from "../api.ts";
import type { SourceFile } from "./files.ts";

/** Where programs find the exercise's data. No file of a draft has a name that starts with "/". */
export const DATA = "/data";

/** The page's main element hears this when the teacher has published another version. */
export const REPUBLISHED = "sparkler:republished";

export interface Given {
  read_only: SourceFile[];
  data: { name: string; size: number }[];
  /** In KB, or 0 for the default. */
  source_limit: number;
}

export const isData = (path: string) => path.startsWith(DATA);

/** What the page came with. It has the read-only files' names, but not their texts. */
export function givenIn(root: HTMLElement): Given {
  const { given = "{}", sourceLimit = 0 } = root.dataset;
  return { read_only: [], data: [], source_limit: Number(sourceLimit), ...JSON.parse(given) };
}

export function fetchGiven(exercise: string, course = ""): Promise<Given> {
  return call(`/api/exercises/${encodeURIComponent(exercise)}/given?course=${course}`);
}

/** The address of a file under DATA. */
export function dataAddress(exercise: string, course: string, path: string): string {
  const query = new URLSearchParams({ course, name: path.slice(DATA.length + 1) });
  return `/api/exercises/${encodeURIComponent(exercise)}/data?${query}`;
}
