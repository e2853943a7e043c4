// Chooses what of a student's code fits a tile.
import type { Tile } from "./types.ts";

export interface Line {
  number: number;
  text: string;
  /** The caret's column, or -1. */
  caret: number;
  /** The first column to show, and whether more than indent lies before it. */
  from: number;
  cut: boolean;
}

/** The lines nearest the last edit that say something, without the indent that they share. */
export function excerpt(tile: Tile, rows: number, columns: number): Line[] {
  const lines = tile.code
    .split("\n")
    .map((text, i) => ({ number: tile.first + i, text, caret: i === tile.line ? tile.column : -1 }))
    .filter((line) => line.caret >= 0 || line.text.trim());
  const edited = lines.findIndex((line) => line.caret >= 0);
  const end = edited < 0 ? lines.length : Math.max(rows, edited + 1 + Math.floor(rows / 3));
  const shown = lines.slice(0, end).slice(-rows);
  const indent = Math.min(...shown.map((line) => line.text.search(/\S|$/)));
  return shown.map((line) => {
    const cut = line.caret - indent > columns - 2;
    return { ...line, from: cut ? line.caret - columns + 3 : indent, cut };
  });
}
