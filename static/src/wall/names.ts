// Finds people's names in what they wrote, as in a comment at the top of a program.

/** A word of two letters or more. */
export const WORD = /[\p{L}\p{M}]{2,}/gu;

/** The words of names. Lower case is left out, since one Max would hide every max(). */
export function wordsOf(names: string[]): Set<string> {
  const words = names.flatMap((name) => name.match(WORD) ?? []);
  const capital = (word: string) => word.replace(/^./u, (first) => first.toUpperCase());
  return new Set(words.flatMap((word) => [capital(word), word.toUpperCase()]));
}

export const dots = (word: string): string => "•".repeat(word.length);

/** The text without those words. Its length stays, so that a cursor in it does too. */
export function hide(words: Set<string>, text: string): string {
  return text.replace(WORD, (word) => (words.has(word) ? dots(word) : word));
}
