// An exam from its making to its grades, with a student who is offline when it ends.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { layCable } from "./cable.ts";
import { useClassroom } from "./classroom.ts";
import { type Assistant, MARK, markAndRelease } from "./marking.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
const RIGHT = "print(sum(map(int, input().split())))";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const follow = (page: Page, name: string | RegExp) => page.getByRole("link", { name }).click();

/** Has a page ask for the server's clock now, and not in a few seconds. */
const ask = (page: Page) => page.evaluate('document.dispatchEvent(new Event("visibilitychange"))');

const endIn = (seconds: number) =>
  classroom.server.sql(`UPDATE sitting SET ends_at = ${Date.now() + seconds * 1000}`);

async function start(page: Page): Promise<Workspace> {
  await page.getByLabel("Room password").fill("tulip");
  await press(page, "Start the exam");
  await page.locator("a[href*=sum-of-two]").click();
  const workspace = new Workspace(page);
  await workspace.editor.waitFor();
  return workspace;
}

test("an exam is sat, partly offline, then marked and released", async (t) => {
  const problems: string[] = [];
  const teacher = await classroom.setUp(t);
  const cable = await layCable(t, classroom.server);
  const ada = await classroom.join(t, "Ada", { failingRequests: true, baseURL: cable.url });
  const bo = await classroom.join(t, "Bo", { failingRequests: true });
  const earlier = await Workspace.open(await bo.context().newPage(), "sum-of-two");
  await earlier.write("# practice notes");
  await earlier.saved();

  await teacher.goto("/assignments/new");
  await teacher.getByLabel("Title").fill("Midterm");
  await teacher.locator("[name=exercise][value=sum-of-two]").check();
  await teacher.getByLabel("This is an exam").check();
  await teacher.getByLabel("Time limit").fill("40");
  await teacher.getByLabel("Room password").fill("tulip");
  await teacher.getByLabel("Single session").check();
  await press(teacher, "Save and publish");
  await follow(teacher, "Invigilate");

  await ada.reload();
  await follow(ada, "Open the exam");
  await shows(ada.locator("main"), "You have 40 minutes");
  const offline = await start(ada);
  await bo.goto("/exercises/sum-of-two");
  const online = await start(bo);
  await shows(bo.getByRole("timer"), /^(40:00|39:\d\d) left$/);
  assert.doesNotMatch(await online.editor.innerText(), /practice notes/);
  // The tab from before the exam gives up what it showed.
  await earlier.page.getByRole("timer").waitFor();
  assert.doesNotMatch(await earlier.page.content(), /practice notes/);
  await earlier.page.close();

  await offline.write("print(0)");
  await offline.saved();
  cable.pull();
  await offline.write(RIGHT);
  await shows(offline.saveState, "Not saved: offline");
  const address = ada.url();
  await assert.rejects(ada.reload(), /net::ERR_/);

  await teacher.getByText("Announce a correction").click();
  await teacher.getByLabel("Announcement").fill("Both numbers are on one line.");
  await press(teacher, "Announce");
  await shows(teacher.getByRole("row", { name: "Bo" }), "Working");
  await online.write(RIGHT);
  await online.saved();
  await endIn(290);
  await ask(bo);
  await shows(bo.getByRole("alert"), "Both numbers are on one line.");
  await shows(bo.getByRole("alert"), "Less than 5 minutes left.");
  await audit(bo, "exam-workspace", problems);

  await endIn(-1);
  await ask(bo);
  await shows(bo.getByRole("alert"), "Your time is up. Your saved work has been handed in.");
  await online.editor.press("x");
  assert.equal((await online.editor.innerText()).trim(), RIGHT);

  cable.plug();
  await ada.goto(address);
  await shows(ada.getByRole("alert"), "kept apart for your instructor");
  assert.equal((await offline.editor.innerText()).trim(), "print(0)");
  const unsent = 'Object.keys(localStorage).filter((key) => key.startsWith("sparkler.draft/"))';
  assert.deepEqual(await ada.evaluate(unsent), []);
  await follow(ada, "Overview");
  await shows(ada.locator("main"), "Waiting for the instructor");

  await teacher.reload();
  await shows(teacher.getByRole("row", { name: "Ada" }), /Finished\s*Late edits/);
  await follow(teacher, "Ada");
  await shows(teacher.locator(".code-line.returns"), RIGHT);
  await shows(teacher.locator(".code-line.goes"), "print(0)");
  await press(teacher, "Accept and grade");
  await shows(teacher.locator("main"), "Accepted");
  for (const page of [ada, bo]) {
    const { results } = await Workspace.open(page, "sum-of-two");
    await page.getByRole("tab", { name: "Results" }).click();
    await shows(results, /Your last draft.*100%/s);
  }
  assert.deepEqual(problems, []);

  const hire = async (name: string): Promise<Assistant> => {
    const page = await classroom.join(t, name);
    await teacher.goto("/people");
    await teacher.getByRole("link", { name, exact: true }).click();
    await teacher.getByLabel("Role").selectOption("assistant");
    await Promise.all([teacher.waitForEvent("load"), press(teacher, "Change role")]);
    return { name, page };
  };
  const gradeOf = async (page: Page) => {
    await page.goto("/");
    return page.locator(".assigned tbody tr").innerText();
  };
  await markAndRelease({
    instructor: teacher,
    assistants: [await hire("Ines"), await hire("Omar")],
    exercise: "sum-of-two",
    beforeRelease: async () => assert.doesNotMatch(await gradeOf(ada), /%/),
  });
  for (const page of [ada, bo]) assert.match(await gradeOf(page), new RegExp(MARK.grade));
});
