// Reads a text file as people save them, by the rules of exercises.DecodeText.

/** Its message follows the file's name. */
export class NotText extends Error {}

const UTF8_LETTER = /[^\0-\x7f\ufffd]/;

function strictly(encoding: string, bytes: Uint8Array, partial: boolean): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: partial });
  } catch {
    return undefined;
  }
}

function isBinary(text: string): boolean {
  let controls = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    // Tab to carriage return, Ctrl-Z and Escape all occur in text.
    if (code < 9 || (code > 13 && code < 32 && code !== 26 && code !== 27)) controls++;
  }
  return text.includes("\0") || controls > text.length / 50;
}

/**
 * UTF-8 with or without a byte-order mark, UTF-16 with one, or else Windows-1252. Lines end in
 * LF in the result. `partial` says that the bytes may stop within a character.
 */
export function decodeText(bytes: Uint8Array, partial = false): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[mark] ?? "utf-8";
  const exact = strictly(encoding, bytes, partial);
  const text = exact ?? new TextDecoder("windows-1252").decode(bytes);
  if (isBinary(text) || text.startsWith("%PDF-")) throw new NotText("is not a text file");
  if (exact === undefined) {
    // Either reading would garble a part of it.
    if (encoding !== "utf-8" || UTF8_LETTER.test(new TextDecoder().decode(bytes))) {
      throw new NotText("mixes two encodings, so save it as UTF-8 first");
    }
  }
  return text.replace(/^\ufeff+/, "").replace(text.includes("\n") ? /\r*\n|\r/g : /\r/g, "\n");
}
