import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeText } from "./decode.ts";

const bytes = (text: string) => Buffer.from(text, "latin1");

test("text is read as people save it", () => {
  const wide = Buffer.from("\ufeffé\r\n😀", "utf16le");
  const cases: [Uint8Array, string][] = [
    [bytes(""), ""],
    [Buffer.from("\ufeffé\r\nb\r\r\n"), "é\nb\n"],
    [bytes("a\rb\r"), "a\nb\n"],
    [bytes("caf\xe9"), "café"],
    [wide, "é\n😀"],
    [Buffer.from(wide).swap16(), "é\n😀"],
  ];
  for (const [given, want] of cases) assert.equal(decodeText(given), want);
  assert.equal(decodeText(Buffer.from("aé").subarray(0, 2), true), "a");
});

test("what is not text is refused", () => {
  for (const given of ["\x89PNG\r\n\x1a\n\0", "a\0b\0", "%PDF-1.7", "\x01\x02\x03abc"]) {
    assert.throws(() => decodeText(bytes(given)), /is not a text file/);
  }
  assert.throws(() => decodeText(bytes("\xc3\xa9 and \xe9")), /two encodings/);
});
