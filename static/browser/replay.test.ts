// Replay, from a student's typing to their teacher's scrubbing.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
const PASTE =
  "# A comment that is long enough to be taken for a paste, since nobody types it at once.\n".repeat(
    2,
  );

test("a teacher scrubs through how a draft was written", async (t) => {
  const teacher = await classroom.setUp(t);
  const student = await classroom.join(t, "Ada <b>");
  const w = await Workspace.open(student, "square");
  await w.write("x");
  await student.keyboard.type("yz");
  await w.press("Run");
  await shows(w.output, "NameError");
  await w.press("Submit");
  const receipt = await w.results.getByRole("link", { name: /^Receipt/ }).getAttribute("href");
  await w.write(PASTE);
  await student.keyboard.type("ok!");
  await student.keyboard.press("Backspace");
  await w.saved();

  await teacher.goto(receipt ?? "");
  await teacher.getByRole("link", { name: "Replay" }).click();
  const [what, code] = [teacher.locator("#replay-what"), teacher.getByLabel("Code of main.py")];
  await shows(what, "Attempt 1: ");
  await shows(code, /^xyz$/);
  await shows(teacher.getByRole("region", { name: "Latest outcome" }), "tests passed");
  await shows(
    teacher.locator(".heading"),
    /Ada <b> · 8 edits.* 1 run · 1 submission · 1 large paste/,
  );

  await shows(teacher.getByRole("main"), "History is kept for 365 days.");

  await teacher.keyboard.press("PageUp");
  await shows(what, /^Run: .*NameError/);
  await shows(teacher.locator("#replay-outcome pre"), "'xyz' is not defined");
  for (const key of ["PageDown", "PageDown"]) await teacher.keyboard.press(key);
  await shows(what, "Pasted 2 lines in main.py");
  assert.equal((await code.locator("ins").allInnerTexts()).join("\n"), PASTE.trim());
  await teacher.keyboard.press("End");
  await code.locator('[data-deleted="!"]').waitFor();
  await shows(code.locator("ins"), /^ok$/);

  const slider = teacher.getByRole("slider", { name: "Position" });
  await slider.click({ position: { x: 1, y: 10 } });
  await shows(what, "The starter");
  await slider.press("ArrowRight");
  await shows(code, /^x$/);
  await teacher.waitForURL(/#version-2$/);
  await teacher.reload();
  await shows(code, /^x$/);

  await teacher.getByLabel("Speed").selectOption("64");
  await teacher.getByRole("button", { name: "Play" }).click();
  await code.locator('[data-deleted="!"]').waitFor();
  await teacher.getByRole("button", { name: "Play" }).waitFor();
  await teacher.getByRole("button", { name: /^Attempt 1/ }).click();
  await shows(code, /^xyz$/);

  await teacher.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await teacher.emulateMedia({ colorScheme });
    const { violations } = await teacher.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
  }
  await teacher.setViewportSize({ width: 375, height: 740 });
  assert.equal(await teacher.evaluate("document.documentElement.scrollWidth"), 375);
});
