import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_CHARACTERS, MAX_COLUMNS, MAX_LINES, Screen } from "./screen.ts";

function shown(chunks: string[]): string {
  const screen = new Screen();
  for (const chunk of chunks) screen.write(chunk, "stdout");
  return [...screen.lines, screen.current].map((line) => line.text).join("\n");
}

const cases = [
  ["CRLF is one line end", "a\r\nb\r\n", "a\nb\n"],
  ["a carriage return overwrites", "10%...\r99%", "99%..."],
  ["a backspace steps over a whole character", "a😀\b \bb", "ab"],
  ["a backspace stops at the margin", "\b\ba", "a"],
  ["colours are dropped", "\x1b[1;31mred\x1b[0m\x1b(B!", "red!"],
  ["window titles are dropped", "\x1b]0;one\x07a\x1b]2;two\x1b\\b", "ab"],
  ["erasing to the line's end works", "working\r\x1b[Kok", "ok"],
  ["tabs stay and other controls go", "a\tb\x00\x07c", "a\tbc"],
  ["a broken sequence does not swallow later lines", "\x1b]oops\nnext", "]oops\nnext"],
];
for (const [name, output, want] of cases) {
  test(`${name}, wherever the output is cut`, () => {
    const characters = [...output];
    assert.equal(shown(characters), want);
    for (let cut = 0; cut <= characters.length; cut++) {
      const halves = [characters.slice(0, cut).join(""), characters.slice(cut).join("")];
      assert.equal(shown(halves), want, `cut at ${cut}`);
    }
  });
}

test("a change of voice starts a new line", () => {
  const screen = new Screen();
  screen.write("out", "stdout");
  screen.write("err\n", "stderr");
  assert.deepEqual(screen.lines, [
    { voice: "stdout", text: "out" },
    { voice: "stderr", text: "err" },
  ]);
});

test("a flood of lines keeps the newest and counts the rest", () => {
  const screen = new Screen();
  for (let i = 0; i < 100; i++) screen.write(`${i}\n`.repeat(1000), "stdout");
  assert.equal(screen.lines.length, MAX_LINES);
  assert.equal(screen.dropped, 100_000 - MAX_LINES);
  assert.equal(screen.lines.at(-1)?.text, "99");
});

test("a flood with no line end is bounded too", () => {
  const kept = shown(["x".repeat(2_000_000)]).replaceAll("\n", "");
  assert.equal(kept.length, MAX_CHARACTERS + MAX_COLUMNS);
});
