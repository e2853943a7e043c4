// Finds a person's name in what they wrote, as in a comment at the top of a program.

/** A word of two letters or more. */
export const WORD = /[\p{L}\p{M}]{2,}/gu;

/** Lower case is left out, since Max and Will would hide max and will. */
export function wordsOf(name: string): Set<string> {
  return new Set(name.match(WORD)?.flatMap((word) => [word, word.toUpperCase()]));
}

export const dots = (word: string): string => "•".repeat(word.length);

/** The text without the name. Its length stays, so that a cursor in it does too. */
export function maskName(name: string, text: string): string {
  const words = wordsOf(name);
  return text.replace(WORD, (word) => (words.has(word) ? dots(word) : word));
}
