// The editor, Run and the REPL.
import assert from "node:assert/strict";
import { test } from "node:test";
import { MAX_LINES } from "../src/console/screen.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();

test("Run takes input to its end, stops, and outlasts a flood", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  await w.write('import sys\nprint("wait\\r\\x1b[1mlines\\x1b[0m:", len(sys.stdin.readlines()))');
  await w.press("Run");
  await w.type("one");
  await w.page.getByLabel("Input for the program").evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "two\r\nthree");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await w.type("");
  await w.press("End input");
  await shows(w.output, /onetwothreelines: 3Finished/);

  await w.write('print("looping")\nwhile True: pass');
  await w.press("Run");
  await shows(w.output, "looping");
  await w.press("Stop");
  await shows(w.output, "Stopped.");

  await w.write('while True: print("flood\\n" * 1000)');
  await w.press("Run");
  await shows(w.output, /^\d+ earlier lines not shown.*output limit/s);
  assert.ok((await w.output.locator(".stdout").count()) <= MAX_LINES + 1);
});

test("the Python REPL has blocks, history, input, interrupt and reset", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  await w.choose("Python REPL");
  await w.enter("def double(n):", "return 2 * n", "");
  await w.enter("double(int(input('n? ')))");
  await shows(w.replOutput, /n\? $/);
  await w.type("21");
  await shows(w.replOutput, /n\? 2142$/);

  await w.enter("print(double(50))");
  await w.enter("import time; print(double(4)); time.sleep(600)");
  await shows(w.replOutput, /8$/);
  await w.press("Interrupt");
  await shows(w.replOutput, "KeyboardInterrupt");
  const recall = async () => {
    await w.page.getByPlaceholder("Type code").press("ArrowUp");
    await w.page.keyboard.press("ArrowUp");
    await w.type("");
  };
  await recall();
  await shows(w.replOutput, /KeyboardInterrupt.*100$/s);

  await w.press("Reset");
  await shows(w.replOutput, "The REPL was reset");
  await w.enter("double");
  await shows(w.replOutput, "NameError");
});

test("the JavaScript REPL keeps its variables", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "palindromes");
  await w.choose("JavaScript REPL");
  await w.enter("const list = [", "20, 22]");
  await w.enter("list[0] + list[1]");
  await shows(w.replOutput, /42$/);
});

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
