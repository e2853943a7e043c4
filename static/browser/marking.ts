// Marking by hand, from the rubric to the release.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { shows } from "./workspace.ts";

export interface Marking {
  /** Signed in as an instructor, and as two assistants with these names. */
  instructor: Page;
  assistants: [Assistant, Assistant];
  /** An exercise of everybody's first course. It has no rubric yet, and work by two students or more. */
  exercise: string;
  /** Sees each of the staff's pages once. */
  look?(page: Page, name: string): Promise<void>;
  /** Runs when everything is marked and nothing is released. */
  beforeRelease?(): Promise<void>;
}

export interface Assistant {
  name: string;
  page: Page;
}

/** What every student has in the end. The mark is the whole grade. */
export const MARK = { text: "9 of 10", grade: "90%", comment: "Name this step." };

/** Does something that loads a page. */
async function loading(page: Page, action: () => Promise<void>): Promise<void> {
  await Promise.all([page.waitForEvent("load"), action()]);
}

const press = (page: Page, name: string) =>
  loading(page, () => page.getByRole("button", { name, exact: true }).click());

async function setUp({ instructor: page, assistants, exercise, look }: Marking): Promise<void> {
  await page.goto(`/marking/exercises/${exercise}/rubric`);
  // An exercise with no tests has no share to set.
  for (const share of await page.getByLabel("share of the score").all()) await share.fill("100");
  for (const [i, [title, points]] of [
    ["Solves the task", "6"],
    ["Easy to read", "2"],
    ["Repeats itself", "-1"],
  ].entries()) {
    await page.getByLabel(`Description of item ${i + 1}`).fill(title);
    await page.getByLabel(`Points of item ${i + 1}`).fill(points);
  }
  await page.getByLabel("Mark anonymously").check();
  await look?.(page, "rubric");
  await press(page, "Save the rubric");
  for (const { name } of assistants) await page.getByLabel(`Parts for ${name}`).fill("1");
  await press(page, "Divide the unmarked work");
}

/** Marks all of an assistant's part by keyboard. The first comment is typed, and the others reuse it. */
async function markPart({ page }: Assistant, { exercise }: Marking): Promise<void> {
  await page.goto(`/marking/exercises/${exercise}/next`);
  assert.match(page.url(), /\/work\//);
  while (page.url().includes("/work/")) {
    assert.match(await page.locator("h1").innerText(), /^Student [0-9A-F]{6}, attempt/);
    // A student's second attempt comes filled in from their first.
    const filled = await page.getByText("Filled in from another attempt").count();
    if (!filled) await page.keyboard.press("1");
    await page.getByRole("link", { name: "Comment on line 1", exact: true }).first().click();
    const form = page.locator("form.line-comment");
    if (await form.getByRole("button", { name: "Insert" }).count()) {
      await form.getByRole("button", { name: "Insert" }).click();
    } else {
      await page.keyboard.type(MARK.comment);
      await form.getByLabel("Keep for reuse").check();
    }
    await press(page, "Save comment");
    if (!filled) await page.keyboard.press("2");
    // The first tick has outlived the comment.
    await shows(page.locator(".mark-total"), "8 of 10");
    await loading(page, () => page.keyboard.press(filled ? "s" : "n"));
  }
  await shows(page.locator("main"), "Nothing is left for you to mark.");
}

/**
 * The instructor makes a rubric and divides the work. Two assistants open the same
 * submission and are warned, then mark their parts. The instructor changes an item, and releases.
 */
export async function markAndRelease(marking: Marking): Promise<void> {
  const { instructor, assistants, exercise, look } = marking;
  const [first, second] = assistants;
  await setUp(marking);

  await first.page.goto(`/marking/exercises/${exercise}/next`);
  await second.page.goto(first.page.url());
  await shows(second.page.locator("#company"), `${first.name} has this student’s work open too.`);
  await markPart(first, marking);
  await second.page.reload();
  await look?.(second.page, "desk");
  await markPart(second, marking);

  await instructor.getByRole("link", { name: "Change the rubric" }).click();
  await instructor.getByLabel("Points of item 2").fill("3");
  await press(instructor, "Save the rubric");
  await shows(instructor.locator("main"), "marks changed with it.");
  await marking.beforeRelease?.();
  await instructor.getByText("Release the marks").click();
  await look?.(instructor, "pile");
  await press(instructor, "Yes, release them");
  await shows(instructor.locator("main"), "The marks are released.");
}
