// A whole term through the pages, from the roster to a restored backup.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

/** As Excel saves it in Western Europe: semicolons, CRLF and Windows-1252. */
const ROSTER = Buffer.from(
  [
    "Last name;First name;Student ID;Section",
    "Absent;Dee;00420;Lab B",
    "Example;Bo;00418;Lab B",
    "Exemple;Renée;00417;Lab A",
    "Sample;Cy;00419;Lab B",
  ].join("\r\n"),
  "latin1",
);
const [DEE, BO, RENEE, CY] = ["Dee Absent", "Bo Example", "Renée Exemple", "Cy Sample"];

/** Both print 4 for 2. The first version of the exercise wants the wrong one for 3. */
const [WRONG, RIGHT] = ["print(int(input()) * 2)", "print(int(input()) ** 2)"];

interface Card {
  code: string;
  name: string;
  password: string;
}

/** A time so many hours from now, as it is typed in a course that keeps UTC. */
const inHours = (hours: number) =>
  new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16);

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();

/** The text of each row of a table's body. */
async function rows(table: Locator): Promise<string[]> {
  await table.waitFor();
  const texts = await table.locator("tbody tr").allInnerTexts();
  return texts.map((text) => text.replace(/\s+/g, " ").trim());
}

/** Each student's name, total, share so far and cell. */
async function gradebook(teacher: Page): Promise<string[]> {
  await teacher.goto("/gradebook");
  return rows(teacher.getByRole("table", { name: "Gradebook" }));
}

async function importRoster(teacher: Page): Promise<Record<string, Card>> {
  await teacher.goto("/people/import");
  const file = { name: "roster.csv", mimeType: "text/csv", buffer: ROSTER };
  await teacher.getByLabel("Or upload a roster").setInputFiles(file);
  await press(teacher, "Preview");
  await shows(teacher.getByRole("row", { name: RENEE }), /Lab A.*00417/);
  await press(teacher, "Import");
  await teacher.getByRole("heading", { name: "4 sign-in cards" }).waitFor();
  const cards: Record<string, Card> = {};
  for (const card of await teacher.locator(".signin-cards li").all()) {
    const [, code, name, password] = await card.locator("dd").allInnerTexts();
    cards[name] = { code, name, password };
  }
  return cards;
}

async function signIn(page: Page, card: Card): Promise<void> {
  await page.goto("/signin");
  await page.getByLabel("Class code").fill(card.code);
  await page.getByLabel("Your name").fill(card.name);
  await page.getByLabel("Password").fill(card.password);
  await press(page, "Sign in");
  await page.getByRole("link", { name: card.name }).waitFor();
}

/** Publishes the exercise in the editor with this solution, and the outputs that it gives. */
async function publish(teacher: Page, solution: string, changed: string): Promise<void> {
  const report = teacher.locator("#report");
  await teacher.getByRole("tab", { name: "Code" }).click();
  await teacher.getByRole("region", { name: "Solution" }).getByRole("textbox").fill(solution);
  await teacher.getByRole("tab", { name: "Tests" }).click();
  await press(teacher, "Fill in from the solution");
  await shows(report, changed);
  await press(teacher, "Save and check");
  await shows(report, "is saved and passes the check.");
  await press(teacher, "Publish");
  await shows(report, "is published.");
}

async function writeExercise(teacher: Page): Promise<void> {
  await teacher.goto("/library");
  await teacher.getByLabel("Title").fill("Tiles");
  await press(teacher, "New exercise");
  await teacher.getByRole("textbox", { name: "Description" }).fill("Print the square of a side.");
  await teacher.getByRole("tab", { name: "Tests" }).click();
  await teacher.getByRole("textbox", { name: "Input" }).fill("2");
  await press(teacher, "Add a test");
  await teacher.getByRole("textbox", { name: "Input" }).nth(1).fill("3");
  await teacher.getByRole("checkbox", { name: "Hidden" }).nth(1).check();
  await publish(teacher, WRONG, "2 tests changed.");
}

/** Lab A has until tomorrow, and Lab B's time has passed. Returns the assignment's address. */
async function assign(teacher: Page): Promise<string> {
  await teacher.goto("/assignments/new");
  await teacher.getByLabel("Title").fill("Week 1");
  await teacher.getByRole("checkbox", { name: "Tiles", exact: true }).check();
  await teacher.getByLabel("Points for Tiles").fill("20");
  await teacher.getByLabel("Due", { exact: true }).fill(inHours(24));
  await teacher.getByText("Other dates by section").click();
  await teacher.getByLabel("Lab B: due").fill(inHours(-2));
  await teacher.getByLabel("Late penalty").fill("10");
  await press(teacher, "Save and publish");
  await teacher.waitForURL(/\/assignments\/\d+/);
  return teacher.url();
}

/** Hands in a program as the card's owner, and returns their page, at its receipt. */
async function submit(t: TestContext, card: Card, code: string, result: RegExp): Promise<Page> {
  const page = await classroom.visit(t);
  await signIn(page, card);
  await page.getByRole("link", { name: "Tiles" }).first().click();
  const w = new Workspace(page);
  await w.write(code);
  await w.saved();
  await w.press("Submit");
  await shows(w.results, result);
  await w.results.getByRole("link", { name: /^Receipt/ }).click();
  await page.waitForURL(/submissions/);
  return page;
}

