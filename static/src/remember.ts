// Choices that this browser keeps. Where storage is forbidden or full, they last as long as the page.

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(`sparkler.${key}`);
  } catch {
    return null;
  }
}

/** null forgets. */
export function remember(key: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(`sparkler.${key}`);
    else localStorage.setItem(`sparkler.${key}`, value);
  } catch {
    // See the file's comment.
  }
}
