// Each kind of test in the task, in a student's result, and on the staff's page.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
classroom.server.exercises = join(import.meta.dirname, "kinds");

test("a result explains every kind of test, and keeps the staff's part from students", async (t) => {
  const teacher = await classroom.setUp(t);
  const page = await classroom.join(t);
  let received = "";
  page.on("response", async (response) => {
    const text = await response.text().catch(() => "");
    received += text;
  });
  const w = await Workspace.open(page, "words");
  const problems: string[] = [];

  const examples = page.locator(".examples");
  await shows(examples, "print(mean([1, 2]))");
  await shows(examples, "Expected count.txt");
  await shows(examples, "Numbers may be off by 0.001");

  await w.write('open("count.txt", "w").write("3")\nprint("1 words")\n');
  await w.press("Try tests");
  await shows(w.results, "2 of 4 visible tests passed.");
  await w.press("Submit");
  await shows(w.results, "2 of 9 points");
  await shows(w.results, "Partly right");
  await shows(w.results, "From your teacher: Try no words.");
  await shows(w.results.locator(".test-group"), /Files\s*All or nothing\s*0\/4 pt/);
  await shows(w.results.getByRole("list", { name: "Files" }), /Skipped\s*Large/);
  await w.results.getByText("Writes the count").click();
  await shows(w.sample("count.txt as written"), "3");
  await audit(page, "kinds-result", problems);

  const shapes = await Workspace.open(page, "shapes");
  await shows(examples, /corners\(2, 3\)\s*Expected\s*\[\(0, 0\), \(2, 3\)\]/);
  await shapes.write('def corners(w, h): print("here"); return [(w, h)]\n');
  await shapes.press("Try tests");
  await shows(shapes.results, "0 of 2 visible tests passed.");
  await shapes.press("Submit");
  await shows(shapes.results, "0 of 3 points");
  await shows(shapes.sample("Returned"), "[(2, 3)]");
  await shapes.results.getByText("test_two_corners", { exact: true }).click();
  await shows(shapes.sample("Details"), "AssertionError: 1 != 2");
  await shows(shapes.results, "There are two corners.");
  await audit(page, "kinds-calls", problems);

  const largest = await Workspace.open(page, "largest");
  await largest.write("def largest(a): return max([0, *a])\n");
  await largest.press("Try tests");
  await shows(largest.results, "This is the smallest input found");
  await shows(largest.sample("Call"), "largest([-1])");
  await audit(page, "kinds-generated", problems);
  await largest.press("Step through this test");
  await shows(page.getByRole("tabpanel", { name: "Steps" }), "Test: Random lists");
  await largest.press("Last");
  await shows(page.getByRole("tabpanel", { name: "Steps" }), "The call returned 0.");
  assert.match(received, /Try no words/);
  assert.doesNotMatch(received, /marker-5813/);

  await teacher.goto("/submissions/1");
  await teacher.getByText("Any answer").click();
  await shows(teacher.locator("#result"), /for staff only\s*marker-5813/);
  if (process.env.SCREENSHOTS) {
    await teacher.getByText("Writes the count").click();
    await teacher.getByText("Pattern", { exact: true }).click();
    await audit(teacher, "kinds-staff", problems);
  }
  assert.deepEqual(problems, []);
});
