// What the workspace's script does with an assignment's terms.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

/** A time so many hours from now, as it is typed in a course that keeps UTC. */
const inHours = (hours: number) =>
  new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16);

test("the workspace follows attempts, lateness and the release of results", async (t) => {
  const teacher = await classroom.setUp(t);
  await teacher.goto("/assignments/new");
  await teacher.getByLabel("Title").fill("Week 1");
  await teacher.locator("[name=exercise][value=sum-of-two]").check();
  await teacher.getByLabel("Due", { exact: true }).fill(inHours(-30));
  await teacher.getByLabel("Closes").fill(inHours(30));
  await teacher.getByLabel("Late penalty").fill("10");
  await teacher.getByLabel("Attempts").fill("2");
  await teacher.getByLabel("Show hidden results").selectOption("after_close");
  await teacher.getByLabel("Show solutions").selectOption("after_close");
  await teacher.getByRole("button", { name: "Save and publish" }).click();

  const page = await classroom.join(t, "Student", { failingRequests: true });
  const w = await Workspace.open(page, "sum-of-two");
  const terms = page.getByRole("list", { name: "Assignment" });
  await shows(terms, "Submitting now: 2 days late, 20% off");
  await w.write("print(sum(map(int, input().split())))");
  await w.press("Submit");
  await shows(w.results, /2 days late.*visible tests? passed.*are shown after/);
  await shows(terms, "1 of 2 attempts left");
  assert.equal(await w.results.locator(".score").count(), 0);

  await w.press("Submit");
  await w.press("Keep working");
  await w.press("Submit");
  await w.press("Hand it in");
  await shows(w.results, /Attempt 2.*are shown after/);
  await shows(terms, "0 of 2 attempts left");

  await teacher.getByRole("link", { name: "Edit" }).click();
  await teacher.getByLabel("Closes").fill(inHours(-1));
  await teacher.getByRole("button", { name: "Save", exact: true }).click();
  await shows(teacher.locator("main"), "Closed");
  await page.evaluate('document.dispatchEvent(new Event("visibilitychange"))');
  await shows(w.results, "is worth 80%");
  await w.press("Submit");
  await shows(w.results, "This assignment closed on");
  await terms.getByRole("link", { name: "See the solution" }).click();
  await shows(page.getByRole("tabpanel", { name: "Solution" }), "print(");
});
