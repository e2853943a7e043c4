// Colours one line of code by itself. A parser for each of a thousand tiles would cost too much.
import { type Child, h } from "../dom.ts";

const KEYWORDS = new Set(
  `and as assert async await break case catch class const continue def default del do elif else enum
  except extends final finally for from function global if implements import in instanceof is lambda
  let namespace new not of or pass private protected public raise return sizeof static struct switch
  template this throw throws try typedef typeof using var while with yield fn func impl loop mut
  pub use`.split(/\s+/),
);
const ATOMS = new Set("True False None true false null undefined NULL nullptr".split(" "));
const TYPES = new Set(
  "auto bool boolean char double float int long short unsigned void".split(" "),
);

const REST = String.raw`|("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\x60[^\x60]*\x60?)|(\b\d[\w.]*)|(#?[\p{L}_][\p{L}\p{N}_]*)`;
const PYTHON = new RegExp(`(#.*)${REST}`, "gu");
const BRACES = new RegExp(String.raw`(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\s.*|\/|$))${REST}`, "gu");

function kindOf([text, comment, quoted, number]: RegExpMatchArray, python: boolean): string {
  if (comment) return "comment";
  if (quoted) return "string";
  if (number) return "number";
  if (KEYWORDS.has(text) || text.startsWith("#")) return "keyword";
  if (ATOMS.has(text)) return "atom";
  return !python && TYPES.has(text) ? "typeName" : "";
}

/** The pieces of a line of the named file from a column on, with a caret unless that is negative. */
export function colourLine(line: string, file: string, caret = -1, from = 0): Child[] {
  const pieces: Child[] = [];
  let at = from;
  const add = (to: number, kind: string) => {
    if (to < at) return;
    const holdsCaret = caret >= at && (caret < to || to === line.length);
    const content = holdsCaret
      ? [line.slice(at, caret), h("i", { class: "caret" }), line.slice(caret, to)]
      : [line.slice(at, to)];
    if (holdsCaret) caret = -1;
    pieces.push(...(kind ? [h("span", { class: `tok-${kind}` }, ...content)] : content));
    at = to;
  };
  const python = file.endsWith(".py");
  for (const token of line.matchAll(python ? PYTHON : BRACES)) {
    const kind = kindOf(token, python);
    if (!kind) continue;
    add(token.index, "");
    add(token.index + token[0].length, kind);
  }
  add(line.length, "");
  return pieces;
}
