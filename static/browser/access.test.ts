// Every page, against WCAG 2.2 AA in both themes and at a phone's width.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

test("no page has an accessibility violation or scrolls sideways", async (t) => {
  const problems: string[] = [];
  const tour = async (page: Page, paths: Record<string, string>) => {
    for (const [name, path] of Object.entries(paths)) {
      await page.goto(path);
      await audit(page, name, problems);
    }
  };

  const stranger = await classroom.visit(t, { failingRequests: true });
  await tour(stranger, { waiting: "/", setup: classroom.server.setupPath });
  const teacher = await classroom.setUp(t);
  await tour(teacher, { "class-empty": "/class" });
  await tour(stranger, { missing: "/nowhere", signin: "/signin", join: "/join" });

  const page = await classroom.join(t);
  await tour(page, { "progress-empty": "/progress", "signed-in": "/signin/done" });
  const w = await Workspace.open(page, "fibonacci");
  await w.choose("Python REPL");
  await w.enter("1 / 0");
  await shows(w.replOutput, "ZeroDivisionError");
  await audit(page, "workspace-task", problems);
  await w.press("New file");
  await audit(page, "workspace-dialog", problems);

  await Workspace.open(page, "sum-of-two");
  await w.write("print(sum(map(int, input().split())))");
  await w.press("Submit");
  await shows(w.results, "100%");
  await Workspace.open(page, "square");
  await w.write(
    '# Squares\ndef square(n):\n    return n * 2\n\nprint("It is", square(int(input("n? "))))',
  );
  await w.press("Submit");
  await shows(w.results, "Hint");
  await w.press("Run");
  await shows(w.output, "n?");
  await audit(page, "workspace-result", problems);
  await w.results.getByRole("link", { name: /^Receipt/ }).click();
  await shows(page.locator("#result"), "Hint");
  await page.locator(".tok-string").first().waitFor();
  await audit(page, "submission", problems);

  await tour(page, { course: "/", progress: "/progress" });
  await tour(teacher, { class: "/class", admin: "/admin" });
  assert.deepEqual(problems, []);
});