async function exported(teacher: Page): Promise<string[]> {
  await teacher.goto("/gradebook");
  await follow(teacher, "Export");
  await teacher.getByLabel("Written as 0").check();
  const download = teacher.waitForEvent("download");
  await press(teacher, "Download CSV");
  return (await readFile(await (await download).path(), "utf8")).trimEnd().split("\r\n");
}

test("a term runs from its roster to its export, and a backup restores all of it", async (t) => {
  const teacher = await classroom.setUp(t);
  const main = teacher.locator("main");
  const cards = await importRoster(teacher);
  await writeExercise(teacher);
  const assignment = await assign(teacher);

  const [renee] = await Promise.all([
    submit(t, cards[RENEE], WRONG, /100%/),
    submit(t, cards[BO], RIGHT, /1 day late.*50%/),
    submit(t, cards[CY], RIGHT, /1 day late.*50%/),
  ]);
  const handedIn = [`${BO} 9 45% 9 late`, `${CY} 9 45% 9 late`, `${DEE} – 0% missing`];
  assert.deepEqual(await gradebook(teacher), [...handedIn, `${RENEE} 20 100% 20`]);

  await teacher.goto(assignment);
  await follow(teacher, "Extensions");
  await teacher.getByLabel("Student", { exact: true }).selectOption({ label: CY });
  await teacher.getByLabel("New due time").fill(inHours(48));
  await teacher.getByLabel("Reason", { exact: true }).fill("Was ill");
  await press(teacher, "Save extension");
  await shows(teacher.getByRole("row", { name: CY }), "Was ill");
  const extended = [handedIn[0], `${CY} 10 50% 10`, handedIn[2], `${RENEE} 20 100% 20`];
  assert.deepEqual(await gradebook(teacher), extended);

  await teacher.goto("/library/tiles");
  await publish(teacher, RIGHT, "1 test changed.");
  await follow(teacher, "Preview a regrade");
  await press(teacher, "Start the regrade");
  assert.deepEqual(await rows(teacher.getByRole("table", { name: "Would gain" })), [
    `${BO} 45% 1 day late 90% 1 day late now completed Attempt 1 50% to 100%`,
    `${CY} 50% 100% now completed Attempt 1 50% to 100%`,
  ]);
  assert.deepEqual(await rows(teacher.getByRole("table", { name: "Would lose" })), [
    `${RENEE} 100% 50% no longer completed Attempt 1 100% to 50% fails Test 2`,
  ]);
  const regrade = teacher.url();
  assert.deepEqual(await gradebook(teacher), extended);
  await teacher.goto(regrade);
  await teacher.getByLabel("Everybody").check();
  await press(teacher, "Apply the regrade");
  await teacher.getByRole("table", { name: "Gained" }).waitFor();

  const remark = "This doubles the side.";
  await teacher.goto(renee.url());
  await teacher.getByRole("link", { name: "Comment on line 1" }).click();
  await teacher.keyboard.type(remark);
  await press(teacher, "Save comment");
  await teacher.waitForURL(/#comment-/);

  const grades = [
    "\uFEFFName,Last name,First name,Login,Email,Student number,Sections,Week 1 (out of 20),Total (out of 20)",
    `${BO},Example,Bo,,,00418,Lab B,18,18`,
    `${CY},Sample,Cy,,,00419,Lab B,20,20`,
    `${DEE},Absent,Dee,,,00420,Lab B,0,0`,
    `${RENEE},Exemple,Renée,,,00417,Lab A,10,10`,
  ];
  assert.deepEqual(await exported(teacher), grades);

  const { server } = classroom;
  const elsewhere = await mkdtemp(join(tmpdir(), "sparkler-backup-"));
  t.after(() => rm(elsewhere, { recursive: true }));
  const backup = join(elsewhere, "term.zip");
  assert.match(await server.command("backup", backup), /people: 5, submissions: 3/);
  await server.remove();
  assert.match(await server.command("restore", backup), /^Verified and restored/);
  await server.start();

  assert.deepEqual(await exported(teacher), grades);
  await teacher.goto(regrade);
  await shows(teacher.getByRole("table", { name: "Lost" }), RENEE);
  await teacher.goto("/audit");
  await shows(main, /Results replaced: 3.*Was ill/);
  await teacher.goto("/library/tiles");
  await teacher.getByRole("tab", { name: "Tests" }).click();
  const hidden = teacher.getByRole("textbox", { name: "Expected output" }).nth(1);
  assert.equal(await hidden.inputValue(), "9\n");

  await renee.reload();
  await shows(renee.locator("#line-1-main\\.py + article"), remark);
  await shows(renee.locator("main"), "before that was 100%");

  // A new profile has no copy of the draft, and no cookie.
  const returning = await classroom.visit(t);
  await signIn(returning, cards[BO]);
  await shows((await Workspace.open(returning, "tiles")).editor, RIGHT);
});
