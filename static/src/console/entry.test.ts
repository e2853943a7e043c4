import assert from "node:assert/strict";
import { test } from "node:test";
import { continuation, type ReplLanguage } from "./entry.ts";

const cases: [ReplLanguage, string, string | undefined][] = [
  ["python", "x = 1", undefined],
  ["python", "def f():", "    "],
  ["python", "if x:  # why", "    "],
  ["python", "def f():\n    return 1", "    "],
  ["python", "def f():\n    return 1\n    ", undefined],
  ["python", "@cache", ""],
  ["python", "print('(:')  # [", undefined],
  ["python", "x = [1,", ""],
  ["python", "x = [1,\n2]", undefined],
  ["python", 's = """one\n', ""],
  ["python", 's = """one\ntwo"""', undefined],
  ["python", "print('unclosed", ""],
  ["python", "print('unclosed\n\n", undefined],
  ["javascript", "function f() {", "  "],
  ["javascript", "function f() {\n  return 1\n  }", undefined],
  ["javascript", "'{' // (", undefined],
  ["javascript", "`one", ""],
];
for (const [language, code, want] of cases) {
  const action = want === undefined ? "runs" : "continues";
  test(`${language}: Enter ${action} ${JSON.stringify(code)}`, () => {
    assert.equal(continuation(code, language), want);
  });
}
