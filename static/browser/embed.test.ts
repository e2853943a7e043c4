// An exercise and a snippet in the page of another site.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import type { FrameLocator, Locator } from "playwright-core";
import { useClassroom } from "./classroom.ts";
import { shows } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

const press = (frame: FrameLocator, name: string) =>
  frame.getByRole("button", { name, exact: true }).click();

/** Waits until a frame is as high as its content, and returns that height. */
async function fitted(frame: FrameLocator): Promise<number> {
  const page = frame.owner().page();
  for (let tries = 0; tries < 600; tries++) {
    const [inside, content] = await frame
      .locator("body")
      .evaluate((body) => [innerHeight, Math.ceil(body.getBoundingClientRect().height)]);
    if (inside === content) return Number(inside);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  throw new Error("the frame never took its content's height");
}

test("a named site embeds an exercise and snippets, and another site cannot", async (t) => {
  let html = "";
  const blog = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html; charset=utf-8").end(html);
  }).listen(0, "127.0.0.1");
  t.after(() => blog.close().closeAllConnections());
  await once(blog, "listening");
  const site = (name: string) =>
    `http://${name}.example.test:${(blog.address() as AddressInfo).port}`;

  const teacher = await classroom.setUp(t);
  await teacher.goto("/courses/1/settings");
  await teacher.getByRole("link", { name: "Embedding" }).click();
  const turnOn = async () => {
    await teacher.getByLabel("Sites that may show it").fill(site("blog"));
    await teacher.getByRole("button", { name: "Turn on" }).click();
    const tags = (id: string) => teacher.locator(id).innerText();
    return { element: await tags("#element-tags"), frame: await tags("#frame-tag") };
  };
  const snippet = await turnOn();
  await teacher.getByRole("link", { name: "Square a number" }).click();
  const exercise = await turnOn();
  await teacher.getByRole("link", { name: "The smallest" }).click();
  const ruled = await turnOn();
  const indented = snippet.element
    .replace(
      'print("Hello")',
      "    import turtle\n    for n in range(int(input())):\n        print(n &lt; 1, 1 + n)\n        turtle.forward(9)",
    )
    .replace("language=", 'stdin="2" language=');
  html = `<!doctype html><title>A blog</title><meta name="viewport" content="width=device-width">
    <body style="max-width:44rem;margin:1rem auto;padding:0 .5rem;font-family:serif"><h1>A blog</h1>
    ${exercise.element}<sparkler-exercise id="bare"></sparkler-exercise>
    <p>A snippet, in a paragraph that is left open:${indented}<p>A plain frame:</p><div>${snippet.frame}</div>
    <output></output><script>
      for (const type of ["sparkler:result", "sparkler:run"]) addEventListener(type, (event) =>
        document.querySelector("output").textContent = event.target.localName + JSON.stringify(event.detail));
    </script>`;

  const page = await classroom.visit(t);
  await page.goto(site("blog"));
  const heard = page.locator("output");
  const task = page.frameLocator("sparkler-exercise iframe");
  const editor: Locator = task.getByRole("textbox", { name: /^Code of/ });
  const write = async (code: string) => {
    await editor.press("ControlOrMeta+a");
    await page.keyboard.insertText(code);
  };
  await write("print(int(input()) + 1)");
  const before = await fitted(task);
  await press(task, "Try tests");
  await shows(heard, /^sparkler-exercise.*"passed":false/);
  const failing = await fitted(task);
  assert.ok(failing > before, `got ${failing}px with a result, and ${before}px without`);
  await write("print(int(input()) ** 2)");
  await press(task, "Try tests");
  await shows(heard, '"score":100,"passed":true,"passed_tests":1,"total_tests":1');
  assert.ok((await fitted(task)) < failing, "the frame did not shrink");

  await page.reload();
  await shows(editor, "** 2");
  await press(task, "Start again");
  await shows(editor, "your code here");
  await press(task, "Bring my code back");
  await shows(editor, "** 2");

  const loop = page.frameLocator("sparkler-snippet iframe");
  await press(loop, "Run");
  await shows(heard, /^sparkler-snippet.*"stdout":"True 1\\nFalse 2\\n"/);
  await loop.getByRole("img", { name: /^Turtle drawing: \d lines?/ }).waitFor();
  await shows(page.locator("#bare"), "needs its token");
  await page.setViewportSize({ width: 390, height: 1900 });
  await fitted(loop);
  const plain = page.frameLocator("div > iframe");
  await press(plain, "Run");
  await shows(plain.getByRole("group", { name: "Output" }), "Hello");
  await shows(heard, /^iframe.*"stdout":"Hello\\n"/);
  await fitted(plain);

  html = html.replace(/<sparkler-exercise.*<output>/s, `${ruled.frame}<output>`);
  await page.reload();
  const strict = page.frameLocator("iframe");
  await strict.getByRole("textbox", { name: /^Code of/ }).fill("print(min(input().split()))");
  await press(strict, "Try tests");
  await shows(heard, '"score":0,"passed":false,"passed_tests":1,"total_tests":1');

  // A profile of its own, since Chromium logs the refusal as an error.
  const stranger = await page.context().browser()?.newPage();
  assert.ok(stranger);
  html = exercise.frame;
  const refusal = stranger.waitForEvent("console", (m) => m.text().includes("frame-ancestors"));
  await stranger.goto(site("other"));
  await refusal;
  assert.equal(await stranger.frameLocator("iframe").locator("#embed").count(), 0);
});
