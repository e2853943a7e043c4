// Writing an exercise in the browser, and publishing it while a student works on it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="9"><circle r="9"/></svg>';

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
  await press("Fill in expected outputs");
  await reports("The solution failed on 1 test (Test 1)");
  await page.getByRole("textbox", { name: "Input" }).fill("9");
  await press("Save and check");
  await reports("The solution scores 0, not 100.");
  await press("Publish");
  await reports("Students could be graded wrongly");
  await press("Fill in expected outputs");
  await reports("1 expected output changed.");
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
