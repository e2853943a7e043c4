// Run, the REPL and the shell on their terminals.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();

function drawn(w: Workspace, text: string): Locator {
  return w.page.locator(".xterm-rows:visible span", { hasText: text }).first();
}

function style(element: Locator, name: string): Promise<string> {
  return element.evaluate((e, name) => getComputedStyle(e).getPropertyValue(name), name);
}

function paste(w: Workspace, text: string): Promise<void> {
  return w.page.locator("textarea:focus").evaluate((input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, text);
}

async function run(w: Workspace, code: string, sign: string | RegExp): Promise<void> {
  await w.write(code);
  await w.press("Run");
  await shows(w.output, sign);
}

test("Run is a real terminal", async (t) => {
  const page = await classroom.join(t);
  const scripts: string[] = [];
  page.on("request", (request) => scripts.push(request.url()));
  const w = await Workspace.open(page, "square");
  const { keyboard } = page;

  await t.test("it loads on demand, and takes keys, a paste and Ctrl-D", async () => {
    const loaded = () => scripts.some((url) => url.includes("/emulator-"));
    await w.write('import sys\nprint("wait\\rlines:", len(sys.stdin.readlines()))');
    assert.equal(loaded(), false);
    await w.press("Run");
    await w.type("one");
    await shows(w.output, "one");
    assert.equal(loaded(), true);
    await paste(w, "two\r\nthree");
    await w.type("");
    await keyboard.press("Control+d");
    await shows(w.output, /^onetwothreelines: 3Finished/);
  });

  await t.test("it has colours, and follows the theme, the window and the text size", async () => {
    const code = `import os, signal
show = lambda *_: print("columns", os.get_terminal_size().columns)
signal.signal(signal.SIGWINCH, show)
print("\\x1b[31mred \\x1b[48;2;1;2;3mexact\\x1b[0m"); show(); input()`;
    await run(w, code, /columns \d+/);
    assert.equal(await style(drawn(w, "exact"), "background-color"), "rgb(1, 2, 3)");
    assert.equal(await style(drawn(w, "red"), "color"), "rgb(176, 31, 46)");
    await page.emulateMedia({ colorScheme: "dark" });
    await page.waitForFunction(() => {
      const red = document.querySelector(".xterm-rows span");
      return red && getComputedStyle(red).color === "rgb(255, 153, 162)";
    });
    await page.setViewportSize({ width: 1000, height: 768 });
    await shows(w.output, /columns (\d+).*columns (?!\1)\d+/);
    await page.setViewportSize({ width: 1366, height: 768 });
    await w.menu("Larger text");
    assert.equal(await style(page.locator(".xterm-rows"), "font-size"), "15px");
    await keyboard.press("Escape");
  });

  await t.test("the keyboard can leave it, interrupt it and stop it", async () => {
    const input = page.getByLabel("Program input", { exact: true });
    for (const keys of [["Shift+Tab"], ["Escape", "Tab"]]) {
      await input.focus();
      for (const key of keys) await keyboard.press(key);
      assert.equal(await input.evaluate((e) => e === document.activeElement), false);
    }
    await input.press("Control+c");
    await shows(w.output, "KeyboardInterrupt");
    await shows(page.locator("#run"), "Run");
    await w.write('print("looping")\nwhile True: pass');
    await keyboard.press("Control+Enter");
    await shows(w.output, "looping");
    await keyboard.press("Control+Enter");
    await shows(w.output, "Stopped.");
    await page.locator(".cm-content:focus").waitFor();
  });

  await t.test("an error leads to its line, and names its likely cause", async () => {
    await run(w, "n = 1\nprnt(n)\n\n", /NameError.*exit code 1/);
    await page.locator(".terminal-cause").waitFor();
    await page.locator(".cm-lintRange-error").waitFor();
    const line = page.locator(".cm-focused .cm-activeLine");
    await w.press("Go to main.py, line 2");
    await shows(line, "prnt(n)");
    await keyboard.press("ArrowUp");
    await shows(line, "n = 1");
    const box = await drawn(w, "main.py").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + 70, box.y + box.height / 2, { steps: 3 });
    await page.locator(".xterm-cursor-pointer").waitFor();
    await page.mouse.down();
    await page.mouse.up();
    await shows(line, "prnt(n)");
  });

  await t.test("output sets no link, title or clipboard, and cannot hang the page", async () => {
    const title = await page.title();
    const code = String.raw`print("\x1b]8;;http://example.test\x07<img src=x>\x1b]8;;\x07", end="")
print("\x1b]52;c;aGk=\x07\x1b]0;Owned\x07x\x1b[2000000000b\x1b[2000000000S")`;
    await run(w, code, /^<img src=x>xFinished/);
    assert.doesNotMatch((await drawn(w, "img").getAttribute("class")) ?? "", /underline/);
    assert.equal(await page.locator("#output-panel :is(img, a)").count(), 0);
    assert.equal(await page.title(), title);
  });

  await t.test("a flood is drawn at the browser's pace, up to the limit", async () => {
    await run(w, 'while True: print("flood " * 1000)', /flood.*output limit/s);
    assert.ok((await w.output.locator("div").count()) < 210);
  });

  await t.test(
    "a reload finds the program, and does not answer its old questions again",
    async () => {
      const code = String.raw`print("Asked\x1b[5n")
input()
print("Hello,", repr(input("Name? ")))`;
      await run(w, code, "[0n");
      await w.type("");
      await shows(w.output, "Name?");
      await w.saved();
      await page.reload();
      await shows(w.output, /^Asked.*Name\?/);
      await shows(page.locator("#run"), "Stop");
      await page.getByLabel("Program input", { exact: true }).focus();
      await w.type("Zoë");
      await shows(w.output, "Hello, 'Zoë'Finished");
    },
  );
});

