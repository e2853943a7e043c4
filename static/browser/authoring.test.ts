// Writing an exercise in the browser, and publishing it while a student works on it.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { audit } from "./audit.ts";
import { identify, TEACHER, useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="9"><circle r="9"/></svg>';
const TWICE = `import sys
def twice(x): return x * 2
if __name__ == "__main__": open(sys.argv[1], "w").write(str(twice(int(input()))))
spare = True`;
const RENAMED = "import unittest\nclass T(unittest.TestCase):\n  def test_new(self): pass";

test("an exercise is written, survives a closed tab, and changes in mid-lab", async (t) => {
  let page = await classroom.setUp(t, { failingRequests: true });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const choose = (name: string) => page.getByRole("tab", { name }).click();
  const description = () => page.getByRole("textbox", { name: "Description" });
  const reports = (text: string) => shows(page.locator("#report"), text);

  await page.goto("/library");
  await page.getByLabel("Title").fill("Tiles");
  await press("New exercise");
  await description().fill("Print $n^2$ for $5 or $10.\n\n```python\nimport sys\n```\n");
  const image = { name: "a dot.svg", mimeType: "image/svg+xml", buffer: Buffer.from(DOT) };
  const photo = { name: "board.HEIC", mimeType: "image/heic", buffer: Buffer.from("photo") };
  await page.getByLabel("Add images").setInputFiles([image, photo]);
  await shows(page.locator("#images"), "board.HEIC was not added: save it as one of .png");
  await page.locator("#preview img[src^='data:']").waitFor();
  assert.equal(await page.locator("#preview math").count(), 1);
  await shows(page.locator("#preview .tok-keyword"), "import");

  await page.route("**/unsaved?*", (route) => route.abort());
  await choose("Code");
  await page.getByRole("region", { name: "Solution" }).getByRole("textbox").click();
  await page.keyboard.insertText('print(int(input("Side? ")) ** 2)');
  await shows(page.locator("#trouble"), "This browser keeps them");
  await page.close();
  page = await page.context().newPage();
  await page.goto("/library/tiles");
  await reports("Your unsaved changes are back.");

  await choose("Tests");
  await press("Fill in from the solution");
  await reports("The solution failed on 1 test (Test 1)");
  await page.getByRole("textbox", { name: "Input" }).fill("9");
  await press("Save and check");
  await reports("The solution scores 0, not 100.");
  await press("Publish");
  await reports("Students could be graded wrongly");
  await press("Fill in from the solution");
  await reports("1 test changed.");
  assert.equal(await page.getByRole("textbox", { name: "Expected output" }).inputValue(), "81\n");
  await press("Save and check");
  await reports("Version 3 is saved and passes the check.");
  await press("Publish");
  await reports("Version 3 is published.");
  await page.goto("/library");
  await press("Open for practice: Tiles");

  const student = await classroom.join(t);
  const w = await Workspace.open(student, "tiles");
  const task = student.getByRole("tabpanel", { name: "Task" });
  await task.locator("math").waitFor();
  await student.waitForFunction("document.querySelector('.prose img').naturalWidth === 40");
  await w.write("print(81)");
  await w.press("Submit");
  await shows(w.results, "100%");

  await page.goto("/library/tiles");
  await description().fill("Now it is about $n^3$.");
  await choose("Code");
  const starter = page.getByRole("region", { name: "Starter" });
  page.once("dialog", (question) => void question.accept("sizes.py"));
  await starter.getByRole("button", { name: "New file" }).click();
  await starter.getByLabel("Students can read this file, but not change it").check();
  await press("Save and check");
  await reports("Version 4 is saved and passes the check.");
  await press("Publish");
  await reports("An older version graded 1 submission.");

  const news = student.locator(".news");
  await shows(news, "Your instructor has updated this exercise.");
  await w.choose("Task");
  await shows(task, "Now it is about");
  await shows(w.editor, "print(81)");
  await student.reload();
  await student.getByRole("tab", { name: "sizes.py, read-only" }).waitFor();
  await shows(news, "Your instructor has updated this exercise.");
  await w.press("Got it");
  await news.waitFor({ state: "hidden" });
});

test("every kind of test is written on the page, in one exercise", async (t) => {
  const page = await classroom.visit(t);
  await page.goto("/signin");
  await identify(page, TEACHER, "Sign in");
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const choose = (name: string) => page.getByRole("tab", { name, exact: true }).click();
  const reports = (text: string) => shows(page.locator("#report"), text);
  const problems: string[] = [];
  const row = (name: string) => {
    const root = page.getByRole("group", { name, exact: true });
    const field = (label: string) => root.getByLabel(label, { exact: true });
    return { root, field, more: () => root.locator("summary").first().click() };
  };
  const retype = async (editor: Locator, text: string) => {
    await editor.locator(".cm-content").press("ControlOrMeta+a");
    await page.keyboard.press("Delete");
    await page.keyboard.insertText(text);
  };
  let tests = 1;
  const add = async (kind: string) => {
    await press("Add a test");
    const added = row(`test ${++tests}`);
    await added.field("Kind").selectOption(kind);
    return added;
  };

  await page.goto("/library");
  await page.getByLabel("Title").fill("Twice");
  await press("New exercise");
  await choose("Code");
  await page.getByRole("region", { name: "Solution" }).getByRole("textbox").fill(TWICE);
  await choose("Judging");
  await press("Add a group");
  await page.keyboard.type("Basics");
  await row("group 1").field("It earns").selectOption("all");
  await press("Add a checker");
  await page.getByLabel("Compare the output").selectOption("default");
  await page.getByLabel("Numbers may be off by").fill("0.01");

  await choose("Tests");
  const first = row("test 1");
  await first.field("Input").fill("2");
  await first.more();
  await first.field("Arguments").fill("'my file.txt'");
  await press("Expect it to write a file");
  await page.keyboard.type("my file.txt");
  await first.field("Group").selectOption("Basics");
  await shows(first.root.locator("summary"), "arguments, expected files, in the group Basics");
  const call = await add("Function call");
  await call.field("Call").fill("twice([1, 'a'])");
  const script = await add("Script");
  await script.field("Script").fill("import main\nprint(main.twice('ab'))");
  const command = await add("Shell command");
  await command.field("Command").fill("echo b a");
  await command.more();
  await command.field("Compare the output").selectOption("checker");
  await command.field("Answer for the checker").fill("a b");
  await command.more();
  await (await add("Unit test")).field("Points").fill("3");
  const random = await add("Random inputs");
  await random.field("It prints").selectOption("call");
  await random.field("Generator").fill("from random import *\nprint(f'twice({randint(1, 9)})')");
  await random.field("Tries").fill("2");

  await press("Fill in from the solution");
  await reports("3 tests changed.");
  assert.equal(await first.field("Text of expected file 1").inputValue(), "4");
  assert.equal(await call.field("Returns").inputValue(), "[1, 'a', 1, 'a']");
  assert.equal(await script.field("Expected output").inputValue(), "abab\n");

  await choose("Wrong solutions");
  await press("Add a wrong solution");
  await retype(row("wrong solution 1").root, TWICE.replace("* 2", "* 3"));
  await press("Save and check");
  await reports("passes the check");
  await reports("1 new case found.");
  await reports("1 of 1 did as expected");
  await press("Look for gaps in the tests");
  await reports("small changes to the solution.");
  await shows(page.locator("#report li").first(), "main.py, line 4");

  await choose("Tests");
  const unit = row("test 5");
  assert.equal(await unit.field("Case").inputValue(), "TwiceTest.test_small_number");
  assert.equal(await unit.field("Points").inputValue(), "3");
  await retype(page.locator("#unit-files"), RENAMED);
  await press("Find the cases");
  await reports("No longer run, and so removed: test_small_number.");
  await call.more();
  await audit(page, "author-tests", problems);

  await page.goto("/library");
  await page.getByLabel("Title").fill("Cells");
  await press("New exercise");
  await choose("Code");
  await page.getByRole("region", { name: "Solution" }).getByRole("textbox").fill("five = 5");
  page.once("dialog", (question) => void question.accept());
  await press("Make it a Jupyter notebook");
  await shows(page.locator("#solution .notebook"), "five = 5");
  await choose("Tests");
  await first.field("Kind").selectOption("Notebook cell");
  await first.field("Code to run there").fill("assert five == 5");
  await press("Save and check");
  await reports("passes the check");
  assert.deepEqual(problems, []);
});
