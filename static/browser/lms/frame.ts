// A launch in another site's frame. The test of web/pages/lms starts both servers and runs this.
import assert from "node:assert/strict";
import { after, before, type TestContext, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { launchChromium } from "../classroom.ts";
import { shows } from "../workspace.ts";

const lms: { pages: string; code: string } = JSON.parse(process.env.GIVEN ?? "");
let browser: Browser;

before(async () => {
  // The headless shell cannot block third-party cookies.
  browser = await launchChromium({
    whole: true,
    flags: [
      "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--test-third-party-cookie-phaseout",
    ],
  });
});
after(() => browser.close());

async function visit(t: TestContext): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
  context.setDefaultTimeout(60_000);
  const errors: string[] = [];
  context.on("weberror", (error) => errors.push(String(error.error().stack)));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context.newPage();
}

test("a teacher connects the course and picks an exercise", async (t) => {
  const page = await visit(t);
  await page.goto(`${lms.pages}user=sub-teacher&placement=top`);
  const tool = page.frameLocator("iframe");
  await tool.getByLabel("Connection code").fill(lms.code);
  await tool.getByRole("button", { name: "Connect the course" }).click();
  await tool.getByLabel("Echo").check();
  const opened = page.context().waitForEvent("page");
  await tool.getByRole("button", { name: "Edit the course in a new window" }).click();
  await (await opened).getByRole("link", { name: "Gradebook" }).waitFor();
  await tool.getByRole("button", { name: "Add to the LMS" }).click();
  await shows(tool.locator("body"), "The content is added.");
});

test("a student types, runs and submits in the frame, and signs out", async (t) => {
  const page = await visit(t);
  await page.goto(`${lms.pages}user=sub-Ada&activity=1`);
  const tool = page.frameLocator("iframe");
  const editor = tool.getByRole("textbox", { name: /^Code of/ });
  const press = (name: string) => tool.getByRole("button", { name, exact: true }).click();
  const kept = await editor.evaluate((element) => {
    const { ownerDocument } = element;
    ownerDocument.cookie = "unpartitioned=1; SameSite=None; Secure";
    return ownerDocument.cookie;
  });
  assert.equal(kept, "", "third-party cookies are not blocked, so this test shows nothing");

  await editor.press("ControlOrMeta+a");
  await page.keyboard.insertText("print(6 * 7)");
  await press("Run");
  await shows(tool.getByRole("log", { name: "Program output" }), "42");
  await editor.press("ControlOrMeta+a");
  await page.keyboard.insertText("print(input())");
  await shows(tool.locator("#save-state"), /^✓ Saved$/);
  await press("Submit");
  await shows(tool.getByRole("tabpanel", { name: "Results" }), "100%");

  await page.reload();
  await shows(editor, "print(input())");
  await press("Sign out");
  await shows(tool.locator("main"), "Open the activity in your LMS again.");
});

test("a frame that keeps no cookie at all offers a window, where the launch goes on", async (t) => {
  const page = await visit(t);
  // Loses the login's cookie between its two steps.
  await page.route("**/lti/login", async (route) => {
    const response = await route.fetch({ maxRedirects: 0 });
    await page.context().clearCookies();
    await route.fulfill({ status: 303, headers: { location: response.headers().location ?? "" } });
  });
  await page.goto(`${lms.pages}user=sub-Ben&activity=1`);
  const opened = page.context().waitForEvent("page");
  await page.frameLocator("iframe").getByRole("link", { name: "Open in a new window" }).click();
  await (await opened).getByRole("textbox", { name: /^Code of/ }).waitFor();
});
