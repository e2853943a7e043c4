// Places in the student's files, which are links where the page has an editor.
import { type Child, h } from "../dom.ts";

export interface Place {
  file: string;
  line: number;
  column?: number;
}

interface Editor {
  files(): { name: string }[];
  reveal(file: string, line: number, column?: number): void;
}

let editor: Editor | undefined;

export function linkPlacesTo(target: Editor): void {
  editor = target;
}

export function placeLink(place: Place, text = `${place.file}, line ${place.line}`): Child {
  if (!editor?.files().some(({ name }) => name === place.file)) return text;
  const link = h("a", { href: "#main", class: "place", title: "Show this line" }, text);
  link.onclick = (event) => {
    event.preventDefault();
    editor?.reveal(place.file, place.line, place.column);
  };
  return link;
}

const MAX_LINKS = 100;

/** A traceback or a compiler's output, with a link at each place that it names. */
export function withPlaces(text: string): Child[] {
  const names = editor?.files().map(({ name }) => name.replace(/[^\w/]/g, "\\$&")) ?? [];
  if (names.length === 0) return [text];
  const file = `(${names.join("|")})`;
  const pattern = new RegExp(
    `File "${file}", line (\\d+)|(?<![\\w./-])${file}:(\\d+)(?::(\\d+))?`,
    "g",
  );
  const parts: Child[] = [];
  let end = 0;
  for (const found of [...text.matchAll(pattern)].slice(0, MAX_LINKS)) {
    const [whole, quoted, quotedLine, bare, line, column] = found;
    const place = { file: quoted ?? bare ?? "", line: Number(quotedLine ?? line) };
    const link = placeLink(column ? { ...place, column: Number(column) } : place, whole);
    parts.push(text.slice(end, found.index), link);
    end = found.index + whole.length;
  }
  return [...parts, text.slice(end)];
}
