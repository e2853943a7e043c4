// Plots, turtles and tables in the page, and what a program cannot put there.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();

async function run(w: Workspace, code: string, ending: string | RegExp): Promise<void> {
  await w.write(code);
  await w.press("Run");
  await shows(w.output, ending);
  await w.page.getByRole("button", { name: "Run", exact: true }).waitFor();
}

/** The colour at a place of a turtle's screen of 400 by 400. */
function colourAt(drawing: Locator, x: number, y: number): Promise<string> {
  return drawing.evaluate(
    (canvas: HTMLCanvasElement, [left, top]) => {
      const [x, y] = [left * canvas.width, top * canvas.height];
      return canvas.getContext("2d")?.getImageData(x, y, 1, 1).data.slice(0, 3).join() ?? "";
    },
    [0.5 + x / 400, 0.5 - y / 400],
  );
}

const TURTLES = `import turtle
from turtle import *
setup(400, 400); bgcolor("light yellow"); speed("slowest"); delay(500)
color("navy", "red"); pensize(8)
begin_fill(); circle(60); end_fill()
bob = turtle.Turtle(shape="turtle"); bob.color("green"); bob.penup()
bob.goto(-120, -100); bob.stamp(); bob.goto(120, -100); bob.dot(40, "blue"); bob.undo()
bob.goto(0, -100); bob.write("<b>Hi</b>", align="center", font=("Arial", 20, "bold"))
bob.sety(-150); bob.left(90)
onkey(bye, "q"); exitonclick()
print("drawn")
`;

const DATA = `import matplotlib.pyplot as plt, pandas as pd
frame = pd.DataFrame({"city": ["Oslo", "<script>alert(1)</script>"], "rain": [76.5, 3]})
print(frame)
plt.bar(["a", "b"], frame.rain); plt.title("Rain"); plt.xlabel("city"); plt.ylabel("mm")
plt.show()
plt.bar(["A label that sticks out"], [1]); plt.xticks(rotation=90); plt.show()
print("plotted")
`;

const FORGED = String.raw`import base64, json
def send(**message): print("\x1b]7770;^." + json.dumps(message) + "\a", end="")
svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(1)</script></svg>'
print(svg, "<img src=x onerror=alert(1)>")
huge = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"\0\1\0\0" * 4
for png in svg.encode(), huge: send(kind="image", id=1, png=base64.b64encode(png).decode())
send(kind="image", id=2, png='" onerror="alert(1)'); send(kind="html", html=svg)
print("\x1b]7770;^.{broken\a\x1b]7770;-.null\a")
send(kind="turtle", ops=[7, [], [None, {}], ["look", [[1], 2]], ["screen", 1e300, -1, "url(x)", svg]])
send(kind="table", cells=[[svg[:70], {"a": 1}], 5, ["forged"]], rows="<i>", columns=1)
print("sent")
`;

test("turtles, plots and tables are drawn, and nothing that is printed runs", async (t) => {
  const page = await classroom.join(t);
  const problems: string[] = [];
  page.on("dialog", (dialog) => problems.push(`a script ran: ${dialog.message()}`));
  const w = await Workspace.open(page, "square");
  const pictures = page.getByRole("tabpanel", { name: "Pictures" });

  // The program has ended long before its slow turtle has.
  await run(w, TURTLES, /Keys and mouse clicks do not reach the turtle.*drawn/s);
  await w.press("Skip to the end");
  const name = "Turtle drawing: 22 lines, 1 filled shape, 1 stamp, “<b>Hi</b>”";
  const drawing = pictures.getByRole("img", { name });
  assert.equal(await colourAt(drawing, 0, 60), "255,0,0", "the fill");
  assert.equal(await colourAt(drawing, 0, 120), "0,0,128", "the line");
  assert.equal(await colourAt(drawing, -120, -100), "0,128,0", "the stamp");
  assert.equal(await colourAt(drawing, 120, -100), "255,255,224", "the dot that was undone");

  await run(w, DATA, /0 +Oslo +76.5.*plotted/s);
  const labelled = pictures.getByRole("img", { name: "Plot with no title" });
  await labelled.waitFor();
  assert.ok((await labelled.evaluate((image: HTMLImageElement) => image.naturalHeight)) > 550);
  const plot = pictures.getByRole("img", { name: "Plot: Rain; mm against city" });
  assert.equal(await plot.evaluate((image: HTMLImageElement) => image.naturalWidth), 640);
  assert.deepEqual(await pictures.getByRole("columnheader").allInnerTexts(), ["city", "rain"]);
  await shows(pictures.getByRole("row").last(), /^1<script>alert\(1\)<\/script>3.0$/);
  assert.equal(await pictures.locator("canvas").count(), 0);
  await audit(page, "pictures-data", problems);

  await run(w, FORGED, /<svg xmlns.*sent/s);
  await shows(pictures.getByRole("table"), /^<svg xmlns.*forged$/);
  const planted = page.locator("#main :is(img[src], [onload], script:not([src]), [onerror])");
  assert.deepEqual(await planted.evaluateAll((all) => all.map((one) => one.outerHTML)), []);

  await run(w, "import tkinter\ntkinter.Tk()", "tkinter");
  await shows(page.getByRole("region", { name: "Console" }), /tkinter.? cannot open a window/);
  await shows(pictures, "This run has drawn nothing");
  await w.press("Close");
  await page.getByRole("tabpanel", { name: "Task" }).waitFor();

  await w.choose("Python REPL");
  await w.enter("import pandas; pandas.DataFrame({'n': range(100)})");
  await shows(pictures, /18181919……8080.*100 rows × 1 column/);
  assert.deepEqual(problems, []);
});
