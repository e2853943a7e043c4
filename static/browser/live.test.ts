// A whole live class: an instructor, an assistant and three students.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { assertAccessible } from "./audit.ts";
import { identify, useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
const SOLUTION = "print(int(input()) ** 2)";

function press(where: Page | Locator, name: string | RegExp): Promise<void> {
  return where.getByRole("button", { name, exact: true }).click();
}

/** The text of an editor, without its comments and cursors. */
async function code(editor: Locator): Promise<string> {
  return (await editor.locator(".cm-line").allTextContents()).join("\n");
}

/** The line that a comment stands under. */
function commented(editor: Locator): Locator {
  return editor.locator(".cm-line:has(+ .remark)");
}

/** Types one sign at a time, where the keyboard's own method would take an emoji apart. */
async function typeSlowly(page: Page, text: string): Promise<void> {
  for (const sign of new Intl.Segmenter().segment(text))
    await page.keyboard.insertText(sign.segment);
}

test("a live class", async (t) => {
  const rough = { failingRequests: true };
  const teacher = await classroom.setUp(t, rough);
  const tile = (name: string) => teacher.locator(".tile", { hasText: name });
  const dialog = teacher.getByRole("dialog");
  const editor = dialog.getByRole("textbox", { name: /^Code of/ });

  await teacher.goto("/people/invitations");
  await teacher.getByLabel("Role").selectOption("assistant");
  await press(teacher, "Make link");
  const assistant = await classroom.visit(t, rough);
  await assistant.goto(await teacher.getByLabel("Invitation link").inputValue());
  await identify(assistant, "Assistant", "Accept invitation");

  await teacher.getByRole("link", { name: "Live", exact: true }).click();
  await teacher.getByLabel("Work on").selectOption("Square a number");
  await press(teacher, "Start the class");
  const qr = await teacher.getByRole("img", { name: /^QR code/ }).getAttribute("aria-label");
  const arrive = async (name: string) => {
    const w = new Workspace(await classroom.visit(t, rough));
    await w.page.goto(qr?.replace("QR code for ", "") ?? "");
    await identify(w.page, name, "Join");
    await w.editor.waitFor();
    return w;
  };
  const [ada, bo, cy] = await Promise.all([arrive("Ada"), arrive("Bo"), arrive("Cy")]);
  const bar = (w: Workspace) => w.page.locator("#live-bar");

  /** Each step builds on those before, so the first failure ends the test. */
  const step = async (name: string, body: () => Promise<void>) => {
    let passed = false;
    await t.test(name, async () => {
      await body();
      passed = true;
    });
    assert.ok(passed, `stopped at: ${name}`);
  };

  await step("the wall shows code, errors, marks and figures, and students are told", async () => {
    await shows(bar(ada), /Your teachers can see your code.*Teacher is watching the class/s);
    await ada.write("# by Ada\nprint(int(input()) ** 2 / 1)");
    await shows(tile("Ada"), /Typing.*\*\* 2 \/ 1/);
    await bo.write("print(float(input()) ** 2)");
    await cy.write("print(total)");
    await Promise.all([ada.press("Try tests"), bo.press("Submit"), cy.press("Run")]);
    await shows(tile("Cy"), "NameError");
    await tile("Ada").getByRole("img", { name: "0 of 1 tests passed" }).waitFor();
    await shows(teacher.locator(".tile").first(), /Bo.*Scored 0%/);
    await shows(teacher.locator("#figure-participants"), "3 of 3");
    await shows(teacher.locator("#figure-struggling"), "1");
    await press(teacher, /^Need help/);
    await tile("Ada").waitFor({ state: "detached" });
    await press(teacher, /^All/);
  });

  await step("one message goes to a mistake's group, and to whoever makes it later", async () => {
    const group = teacher.locator("#groups-panel li", { hasText: "Test 1 prints 4.0, not 4." });
    await shows(group, "2 students");
    await press(group, "Message");
    await dialog.getByRole("textbox", { name: "Message" }).fill("Stay with whole numbers.");
    await dialog.getByLabel("Keep as a hint").check();
    await press(dialog, "Send");
    await cy.write("print(int(input()) ** 2.0)");
    await cy.press("Try tests");
    for (const w of [ada, bo, cy]) {
      await shows(w.page.locator(".live-message"), "Stay with whole numbers.");
      await w.press("Got it");
    }
  });

  await step("hands queue up, and an assistant claims one", async () => {
    for (const [w, question, place] of [
      [ada, "Why <b>4.0</b>?", "You are next"],
      [bo, "", "You are number 2"],
      [cy, "Never mind", "You are number 3"],
    ] as const) {
      await w.press("Raise hand");
      await w.page.getByLabel("Your question").fill(question);
      await w.page.keyboard.press("Enter");
      await shows(bar(w), place);
    }
    await tile("Cy").getByRole("img", { name: "Hand raised" }).waitFor();
    await cy.press("Lower hand");
    await tile("Cy").getByRole("img", { name: "Hand raised" }).waitFor({ state: "detached" });

    await assistant.goto(teacher.url());
    const card = (page: Page) => page.locator("#help-panel li", { hasText: "Why <b>4.0</b>?" });
    for (const page of [teacher, assistant]) await page.getByRole("tab", { name: "Help" }).click();
    await press(card(assistant), "Claim");
    await shows(card(teacher), "Claimed by Assistant");
    assert.equal(await card(teacher).getByRole("button", { name: "Claim" }).count(), 0);
    await shows(bar(ada), "Assistant is helping you");
    await shows(bar(bo), "You are next");
    await assertAccessible(teacher, "live-1");
    await press(card(assistant), "Release");
    await shows(bar(bo), "You are number 2");
    await assistant.close();
  });

  await step("the teacher follows a console, runs a copy and comments on a line", async () => {
    await tile("Ada").getByRole("button").click();
    await shows(bar(ada), "Teacher is looking at your code");
    await ada.press("Run");
    await ada.type("3");
    const theirs = dialog.getByRole("region", { name: "Student's console" });
    await shows(theirs, /9\.0.*Finished/s);

    await press(dialog, "Run a copy");
    await teacher.keyboard.type("12\n");
    await shows(dialog.getByRole("log"), /144\.0.*Finished/s);
    await dialog.getByRole("tab", { name: "Their console" }).click();
    await shows(theirs, "9.0");
    assert.doesNotMatch(await ada.output.innerText(), /144/);

    await dialog.locator(".cm-lineNumbers").getByText("2", { exact: true }).click();
    await dialog.getByLabel("Comment on line 2").fill("What does / give?");
    await teacher.keyboard.press("Enter");
    await shows(ada.editor.getByRole("note"), "What does / give?");
    await ada.editor.press("ControlOrMeta+Home");
    await ada.type("# one", "# two");
    await shows(editor, "# two");
    await shows(commented(editor), "** 2 / 1");
    await ada.page.reload();
    await shows(commented(ada.editor), "** 2 / 1");
    await assertAccessible(teacher, "live-2");
  });

  await step("two people type at once, among emoji, and end with the same file", async () => {
    await press(dialog, "Edit together");
    await editor.press("ControlOrMeta+Home");
    await teacher.keyboard.press("End");
    await ada.editor.press("ControlOrMeta+Home");
    const [hers, theirs] = ["# 🎆 für 👩‍🚀 und 🇸🇪 ", " 🙂 teacher 😀😀 was here"];
    await shows(ada.page.locator(".cm-peer"), "Teacher");
    await shows(dialog.locator(".cm-peer"), "Ada");
    await Promise.all([typeSlowly(ada.page, hers), typeSlowly(teacher, theirs)]);
    const first = `${hers}# one${theirs}`;
    await Promise.all([shows(ada.editor, first), shows(editor, first)]);
    const want = `${first}\n# two\n# by Ada\nprint(int(input()) ** 2 / 1)`;
    assert.deepEqual([await code(ada.editor), await code(editor)], [want, want]);
    await press(dialog, "Done");
    await ada.page.getByRole("button", { name: "Raise hand" }).waitFor();
  });

  await step("the replay has the student's run and try, and not the copy's", async () => {
    const opening = teacher.context().waitForEvent("page");
    await dialog.getByRole("link", { name: "Replay" }).click();
    const replay = await opening;
    await shows(replay.locator(".heading"), " 2 runs");
    const slider = replay.getByRole("slider", { name: "Position" });
    await slider.press("End");
    await shows(replay.getByLabel("Code of main.py"), "🙂 teacher");
    await slider.press("Home");
    await shows(replay.getByLabel("Code of main.py"), "# your code here");
    await replay.close();
    await press(dialog, "Close");
    await shows(bar(ada), "Teacher is watching the class");
  });

  const front = bo.page.getByRole("tabpanel", { name: "Teacher's screen" });
  await step("the class is paused, and shown the teacher's editor and console", async () => {
    await press(teacher, "Pause");
    await shows(bo.page.locator("#live-lead"), "paused");
    await bo.editor.press("x");
    assert.equal(await code(bo.editor), "print(float(input()) ** 2)");

    await press(teacher, "Present");
    await editor.press("ControlOrMeta+a");
    await press(dialog, "Show to the class");
    await shows(front, "# your code here");
    await editor.focus();
    await teacher.keyboard.insertText(SOLUTION);
    await shows(front, SOLUTION);
    await press(dialog, "Run");
    await teacher.keyboard.type("11\n");
    await shows(front.getByRole("region", { name: "Teacher's console" }), /121.*Finished/s);
    await assertAccessible(bo.page, "live-3");
  });

  await step("all of it resumes after the server is killed", async () => {
    await classroom.server.stop("SIGKILL");
    await editor.press("End");
    await teacher.keyboard.type("  # unsent");
    await shows(dialog, "Reconnecting");
    await classroom.server.start();
    await shows(dialog, /Shown to the class/);
    await shows(front, "# unsent");
    await bo.page.reload();
    await shows(bo.page.locator("#live-lead"), "paused");
    await shows(bar(bo), "You are next");
    await press(dialog, "Close");
    await shows(teacher.locator("#wall-state"), "Paused");
    await press(teacher, "Resume");
    await bo.page.locator("#live-lead").waitFor({ state: "hidden" });
    await ada.page.reload();
    await press(ada.editor, "Resolve");
    await ada.editor.getByRole("note").waitFor({ state: "detached" });
  });

  await step("a student copies the teacher's code, and can have their own back", async () => {
    await press(front, "Copy to my editor");
    await shows(bo.editor, SOLUTION);
    await bo.page.keyboard.press("ControlOrMeta+z");
    await shows(bo.editor, "float");
    await press(front, "Copy to my editor");
    await bo.press("Submit");
    await shows(tile("Bo"), "Done, 100%");
    await shows(teacher.locator("#figure-rate"), "33");
    await bo.page.reload();
    await bo.press("Put my code back");
    await shows(tile("Bo"), "float");
  });

  await step("a projector shows two solutions side by side, and no name", async () => {
    const nameless = async () =>
      assert.doesNotMatch(await teacher.locator("body").innerText(), /\b(Ada|Bo|Cy|Teacher)\b/);
    const size = async () => (await teacher.locator("h1").boundingBox())?.height ?? 0;
    const small = await size();
    await press(teacher, "Projector");
    await teacher.reload();
    await shows(teacher.locator(".tile", { hasText: "# by •••" }), /Student \d/);
    assert.ok((await size()) > small * 1.2, "the type is no larger");
    await cy.write("print('Hello, Bo')");
    await cy.press("Try tests");
    await shows(teacher.locator("#groups-panel"), "Hello, ••");
    await nameless();
    await ada.write("# by Ada\nprint(4)");
    await ada.press("Submit");
    await shows(teacher.locator("#groups-panel"), "Fails a hidden test.");
    await shows(tile("# by"), "Fails a hidden test.");
    assert.doesNotMatch(await teacher.locator("body").innerText(), /not 9/);
    await teacher.getByRole("tab", { name: "Help" }).click();
    await nameless();

    await press(teacher, "Compare");
    const id = async (text: string) => await tile(text).getAttribute("data-student");
    await dialog.getByLabel("First student").selectOption(await id("# by"));
    await dialog.getByLabel("Second student").selectOption(await id("print('Hello"));
    await shows(editor.first(), "# by •••");
    await cy.write(SOLUTION);
    await shows(editor.last(), SOLUTION);
    await shows(bar(cy), "Teacher is looking at your code");
    await nameless();
    await assertAccessible(teacher, "live-4");
    await press(dialog, "Close");
  });

  await step("everybody moves on, each once their work is saved", async () => {
    // Cy hears of the move, and cannot save.
    const draft = /\/exercises\/square\/draft/;
    await cy.page.routeWebSocket(draft, (socket) => socket.close());
    await cy.page.reload();
    await cy.editor.waitFor();
    await cy.page.route(draft, (route) => route.abort());
    await cy.write("# the last keystroke");

    await press(teacher, "Next exercise");
    await dialog.getByLabel("Next exercise").selectOption("area");
    await press(dialog, "Move everybody");
    await Promise.all([ada, bo].map((w) => w.page.waitForURL(/exercises\/area/)));
    await shows(cy.page.locator("#live-lead"), "once your work is saved");
    await cy.page.unroute(draft);
    await cy.page.keyboard.press("ControlOrMeta+s");
    await cy.page.waitForURL(/exercises\/area/);
    const saved = "fetch('/api/exercises/square/draft').then((answer) => answer.text())";
    assert.match(await cy.page.evaluate<string>(saved), /# the last keystroke/);
    await cy.page.close();
    await shows(teacher.locator(".tiles"), "Gone");
  });
});
