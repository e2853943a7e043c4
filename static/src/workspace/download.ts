// Saves what is on screen to the student's computer.
import { h } from "../dom.ts";
import { isData } from "./given.ts";
import { baseName, within } from "./names.ts";
import type { Project } from "./project.ts";

const KEEP_MS = 60_000;

function save(name: string, content: BlobPart): void {
  // With a type of its own, a browser might add an extension to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

async function bytesOf(project: Project, path: string): Promise<Uint8Array<ArrayBuffer>> {
  if (!isData(path)) return new TextEncoder().encode(project.under(path)[0]?.content);
  const response = await fetch(project.dataAddress(path));
  if (!response.ok) throw new Error(`${path} could not be fetched`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Saves a file as it is, and a folder as a zip. "" is everything: the data lies beside the code. */
export async function download(project: Project, path: string): Promise<void> {
  const paths = project.paths();
  if (paths.includes(path)) return save(baseName(path), await bytesOf(project, path));
  const { zipSync } = await import("./zip.ts");
  const top = baseName(path) || project.options.exercise || "project";
  const entries: Record<string, Uint8Array> = {};
  for (const name of paths.filter((name) => !path || within(name, path))) {
    const inZip = path ? top + name.slice(path.length) : `${top}/${name}`;
    entries[!path && isData(name) ? name.slice(1) : inZip] = await bytesOf(project, name);
  }
  save(`${top}.zip`, zipSync(entries, { level: 1 }) as Uint8Array<ArrayBuffer>);
}
