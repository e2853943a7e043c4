// The editor: files, the teacher's files, completion, underlines, the look, keys and weight.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { strFromU8, unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();
classroom.server.exercises = join(import.meta.dirname, "projects");

async function keys(page: Page, ...pressed: string[]): Promise<void> {
  for (const key of pressed) await page.keyboard.press(key);
}

const code = async (w: Workspace) =>
  (await w.editor.locator(".cm-line").allTextContents()).join("\n");

async function api<Answer>(page: Page, path: string, body?: object): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  const init = body && { method: "POST", headers, body: JSON.stringify(body) };
  const url = `/api/exercises/shapes/${path}`;
  return page.evaluate(async ({ url, init }) => (await fetch(url, init)).json(), { url, init });
}

async function savedFiles(w: Workspace): Promise<Record<string, string>> {
  await w.saved();
  const { files } = await api<{ files: { name: string; content: string }[] }>(w.page, "draft");
  return Object.fromEntries(files.map(({ name, content }) => [name, content]));
}

const STARTER = {
  "main.py": "from shapes import square_area\n",
  "shapes.py": "def square_area(side):\n    return side * side\n",
};

test("files and folders are made, moved, uploaded, downloaded and deleted", async (t) => {
  const page = await classroom.join(t);
  const w = await Workspace.open(page, "shapes");
  const item = (name: string) => page.getByRole("treeitem", { name, exact: true });
  const note = page.locator("#editor-note");

  await w.press("New folder");
  await w.type("lib");
  await w.press("New file");
  await w.type("a:b");
  await shows(page.getByRole("dialog"), "A name cannot contain :");
  await page.getByLabel("File name").fill("tool.py");
  await w.press("Add");
  await w.write("size = 1");
  await item("lib").press("F2");
  await w.type("parts");
  await shows(page.locator("#file-tabs [aria-selected=true]"), "parts/tool.py");
  await w.menu("Rename or move file");
  await page.getByLabel("In folder").selectOption("No folder");
  await w.press("Save");
  await w.press("New folder");
  await w.type("kit");
  await item("tool.py").dragTo(item("kit"));
  assert.deepEqual(await savedFiles(w), { ...STARTER, "kit/tool.py": "size = 1" });

  await item("main.py").click();
  const file = (name: string, buffer: Buffer) => ({ name, mimeType: "text/plain", buffer });
  await page
    .locator("#upload-input")
    .setInputFiles([
      file("main.py", Buffer.from("\ufeffprint('é')\r\n")),
      file("wide.txt", Buffer.from("\ufeffé\r\n", "utf16le")),
      file("old.txt", Buffer.from("\x93caf\xe9\x94", "latin1")),
      file("photo.png", Buffer.from("\x89PNG\0\0", "latin1")),
      file("big.csv", Buffer.alloc(60 << 10, "a")),
      file("shapes.py", Buffer.from("mine")),
    ]);
  await w.press("Replace");
  await shows(note, /photo.png was left out: it is not a text file.*shapes.py is your teacher's/);
  await shows(note, "big.csv is too large: 60 KB, and the limit for a file is 50 KB.");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["dropped"], "drop.txt"));
    return transfer;
  });
  await item("kit").dispatchEvent("drop", { dataTransfer });
  await shows(w.editor, /^dropped$/);
  const own = { ...STARTER, "main.py": "print('é')\n", "wide.txt": "é\n", "old.txt": "“café”" };
  const all = { ...own, "kit/tool.py": "size = 1", "kit/drop.txt": "dropped" };
  assert.deepEqual(await savedFiles(w), all);

  const fetched = async (entry: string) => {
    const [download] = await Promise.all([page.waitForEvent("download"), w.menu(entry)]);
    return [download.suggestedFilename(), await readFile(await download.path())] as const;
  };
  assert.equal(String(await fetched("Download file")), "drop.txt,dropped");
  const [name, zip] = await fetched("Download all as a zip");
  const { "data/blob.bin": blob, "data/sides.csv": csv, ...texts } = unzipSync(zip);
  assert.deepEqual([name, [...blob], csv.length], ["shapes.zip", [0, 1, 2, 255], 19]);
  const unpacked = Object.entries(texts).map(([path, bytes]) => [path.slice(7), strFromU8(bytes)]);
  assert.deepEqual(Object.fromEntries(unpacked), all);

  await page.getByRole("tab", { name: "old.txt" }).press("Delete");
  assert.equal(await page.getByRole("tab", { name: "old.txt" }).count(), 0);
  await item("kit").press("Delete");
  await shows(page.getByRole("dialog"), "It holds 2 files.");
  await w.press("Delete");
  assert.deepEqual(await savedFiles(w), own);
});

