// The editor beside the console.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();

test("files can be added, run together and deleted", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  await w.write("from helper import word\nprint(word)");
  await w.press("New file");
  await w.type("main.py");
  await w.page.getByRole("dialog").locator("[aria-invalid=true]").fill("helper.py");
  await w.press("Add");
  await w.write('word = "imported"');
  await w.press("Run");
  await shows(w.output, "importedFinished");
  await w.saved();

  await w.page.reload();
  await shows(w.editor, "from helper import word");
  await w.choose("helper.py");
  await shows(w.editor, 'word = "imported"');
  await w.menu("Delete file");
  await w.press("Delete");
  await w.press("Run");
  await shows(w.output, "ModuleNotFoundError");
});

test("the keyboard indents, leaves the editor and moves between tabs", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  await w.write("x");
  await w.page.keyboard.press("Tab");
  assert.equal(await w.editor.textContent(), "    x");
  for (const key of ["Escape", "Tab", "ArrowRight"]) await w.page.keyboard.press(key);
  await shows(w.page.locator("[aria-selected=true]:focus"), "Python REPL");
});
