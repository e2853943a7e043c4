// A notebook's way: from a teacher's nbgrader source, through a student's hands, to the staff's page.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const HOSTILE =
  "<b>Bold</b><img src=/progress onerror=alert(1)><script>alert(1)</script> [link](javascript:alert(1))";

const cell = (cell_type: string, source: string, nbgrader?: object) => ({
  cell_type,
  source,
  metadata: { nbgrader },
});
const file = (name: string, cells: object[]) => ({
  name,
  mimeType: "application/json",
  buffer: Buffer.from(JSON.stringify({ cells, nbformat: 4, nbformat_minor: 4 })),
});
const SOURCE = [
  {
    ...cell("markdown", "# Squares\nReturn $n^2$. ![A dot](attachment:dot.png)"),
    attachments: { "dot.png": { "image/png": PNG } },
  },
  cell("code", "def square(n):\n    # BEGIN SOLUTION\n    return n * n\n    # END SOLUTION", {
    grade_id: "answer",
    solution: true,
  }),
  cell(
    "code",
    "assert square(2) == 4\n# BEGIN HIDDEN TESTS\nassert square(5813) == 33790969\n# END HIDDEN TESTS",
    { grade_id: "squares", grade: true, points: 2 },
  ),
  cell("markdown", "Because.", { grade_id: "why", grade: true, solution: true, points: 3 }),
];

test("a notebook is imported, edited, run, uploaded, graded and read", async (t) => {
  const problems: string[] = [];
  const teacher = await classroom.setUp(t);
  await teacher.goto("/library");
  await teacher.getByLabel("Archives or single files").setInputFiles(file("week1.ipynb", SOURCE));
  await teacher.getByRole("button", { name: "Upload", exact: true }).click();
  await shows(teacher.locator("main"), /cell 4 \(why\).*marked by hand, for 3 points/);
  await teacher.goto("/library");
  await teacher.getByRole("button", { name: "Open for practice: Squares" }).click();

  const page = await classroom.join(t);
  let received = "";
  page.on("response", async (response) => {
    const text = response.url().includes("/static/") ? "" : await response.text().catch(() => "");
    received += text;
  });
  await page.goto("/exercises/week1");
  const w = new Workspace(page);
  const cells = page.locator("#editors .notebook-cell");
  await cells.first().locator("math").waitFor();
  await cells.first().locator("img[src^='data:image/png']").waitFor();
  await page.getByRole("textbox", { name: "Cell 2" }).press("ControlOrMeta+a");
  await page.keyboard.insertText("def square(n): return n + n");
  await w.press("Add code below cell 2");
  await page.keyboard.insertText("print('Trying'); square(7)");
  await w.press("Edit cell 5");
  await page.getByRole("textbox", { name: "Cell 5" }).fill("It is *obvious*.");
  await page.keyboard.press("Shift+Enter");
  await shows(cells.last().locator("em"), "obvious");
  await w.press("Run");
  await shows(cells.nth(2).locator(".cell-outputs"), /Trying\s*14/);
  await w.press("Submit");
  await shows(w.results, "The visible tests passed, but a hidden test failed.");
  await audit(page, "notebook-workspace", problems);

  await page.reload();
  const downloading = page.waitForEvent("download");
  await w.press("Download");
  const mine = JSON.parse(await readFile(await (await downloading).path(), "utf8")).cells;
  assert.deepEqual(mine[2].source, ["print('Trying'); square(7)"]);
  mine[1].source = "def square(n): return n ** 2";
  mine[2].source = `from IPython.display import *\nimport base64\ndisplay(Image(base64.b64decode("${PNG}")), HTML("${HOSTILE}"))\n1 / 0`;
  mine[2].outputs = [{ output_type: "stream", text: "stored ".repeat(500_000) }];
  mine[4].source = HOSTILE;
  await page.locator("#upload-input").setInputFiles(file("week1 (1).ipynb", mine));
  await w.press("Replace");
  await shows(cells.nth(1), "n ** 2");
  await w.press("Submit");
  await shows(w.results, "100%");
  assert.match(received, /assert square\(2\)/);
  assert.doesNotMatch(received, /33790969|n \* n|stored stored/);

  await teacher.goto("/submissions/2");
  const ran = teacher.getByRole("list", { name: "Cells of week1.ipynb" });
  await shows(ran.locator(".cell-error"), "ZeroDivisionError");
  await shows(ran.locator(".cell-outputs b"), "Bold");
  await shows(ran.locator("[data-role=answer] b"), "Bold");
  assert.equal(await ran.locator("figure img").count(), 1);
  assert.equal(
    await ran.locator("script, [onerror], img:not([src^='data:']), .prose a").count(),
    0,
  );
  await teacher.locator(".code-line", { hasText: "def square" }).getByRole("link").click();
  await teacher.getByLabel(/Your comment on line/).fill("Neat.");
  await teacher.getByRole("button", { name: "Save comment" }).click();
  await shows(teacher.locator(".code-lines"), /Cell 2\s*def square\(n\): return n \*\* 2.*Neat\./s);
  if (process.env.SCREENSHOTS) await audit(teacher, "notebook-staff", problems);
  assert.deepEqual(problems, []);
});
