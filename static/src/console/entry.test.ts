import assert from "node:assert/strict";
import { test } from "node:test";
import { leftOut } from "./entry.ts";

test("a script is left out only if no other file names it", () => {
  const texts = { "main.py": "import lib.tools", "game.py": "game = 1", "lib/tools.py": "" };
  const more = { "lib/__init__.py": "", "notes.txt": "" };
  const files = Object.entries({ ...texts, ...more }).map(([name, content]) => ({ name, content }));
  const found = (main: string) => files.filter(({ name }) => leftOut(name, main, files));
  assert.deepEqual(found("main.py"), [{ name: "game.py", content: "game = 1" }]);
  assert.deepEqual(found("missing.py"), []);
});
