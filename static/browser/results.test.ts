// What results say, and that they say it as text.
import assert from "node:assert/strict";
import { test } from "node:test";
import { identify, TEACHER, useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();

test("passing only the visible tests gives no false comfort", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  await w.write("print(4)");
  await w.press("Try tests");
  await shows(w.results, /1 of 1 visible test passed.*only a try/);
  await w.press("Submit");
  await shows(w.results, "The visible tests passed, but a hidden test failed.");
  const hidden = w.results.getByRole("listitem").filter({ hasText: "Three" });
  assert.equal(await hidden.textContent(), "Wrong answerThreehidden0/1 pt");
  assert.equal(await w.page.getByRole("link", { name: "Next exercise" }).count(), 0);
});

test("a program that prompts passes, and its dialogue is shown", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "area");
  await w.write('n = int(input("Side? ")); print(n * n)');
  await w.press("Submit");
  await shows(w.results, "100%");
  await w.results.getByText("Nine").click();
  assert.equal((await w.sample("As a terminal").innerText()).trim(), "Side? 9\n81");
  await w.page.getByRole("link", { name: "Next exercise" }).click();
  await shows(w.page.getByRole("heading", { level: 1 }), "The smallest");
});

test("a held submission is shown as our fault, with no score", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "area");
  // A working server cannot be made to fail from a browser, so its answer is supplied.
  const json = { id: 1, attempt: 1, submitted_at: new Date().toISOString(), status: "held" };
  await w.page.route(/\/submissions\?/, (route) => route.fulfill({ json }));
  await w.press("Submit");
  await shows(w.results, /our fault, not yours: it costs no points and no attempt/);
  assert.doesNotMatch(await w.results.innerText(), /%/);
});

test("the difference shows white space, and marks only what is judged", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "area");
  await w.write('print("area =\\t81   ")');
  await w.press("Try tests");
  await shows(w.sample("Difference"), /actualarea·=→81$/);
  assert.deepEqual(await w.results.locator("mark").allInnerTexts(), ["area·=→"]);
});

test("compile errors are shown by Run and by the tests", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "runner-up");
  await w.write("int main(void) { return missing; }");
  await w.press("Run");
  await shows(w.output, /main\.c:1.*missing.*did not compile/s);
  await w.press("Try tests");
  await shows(w.sample("Compiler errors"), /main\.c:1.*missing/s);
});

test("HTML in names, code and output stays text, for the teacher too", async (t) => {
  const html = "<img src=x onerror=alert(1) class=planted>";
  const page = await classroom.join(t, html);
  await shows(page.getByRole("banner"), html);
  const w = await Workspace.open(page, "square");
  await w.write(`print("</code></pre>${html}")\nraise ValueError("${html}")`);
  await w.press("Run");
  await shows(w.output, `ValueError: ${html}`);
  await w.choose("Python REPL");
  await w.enter(`"${html}"`);
  await shows(w.replOutput, `'${html}'`);
  await w.press("Submit");
  await shows(w.sample("Actual output"), html);
  assert.equal(await page.locator(".planted").count(), 0);

  const teacher = await classroom.visit(t);
  await teacher.goto("/class");
  await identify(teacher, TEACHER, "Sign in");
  for (const name of [html, "attempt 1"]) {
    await shows(teacher.getByRole("main"), html);
    assert.equal(await teacher.locator(".planted").count(), 0);
    await teacher.getByRole("link", { name }).click();
  }
  await shows(teacher.locator("#result"), `ValueError: ${html}`);
  assert.equal(await teacher.locator(".planted").count(), 0);
});
