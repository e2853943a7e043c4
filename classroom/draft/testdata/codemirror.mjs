// Answers each line of JSON, {doc, steps}, with what the real CodeMirror makes of it: for each
// step, which is a list of replacements, the ChangeSet's JSON, the document after it, and where
// each position has gone.
// Positions wrap around the document's length, so that any number is in range.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const require = createRequire(new URL("../../../static/", import.meta.url));
const { ChangeSet, EditorState } = require("@codemirror/state");

for await (const line of createInterface({ input: process.stdin })) {
  const { doc, steps } = JSON.parse(line);
  let text = EditorState.create({ doc }).doc;
  const results = steps.map((replacements) => {
    const specs = replacements.map(({ from, length, insert }) => {
      const start = from % (text.length + 1);
      return { from: start, to: Math.min(start + length, text.length), insert: String.fromCharCode(...insert) };
    });
    const changes = ChangeSet.of(specs, text.length);
    const mapped = Array.from({ length: text.length + 1 }, (_, i) => changes.mapPos(i));
    text = changes.apply(text);
    const string = text.toString();
    return { changes, mapped, text: string, units: Array.from({ length: string.length }, (_, i) => string.charCodeAt(i)) };
  });
  console.log(JSON.stringify(results));
}