test("the teacher's files can be read, and no way changes them", async (t) => {
  const page = await classroom.join(t, t.name, { failingRequests: true });
  const w = await Workspace.open(page, "shapes");
  const item = (name: string) => page.getByRole("treeitem", { name: `${name}, read-only` });
  await item("sides.csv").click();
  await shows(w.editor, "tile,3");
  await w.menu("Find and replace");
  const problems: string[] = [];
  await audit(page, "workspace-files", problems);
  assert.deepEqual(problems, []);
  await item("blob.bin").click();
  await shows(page.locator("#editors"), "cannot be shown as text");
  await item("shapes.py").press("Delete");
  await shows(page.locator("#editor-note"), "shapes.py is your teacher's");
  await item("shapes.py").click();
  await w.editor.pressSequentially("x");
  assert.equal(await code(w), STARTER["shapes.py"]);

  const files = [
    { name: "main.py", content: `${STARTER["main.py"]}print(square_area(4))` },
    { name: "shapes.py", content: "def square_area(side): return 9" },
  ];
  const result = await api<{ tests: { actual_output: string }[] }>(page, "check", { files });
  assert.equal(result.tests[0].actual_output.trim(), "16");

  // As a page does that was opened before the file became read-only.
  await page.addInitScript(`addEventListener("readystatechange", () => {
    delete document.getElementById("main").dataset.given;
  }, true)`);
  await Workspace.open(page, "shapes");
  await w.choose("shapes.py");
  await w.write("mine");
  await shows(page.locator("#editor-note"), "kept in shapes.py.mine.txt");
  assert.deepEqual(await savedFiles(w), { ...STARTER, "shapes.py.mine.txt": "mine" });
});

test("completion leaves Enter alone, and search, comment and indent keys work", async (t) => {
  const page = await classroom.join(t);
  const w = await Workspace.open(page, "shapes");
  const offered = page.getByRole("listbox", { name: "Completions" });
  await w.write("");
  for (const [typed, offer, ...pressed] of [
    ["pri", "print", "Enter"],
    ["whi", "while", "Tab", "Enter"],
    ["squ", "square_area", "ArrowDown", "Enter"],
  ]) {
    await page.keyboard.type(typed);
    await shows(offered, offer);
    await keys(page, ...pressed);
  }
  assert.equal(await code(w), "pri\nwhile\nsquare_area");

  await w.write("a = 1\nb = a");
  await keys(page, "ControlOrMeta+f");
  await page.keyboard.type("a");
  await page.getByRole("textbox", { name: "Replace with" }).pressSequentially("n");
  await w.press("Replace all");
  await keys(page, "Escape", "ControlOrMeta+a", "ControlOrMeta+/", "Tab", "Tab", "Shift+Tab");
  assert.equal(await code(w), "    # n = 1\n    # b = n");
});

test("by keyboard alone, errors are underlined and read out, and the work is handed in", async (t) => {
  const page = await classroom.join(t);
  const w = await Workspace.open(page, "shapes");
  const [problem, heard] = [page.locator("#editors .problem"), page.locator("#announcer")];
  const focused = () =>
    page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.id");
  const tabTo = async (name: string) => {
    const passed: unknown[] = [];
    while (passed.push(await focused()) && passed.at(-1) !== name) {
      assert.ok(passed.length < 60, `Tab never reached ${name}, only ${passed}`);
      const holdsTab = await page.locator(".cm-content:focus, textarea:focus").count();
      await keys(page, ...(holdsTab ? ["Escape", "Tab"] : ["Tab"]));
    }
  };
  const retype = async (text: string) => {
    await tabTo("Code of main.py");
    await keys(page, "ControlOrMeta+a");
    await page.keyboard.insertText(text);
    await problem.waitFor({ state: "detached" });
  };

  await retype("x = 1\nif x\n    pass");
  await keys(page, "ControlOrMeta+Shift+Enter");
  await shows(problem, /^SyntaxError: expected ':'/);
  await page.getByRole("tab", { name: "main.py, 1 problem" }).waitFor();
  await shows(w.editor.locator(".cm-line:has(.cm-lintRange-error)"), "if x");
  assert.equal(await page.getByRole("link", { name: "Next exercise" }).count(), 0);
  await keys(page, "F8");
  await shows(heard, "Line 2 of main.py");

  await retype("print(missing)");
  await keys(page, "ControlOrMeta+Enter");
  await shows(problem, "missing");

  await retype("print(1 +)");
  await keys(page, "ControlOrMeta+a"); // Escape has a selection to end, and still lets Tab leave.
  await tabTo("submit");
  await keys(page, "Enter");
  await shows(problem, "invalid syntax");

  await retype("print(9)");
  await keys(page, "Shift+F6");
  assert.equal(await focused(), "results-panel");
  await keys(page, "F6", "F1");
  await shows(page.getByRole("dialog"), "Comment lines out");
  await keys(page, "Escape");
  assert.equal(await focused(), "Code of main.py");
  await tabTo("submit");
  await keys(page, "Enter");
  await shows(heard, "100%");
});

