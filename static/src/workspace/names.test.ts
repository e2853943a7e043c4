import assert from "node:assert/strict";
import { test } from "node:test";
import { fileFault } from "./names.ts";

const empty = (name: string) => ({ name, content: "" });

test("a file is refused for what the server would refuse it", () => {
  const others = ["main.py", "lib/a.py"].map(empty);
  for (const name of ["my notes (2).txt", "übung/größe.py", "lib/b.py", "1/2/3/4/5/6/7/8"]) {
    assert.equal(fileFault(empty(name), others, 50), undefined);
  }
  const bad = ["", "Main.py", "lib", "main.py/a", "../a", "/a", "a/", ".env", "-o", "a/@b", "a:b"];
  bad.push("a\\b", "a\u200b", "a /b", "\ud800", "é".repeat(101), "1/2/3/4/5/6/7/8/9");
  for (const name of bad) assert.ok(fileFault(empty(name), others, 50), name);

  assert.equal(fileFault({ name: "a", content: "é".repeat(512) }, [], 1), undefined);
  assert.match(fileFault({ name: "a", content: "é".repeat(513) }, [], 1) ?? "", /too large/);
  const hundred = Array.from({ length: 100 }, (_, i) => empty(`${i}.py`));
  assert.match(fileFault(empty("a"), hundred, 50) ?? "", /100 files at most/);
});
