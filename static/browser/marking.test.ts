// What needs script in commenting on code and in a course's settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

test("a teacher gets the browser's zone, and comments on a line by keyboard", async (t) => {
  const teacher = await classroom.setUp(t, { timezoneId: "America/New_York" });
  await teacher.locator(".switcher summary").click();
  await teacher.getByRole("link", { name: "Course settings" }).click();
  const zone = teacher.getByLabel("Time zone");
  await teacher.locator('#zones [value="Europe/Paris"]').waitFor({ state: "attached" });
  assert.equal(await zone.getAttribute("value"), "America/New_York");
  await zone.fill("UTC");
  await teacher.getByRole("button", { name: "Use this browser's zone" }).click();
  assert.equal(await zone.inputValue(), "America/New_York");

  const student = await classroom.join(t);
  const w = await Workspace.open(student, "square");
  await w.write('text = """two\nlines"""\nprint(text)');
  await w.press("Submit");
  await w.results.getByRole("link", { name: /^Receipt/ }).click();
  await student.waitForURL(/submissions/);

  await teacher.goto(student.url());
  await shows(teacher.locator("#line-2-main\\.py .tok-string"), 'lines"""');
  await teacher.getByRole("link", { name: "Comment on line 1" }).focus();
  for (const key of ["Enter", "Escape", "ArrowDown", "Enter"]) await teacher.keyboard.press(key);
  await teacher.keyboard.type("One would do.");
  await teacher.keyboard.press("Control+Enter");
  await teacher.waitForURL(/#comment-/);

  await student.reload();
  await shows(student.locator("#line-2-main\\.py + article"), "One would do.");
});
