// Stepping through a Python program.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();

function stepper({ page }: Workspace) {
  const panel = page.getByRole("tabpanel", { name: "Steps" });
  return {
    panel,
    said: panel.locator(".step-said"),
    printed: panel.getByRole("group", { name: "Output so far" }),
    marked: page.locator(".marked-line"),
    box: (title: string) =>
      panel.locator(".box").filter({ has: page.getByRole("heading", { name: title }) }),
    async keys(...keys: string[]) {
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}

const LISTS = `class Node:
    def __init__(self, value, rest):
        self.value, self.rest = value, rest
def total(node):
    return node.value + total(node.rest) if node else 0
scores = [3, 1, 4]
same = scores
same.append("<img src=x onerror=alert(1)>")
table = {"ann": scores, "bob": [2, 7]}
chain = Node(1, Node(2, None))
print("Sum", total(chain))
scores[9]
`;

test("a run is stepped both ways, with its stack, objects and output", async (t) => {
  const page = await classroom.join(t);
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  const w = await Workspace.open(page, "square");
  const s = stepper(w);
  const hasStepper = () => loaded.some((url) => /chunks\/stepper-/.test(url));
  await w.write(LISTS);
  assert.equal(hasStepper(), false);
  await w.press("Step through");
  await shows(s.said, "Next is line 1.");
  assert.equal(hasStepper(), true);

  await s.keys("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight");
  await shows(s.marked, "same.append");
  await shows(s.box("Globals"), /scoresrefers to list #1samerefers to list #1 \(changed\)/);
  assert.equal(await s.panel.locator(".memory svg path").count(), 2);
  await w.press("Next");
  await shows(s.box("list #1"), "<img src=x onerror=alert(1)>");
  assert.equal(await s.panel.locator("img").count(), 0);
  await w.press("Back");
  assert.doesNotMatch(await s.box("list #1").innerText(), /img/);

  await s.keys("ArrowRight", "ArrowRight", "Shift+ArrowRight", "ArrowRight");
  await shows(s.said, "Into total, with node = Node #5.");
  await s.keys(...Array(7).fill("ArrowRight"));
  await shows(s.said, "total returns 2.");
  assert.equal(await s.box("total").count(), 2);
  assert.equal(await s.printed.innerText(), "");
  const problems: string[] = [];
  await audit(page, "stepper", problems);

  await s.keys("End");
  await shows(s.said, /ended with an error. IndexError.*past the end/);
  await shows(s.marked, "scores[9]");
  await shows(s.printed, /^Sum 3\nTraceback.*\n {2}File "main.py", line 12/);
  await s.keys("ArrowLeft");
  await shows(s.said, "An exception at line 12.");
  await s.panel.getByRole("slider").fill("2");
  await shows(s.marked, "def total");
  assert.deepEqual(problems, []);

  await w.write("n = 0\nwhile True:\n    n += 1");
  await shows(s.panel, "The code has changed");
  assert.equal(await s.marked.count(), 0);
  await w.press("Start again");
  await shows(s.panel, /Stopped at the limit of 5000 steps.*1 of 5000/);
  await w.press("Last");
  await shows(s.box("Globals"), "n2499");
  await w.press("Close");
  await page.getByRole("tabpanel", { name: "Task" }).waitFor();
  assert.equal(await s.marked.count(), 0);

  await w.write("n = int(input())\nprint(n + 1)");
  await w.press("Submit");
  // The hidden test fails too, and has no such button.
  await w.press("Step through this test");
  await shows(s.panel, "Test: TwoClose");
  await w.press("Last");
  await shows(s.printed, /^23\n$/);
});

test("in the playground it asks for input, follows imports and draws", async (t) => {
  const page = await classroom.join(t);
  await page.getByRole("link", { name: "Playground" }).click();
  await page.getByLabel("Name of a new project").fill("Steps");
  await page.getByRole("button", { name: "Create project" }).click();
  const w = new Workspace(page);
  const s = stepper(w);
  await w.write('import shapes\nsides = int(input("Sides? "))\nshapes.draw(sides)');
  await w.press("New file");
  await w.type("shapes.py");
  await page.getByRole("textbox", { name: "Code of shapes.py" }).waitFor();
  await w.write("from turtle import *\ndef draw(n):\n    circle(90, steps=n)");

  await w.press("Step through");
  await shows(s.said, "Next is line 1 of main.py.");
  await s.keys("End");
  await shows(s.said, "Waiting for input at line 2 of main.py.");
  await s.keys("ArrowRight");
  await w.type("5");
  await shows(s.printed, "Sides? 5");
  await s.keys("ArrowRight", "ArrowRight");
  await shows(s.marked, "circle(90");
  await s.keys("ArrowRight");
  await s.panel.getByRole("img", { name: "Turtle drawing: 5 lines" }).waitFor();
  const problems: string[] = [];
  await audit(page, "stepper-playground", problems);
  assert.deepEqual(problems, []);
  await w.press("Close");
  assert.equal(await page.locator(".pane").count(), 2);
});
