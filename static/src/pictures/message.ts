// Reads the messages that a program sends. Any program can forge them, so they
// become numbers, plain text and PNG pixels of bounded size, or nothing.

const MAX_MESSAGE = 1 << 20;
const MAX_SIDE = 2000;
const [MAX_ROWS, MAX_COLUMNS, MAX_CELL] = [61, 31, 80];

/** The number of the terminal's escape sequence that carries them. */
export const PICTURE_SEQUENCE = 7770;

export type Operation = readonly unknown[];
export type Plot = { kind: "image"; id: number; url: string; text: string };
export type Table = { kind: "table"; cells: string[][]; rows: number; columns: number };
export type Picture = Plot | Table | { kind: "turtle"; ops: Operation[] };

/** Joins sequences. Each starts with ^ if it is a message's first, then . if it is the last. */
export class Pieces {
  private text: string | undefined;

  /** Returns the message that data completes, if any. */
  add(data: string): unknown {
    if (data[0] === "^") this.text = "";
    if (this.text === undefined) return undefined;
    const text = this.text + data.slice(2);
    const fits = text.length <= MAX_MESSAGE;
    this.text = fits && data[1] !== "." ? text : undefined;
    try {
      return fits && data[1] === "." ? JSON.parse(text) : undefined;
    } catch {
      return undefined;
    }
  }
}

export function asText(value: unknown, most: number): string {
  return typeof value === "string" ? value.slice(0, most) : "";
}

export function asNumber(value: unknown, least = -1e9, most = 1e9): number {
  return Math.max(least, Math.min(typeof value === "number" ? value : 0, most));
}

export function asList(value: unknown, most: number): unknown[] {
  return Array.isArray(value) ? value.slice(0, most) : [];
}

/** A small file can claim a huge size, so the header is read before the browser decodes it. */
function isSmallPng(base64: string): boolean {
  if (!/^iVBORw0KGgoAAAANSUhEU[A-Za-z0-9+/]{11,}={0,2}$/.test(base64)) return false;
  const header = Uint8Array.from(atob(base64.slice(0, 32)), (byte) => byte.charCodeAt(0));
  return [16, 20].every((at) => new DataView(header.buffer).getUint32(at) <= MAX_SIDE);
}

export function readPicture(message: unknown): Picture | undefined {
  const { kind, id, png, text, cells, rows, columns, ops } = Object(message);
  if (kind === "image" && isSmallPng(asText(png, MAX_MESSAGE))) {
    const url = `data:image/png;base64,${asText(png, MAX_MESSAGE)}`;
    return { kind, id: asNumber(id), url, text: asText(text, 300) };
  }
  if (kind === "table") {
    const row = (line: unknown) => asList(line, MAX_COLUMNS).map((cell) => asText(cell, MAX_CELL));
    const size = { rows: asNumber(rows, 0), columns: asNumber(columns, 0) };
    return { kind, cells: asList(cells, MAX_ROWS).map(row), ...size };
  }
  if (kind === "turtle") return { kind, ops: asList(ops, 1000).filter(Array.isArray) };
  return undefined;
}

/** Takes the pictures out of a whole run's output. A limit may have cut the last one short. */
export function splitOutput(output: string): { text: string; pictures: Picture[] } {
  const [pieces, pictures] = [new Pieces(), [] as Picture[]];
  const sequence = new RegExp(`\\x1b\\]${PICTURE_SEQUENCE};([^\\x07]*)\\x07?`, "g");
  const text = output.replace(sequence, (_, data: string) => {
    const picture = readPicture(pieces.add(data));
    if (picture) pictures.push(picture);
    return "";
  });
  return { text, pictures };
}