test("programs and the shell share the editor's files", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  const { page } = w;
  const open = async (name: string) => {
    await page.getByRole("treeitem", { name }).click();
    return page.getByRole("textbox", { name: `Code of ${name}` });
  };

  await t.test("text joins the draft, and the rest can be downloaded", async () => {
    const code = `open("notes.txt", "w").write("first")
open("image.bin", "wb").write(b"\\0\\1")
open("junk.o", "wb").write(b"\\0")`;
    await run(w, code, "Finished");
    const links = page.getByRole("list", { name: "Files to download" }).getByRole("link");
    assert.deepEqual(await links.allTextContents(), ["image.bin"]);
    const [download] = await Promise.all([page.waitForEvent("download"), links.click()]);
    assert.deepEqual([...(await readFile(await download.path()))], [0, 1]);
    await shows(await open("notes.txt"), /^first$/);
  });

  await t.test("newer typing is kept", async () => {
    await open("main.py");
    await run(w, 'input("Ready?")\nopen("notes.txt", "w").write("second")', "Ready?");
    await open("notes.txt");
    await w.write("typed");
    await page.getByLabel("Program input", { exact: true }).press("Enter");
    await shows(w.output, "You and a program both changed notes.txt");
    await shows(w.editor, /^typed$/);
  });

  await t.test("the shell sees what is typed, and the editor what the shell does", async () => {
    await w.choose("Shell");
    await shows(w.shellOutput, "$");
    await w.write("typed again");
    await page.getByLabel("Shell input", { exact: true }).focus();
    await w.type("cat not\t; mv notes.txt moved.txt");
    await shows(w.shellOutput, "typed again");
    await shows(await open("moved.txt"), "typed again");
    assert.equal(await page.getByText("notes.txt", { exact: true }).count(), 0);
  });

  await t.test("the main file comes back to a shell that removed it", async () => {
    await page.getByLabel("Shell input", { exact: true }).focus();
    await w.type("mv main.py game.py");
    await shows(w.shellOutput, "change to main.py was not kept");
    await w.type("echo *.py");
    await shows(w.shellOutput, /game.py main.py\/work \$ $/);
  });

  await t.test("Run says so when the file on screen is not the program", async () => {
    await open("game.py");
    await w.press("Run");
    await w.type("");
    await shows(w.output, "Run starts main.py, which does not use game.py.");
  });
});

test("the Python REPL has blocks, history, input, interrupt, loading and reset", async (t) => {
  const w = await Workspace.open(await classroom.join(t), "square");
  await w.write("def triple(n):\n    return 3 * n");
  await w.choose("Python REPL");
  await w.enter("def double(n):", "return 2 * n", "");
  await shows(w.replOutput, /return.*>>> $/);
  await w.enter("double(int(input('n' + '? ')))");
  await shows(w.replOutput, /n\? $/);
  await w.type("21");
  await shows(w.replOutput, /n\? 2142>>> $/);

  await w.enter("print(double(50))");
  await shows(w.replOutput, /100>>> $/);
  await w.enter("import time; print(double(4)); time.sleep(600)");
  await shows(w.replOutput, /8$/);
  await w.press("Interrupt");
  await shows(w.replOutput, /KeyboardInterrupt>>> $/);

  await w.saved();
  await w.page.reload();
  await w.choose("Python REPL");
  await shows(w.replOutput, /KeyboardInterrupt>>> $/);
  for (const key of ["ArrowUp", "ArrowUp", "Enter"]) await w.page.keyboard.press(key);
  await shows(w.replOutput, /KeyboardInterrupt.*100>>> $/s);

  await w.press("Load main.py");
  await shows(w.replOutput, /Loading main.py>>> $/);
  await w.enter("triple(111)");
  await shows(w.replOutput, "333");
  await w.press("Reset");
  await shows(w.replOutput, /The REPL was reset.*>>> $/);
  await w.enter("triple");
  await shows(w.replOutput, "NameError");
});

test("on a phone, the JavaScript REPL takes its lines from a field", async (t) => {
  const phone = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };
  const w = await Workspace.open(await classroom.join(t, "Phone", phone), "palindromes");
  await w.choose("JavaScript REPL");
  await shows(w.replOutput, /> $/);
  await w.page.getByLabel("Line of REPL input").tap();
  await w.type("const list = [", "20, 22]", "list[0] + list[1]");
  await shows(w.replOutput, /42> $/);
  await w.press("Previous");
  await shows(w.replOutput, /42> list\[0\] \+ list\[1\]$/);
});