test("the panes, the theme and the text size are remembered", async (t) => {
  const page = await classroom.join(t, t.name, { colorScheme: "light" });
  const w = await Workspace.open(page, "shapes");
  const box = async () => (await page.locator("#editor-pane").boundingBox()) ?? assert.fail();
  const before = await box();
  await page.getByRole("separator", { name: "Height of the editor" }).press("ArrowDown");
  await page.getByRole("separator", { name: "Width of the left pane" }).hover();
  await page.mouse.down();
  await page.mouse.move(400, 400);
  await page.mouse.up();
  const after = await box();
  assert.ok(after.height > before.height && Math.abs(after.x - 400) < 12, JSON.stringify(after));
  await w.menu("Larger text");
  await page.getByLabel("Theme").selectOption("Dark");

  await Workspace.open(page, "shapes");
  assert.deepEqual(await box(), after);
  assert.equal(await w.editor.evaluate((e) => getComputedStyle(e).fontSize), "16px");

  // What the body is first drawn with, before any module has run.
  await page.addInitScript(`new MutationObserver(() => {
    if (document.body) window.firstTheme ??= document.documentElement.dataset.theme ?? "none";
  }).observe(document, { childList: true, subtree: true })`);
  await page.goto("/progress");
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  assert.deepEqual(
    [await page.evaluate("firstTheme"), await background()],
    ["dark", "rgb(17, 17, 25)"],
  );
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByLabel("Theme").selectOption("Light");
  assert.equal(await background(), "rgb(246, 246, 250)");
  await page.getByLabel("Theme").selectOption("Same as this device");
  assert.equal(await background(), "rgb(17, 17, 25)");
});

test("the page is usable on under 300 KB of script, and the rest comes on demand", async (t) => {
  const page = await classroom.join(t);
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script") scripts.push(response.body());
  });
  // Text that only each part's own code has.
  const parts = {
    terminal: "xterm-helper-textarea",
    stepper: "step-controls",
    maths: "\\\\underbrace",
  };
  const loaded = async () => {
    const all = Buffer.concat(await Promise.all(scripts));
    return Object.entries(parts).flatMap(([part, text]) => (all.includes(text) ? part : []));
  };
  const w = await Workspace.open(page, "sum-of-two");
  await w.write("print(6 * 7)");
  await w.editor.locator(".tok-number").first().waitFor();
  await w.saved();
  const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${Math.round(bytes / 1000)} KB of compressed script`);
  assert.ok(bytes > 100_000 && bytes < 300_000, `got ${bytes} bytes`);
  assert.deepEqual(await loaded(), []);

  await w.press("Run");
  await shows(w.output, "42");
  assert.deepEqual(await loaded(), ["terminal"]);
  const terminalSize = "getComputedStyle(document.querySelector('.xterm-rows')).fontSize";
  const size = await page.evaluate(terminalSize);
  await w.menu("Larger text");
  assert.deepEqual([size, await page.evaluate(terminalSize)], ["13px", "15px"]);
  await w.press("Step through");
  await w.editor.locator(".marked-line").waitFor();
  assert.deepEqual(await loaded(), ["terminal", "stepper"]);
  await Workspace.open(page, "shapes");
  await page.locator("#task-panel math").waitFor();
  assert.deepEqual(await loaded(), ["terminal", "stepper", "maths"]);
});
