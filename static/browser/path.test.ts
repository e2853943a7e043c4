// From an empty server to a student's progress, and through a restart.
import assert from "node:assert/strict";
import { test } from "node:test";
import { identify, useClassroom } from "./classroom.ts";
import { figures, shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

test("a student joins, solves an exercise and finds it all after a restart", async (t) => {
  const teacher = await classroom.setUp(t);
  await teacher.getByRole("link", { name: "Class", exact: true }).click();
  await shows(teacher.getByRole("main"), `${classroom.server.url}/join`);
  const code = await teacher.locator("#class-code").innerText();

  const page = await classroom.visit(t, { timezoneId: "Asia/Tokyo" });
  await page.goto("/");
  assert.equal(await page.evaluate("isSecureContext"), false);
  await page.getByLabel("Class code").fill(code.toLowerCase());
  await identify(page, "Student", "Join");
  await page.getByRole("link", { name: "Sum of two numbers" }).click();
  const w = new Workspace(page);

  await t.test("output streams in and the program takes typed input", async () => {
    await w.write('a, b = input("Numbers? ").split()\nprint(a + b)\n');
    await page.keyboard.press("Control+Enter");
    await shows(w.output, "Numbers?");
    await w.type("2 3");
    await shows(w.output, /Numbers\? 2 3\s*23\s*Finished/);
    assert.ok(await w.editor.evaluate((editor) => editor === document.activeElement));
  });

  await t.test("the REPL keeps its variables", async () => {
    await w.choose("Python REPL");
    await w.enter("n = 6");
    await w.enter("n * 7");
    await shows(w.replOutput, "42");
  });

  await t.test("a try shows the visible tests with their texts and a difference", async () => {
    await w.press("Try tests");
    await shows(w.results, "0 of 2 visible tests passed");
    assert.equal((await w.sample("Input").innerText()).trim(), "2 3");
    assert.equal((await w.sample("Expected output").innerText()).trim(), "5");
    assert.equal((await w.sample("Actual output").innerText()).trim(), "23");
    assert.deepEqual(await w.results.locator("mark").allInnerTexts(), ["5", "23"]);
  });

  await t.test("a submission gets a receipt, every verdict and a hint", async () => {
    await w.press("Submit");
    await shows(w.results, "0 of 5 tests passed");
    await shows(w.results, /Attempt 1 received .*\d:\d\d:\d\d (GMT\+9|JST)/);
    await shows(w.results, /Small numbers.* CPU · [\d.]+ MB · 0\/1 pt/);
    await shows(w.results, /Hint 1 of \d: input\(\) gives you text/);
    assert.equal(await w.results.getByText("Wrong answer").count(), 5);
  });

  await t.test("Submit sends what is on screen", async () => {
    await w.write("a, b = input().split()\nprint(int(a) + int(b))\n");
    await w.press("Submit");
    await shows(w.results, /Attempt 2 received.*100%5 of 5 tests passed/);
    await w.saved();
  });

  await t.test("the receipt's page has the code and the same result", async () => {
    await w.results.getByRole("link", { name: /^Receipt/ }).click();
    await shows(page.getByRole("main"), /5 of 5 tests passed.*print\(int\(a\) \+ int\(b\)\)/s);
    await shows(page.locator("time"), /GMT\+9|JST/);
  });

  await t.test("the teacher's list fills in without a reload", async () => {
    await shows(teacher.getByRole("row", { name: "Student" }), "Student1250%2");
    await teacher.close();
  });

  await t.test("progress, draft, result and sign-in survive a restart", async () => {
    await classroom.server.stop();
    await classroom.server.start();
    assert.deepEqual(await figures(page), {
      Submissions: "2",
      "Successful submissions": "1",
      "Success rate": "50%",
      "Completed exercises": "1",
      "Attempts per completed exercise": "2",
    });
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByLabel("Class code").fill(code);
    await identify(page, "Student", "Sign in");
    await shows(page.getByRole("row", { name: "Sum of two numbers" }), "Completed");
    await Workspace.open(page, "sum-of-two");
    await shows(w.editor, "print(int(a) + int(b))");
    await w.choose("Results");
    await shows(w.results, /Attempt 2 received.*100%/);
  });
});
