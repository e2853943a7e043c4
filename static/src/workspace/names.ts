// The server's rules for a program's files (exercises/program.go), so that the page can refuse a
// file at once, and the draft is never left unsaved over one.
import type { SourceFile } from "./files.ts";

export const MAX_FILES = 100;
export const DEFAULT_FILE_KB = 50;
const MAX_PROGRAM_BYTES = 4 << 20;
const MAX_NAME_BYTES = 200;
const MAX_DEPTH = 8;

export const byteLength = (text: string) => new TextEncoder().encode(text).length;
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const joinPath = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);
/** Whether a path is `top`, or lies in it. */
export const within = (path: string, top: string) => `${path}/`.startsWith(`${top}/`);

/** The folders around a path, outermost first. */
export function foldersOf(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...foldersOf(folder), folder] : [];
}

export function formatSize(bytes: number): string {
  return bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/** Why no file or folder can have this path, if that is so. */
export function nameFault(path: string): string | undefined {
  const parts = path.split("/");
  const banned = path.match(/[\\:*?"<>|\ufffd\p{C}\p{Zl}\p{Zp}]/u)?.[0];
  if (!path) return "Type a name.";
  if (byteLength(path) > MAX_NAME_BYTES) return "This name is too long.";
  if (banned === "\\") return "Put / between folders, not \\.";
  if (banned) {
    return `A name cannot contain ${/[!-~]/.test(banned) ? banned : "invisible characters"}`;
  }
  if (parts.includes("")) return "A / needs a name on both sides.";
  if (parts.length > MAX_DEPTH) return `Folders can be ${MAX_DEPTH - 1} deep at most.`;
  if (parts.some((part) => /^[.@-]/.test(part))) return "A name cannot start with . or - or @";
  if (parts.some((part) => part !== part.trim())) return "A name cannot start or end with a space.";
  return undefined;
}

/** Case does not tell names apart, so that a download works on Windows and macOS. */
export function clashFault(path: string, taken: readonly string[]): string | undefined {
  const lower = path.toLowerCase();
  for (const other of taken) {
    if (within(lower, other.toLowerCase())) return `You already have a file named ${other}.`;
    if (within(other.toLowerCase(), lower)) return `You already have a folder named ${path}.`;
  }
  return undefined;
}

export function tooLarge(name: string, bytes: number, limitKB: number): string {
  return `${name} is too large: ${formatSize(bytes)}, and the limit for a file is ${limitKB} KB.`;
}

/** Why a file cannot join the others, if that is so. */
export function fileFault(
  { name, content }: SourceFile,
  others: readonly SourceFile[],
  limitKB: number,
): string | undefined {
  const taken = others.map((other) => other.name);
  const fault = nameFault(name) ?? clashFault(name, taken);
  if (fault) return fault;
  if (others.length >= MAX_FILES) return `A program can have ${MAX_FILES} files at most.`;
  const bytes = byteLength(content);
  if (bytes > limitKB * 1024) return tooLarge(name, bytes, limitKB);
  const total = others.reduce((sum, other) => sum + byteLength(other.content), bytes);
  if (total > MAX_PROGRAM_BYTES) return `With ${name}, the files would be over 4 MB together.`;
  return undefined;
}
