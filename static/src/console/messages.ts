// What /ws/terminal sends. See docs/api.md.
import type { Diagnostic } from "../editor/marks.ts";

export type Mode = "run" | "repl" | "shell";

export interface Ending {
  exit_code: number;
  message?: string;
  cpu_time: number;
  memory_used: number;
  cause?: string;
  diagnostics?: Diagnostic[];
}

/** A text file that a program wrote or removed. null means no file. */
export interface FileEdit {
  name: string;
  before: string | null;
  after: string | null;
}

export interface Changes {
  edits: FileEdit[];
  listed: { name: string; size: number }[];
  unlisted: number;
}

export type Message =
  | { type: "idle" | "started" | "moved" }
  | { type: "waiting"; place: number }
  | { type: "attached"; end: number }
  | { type: "output"; content: string; end: number }
  | ({ type: "files" } & Changes)
  | ({ type: "complete" } & Ending)
  | { type: "cancelled"; failed: boolean }
  | { type: "error"; message: string };
