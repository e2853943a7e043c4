import assert from "node:assert/strict";
import { test } from "node:test";
import { findPlaces } from "./places.ts";

const FILES = ["main.py", "my lib.py", "main.js", "main.c", "shop/Cart.java"];

test("each language's way of naming a line is found, in the student's files alone", () => {
  const cases: Record<string, string[]> = {
    '  File "/work/my lib.py", line 12, in f': ["my lib.py 12"],
    "    at f (/work/main.js:3:7)": ["main.js 3 7"],
    "    at file:///work/main.js:3:7": ["main.js 3 7"],
    "./main.c:4:1: error: see main.c:2": ["main.c 4 1", "main.c 2"],
    "\tat shop.Cart.add(Cart.java:9)": ["shop/Cart.java 9"],
    '  File "/usr/lib/main.py", line 1, at 12:30 on http://example.test:80': [],
  };
  for (const [text, want] of Object.entries(cases)) {
    const got = findPlaces(text, FILES).map((p) => [p.file, p.line, p.column].join(" ").trim());
    assert.deepEqual(got, want, text);
  }
});
