// What the People pages do by script or in print.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { useClassroom } from "./classroom.ts";

const classroom = useClassroom({ fresh: true });

test("a pasted list gives cards that print alone and download, and all its students can be selected", async (t) => {
  const page = await classroom.setUp(t);
  await page.goto("/people/import");
  await page.getByLabel("Paste names").fill("Sam Lee\nSam Lee\nAda Example <ada@example.org>");
  await page.getByRole("button", { name: "Preview", exact: true }).click();
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("button", { name: "Print cards" }).waitFor();

  await page.emulateMedia({ media: "print" });
  const printed = await page.locator("body").innerText();
  assert.match(printed, /Your name\s+Sam Lee 2\s+Password\s+\w{4}-\w{4}-\w{4}/);
  assert.doesNotMatch(printed, /Sign out|Print cards/);
  await page.emulateMedia({ media: "screen" });

  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download as CSV" }).click(),
  ]);
  const rows = (await readFile(await file.path(), "utf8")).trim().split("\r\n").slice(1);
  assert.match(rows[0] ?? "", /,ada@example\.org,/);
  const passwords = await page.locator("[data-card=password]").allInnerTexts();
  assert.deepEqual(
    rows.map((row) => row.split(",").slice(0, 3)),
    ["Ada Example", "Sam Lee", "Sam Lee 2"].map((name, at) => [
      name,
      passwords[at],
      classroom.server.classCode,
    ]),
  );

  await page.goto("/people");
  await page.getByLabel("Select all").check();
  await page.getByLabel("Select Ada Example").uncheck();
  await page.getByText("2 selected").waitFor();
  await page.getByRole("button", { name: "New cards" }).click();
  await page.getByRole("button", { name: "Reset 2 passwords" }).waitFor();
});
