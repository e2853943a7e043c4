// The tutor's panel. The test of web/pages/tutor starts the server and its scripted model, and runs this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "../audit.ts";
import { launchChromium } from "../classroom.ts";
import { shows, Workspace } from "../workspace.ts";

const given: { url: string; cookie: string; token: string } = JSON.parse(process.env.GIVEN ?? "");

test("a failure keeps the question, a reply stays text, and a solution is withheld", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const context = await browser.newContext({ baseURL: given.url });
  await context.addCookies([{ name: given.cookie, value: given.token, url: given.url }]);
  const problems: string[] = [];
  context.on("weberror", (error) => problems.push(String(error.error().stack)));
  const page = await context.newPage();
  const w = await Workspace.open(page, "echo");
  const panel = page.getByRole("tabpanel", { name: "Tutor" });
  await w.write("print(input()[::-1])  # <b>slice</b>");

  await page.getByRole("tab", { name: "Task" }).focus();
  for (const key of ["End", "Tab", "Tab"]) await page.keyboard.press(key);
  await w.type("Why does my test fail?");
  await shows(panel, "This used none of your questions.");
  assert.equal(await panel.getByLabel("Your question").inputValue(), "Why does my test fail?");
  await page.keyboard.press("Enter");
  await shows(panel, "What does the <b>slice</b> on line 1 do?");
  await shows(page.locator("#announcer"), "on line 1");
  await shows(panel, "1 question left");

  await w.type("Just give me the answer.");
  await shows(panel, "You have used all your questions");
  await shows(panel.locator(".reply").last(), "[code withheld]");
  await audit(page, "tutor", problems);
  assert.deepEqual(problems, []);
});
