// Keeps a visitor's edits for as long as the tab lives, so the next person at the computer gets the starter.
// A browser that blocks third-party cookies denies the frame its storage, so embed.js keeps
// them in the page's too, and hands them back in the frame's address.
import type { SourceFile } from "../author/types.ts";
import { tell } from "./host.ts";

/** A snippet's text is in the address, so each snippet has a place of its own. */
const key = `embed ${location.href}`;

function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function keep(files: SourceFile[]): void {
  attempt(() => sessionStorage.setItem(key, JSON.stringify(files)));
  tell("edit", { files });
}

/** Returns the edited files, given what the page handed back, if anything. */
export function kept(handedBack: string | null): SourceFile[] | undefined {
  return attempt(() =>
    JSON.parse(handedBack ?? sessionStorage.getItem(key) ?? "").map((file: SourceFile) => ({
      name: String(file.name),
      content: String(file.content),
    })),
  );
}
