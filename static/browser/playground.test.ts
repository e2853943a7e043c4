// Projects with no exercise, their links, and History there and in an exercise.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();
classroom.server.exercises = join(import.meta.dirname, "projects");

async function create(page: Page, name: string): Promise<Workspace> {
  await page.getByRole("link", { name: "Playground" }).click();
  await page.getByLabel("Name of a new project").fill(name);
  await page.getByRole("button", { name: "Create project" }).click();
  const w = new Workspace(page);
  await shows(w.editor, "Hello, world!");
  return w;
}

async function visit(page: Page, url: string): Promise<Workspace> {
  await page.goto(url);
  const w = new Workspace(page);
  await w.editor.waitFor();
  return w;
}

/** The files that the server has, by name. */
async function stored(page: Page, path: string): Promise<Record<string, string>> {
  const { files } = await page.evaluate<{ files: { name: string; content: string }[] }>(
    `fetch(${JSON.stringify(path)}).then((answer) => answer.json())`,
  );
  return Object.fromEntries(files.map(({ name, content }) => [name, content]));
}

async function openHistory(w: Workspace) {
  await w.menu("History…");
  const dialog = w.page.getByRole("dialog", { name: "History" });
  await dialog.getByRole("radio", { checked: true }).waitFor();
  return {
    dialog,
    preview: dialog.getByRole("region", { name: "Preview" }),
    state: dialog.locator("footer"),
    choose: (name: RegExp) => dialog.getByRole("radio", { name }).first().check(),
  };
}

test("a project is run, shared, copied, renamed and deleted", async (t) => {
  const problems: string[] = [];
  const w = await create(
    await classroom.join(t, "Ada", { failingRequests: true }),
    "Times <table>",
  );
  const { page } = w;
  await w.write('# Sevens\nfor n in range(1, 4):\n    print(n, "<b>", n * 7)');
  await w.press("Run");
  await shows(w.output, "3 <b> 21");
  await w.choose("Python REPL");
  await w.enter("6 * 7");
  await shows(w.replOutput, "42");
  await w.press("Share");
  await w.press("Make a link");
  await w.press("Copy link");
  await shows(page.getByRole("dialog"), "The link is copied.");
  await audit(page, "project-share", problems);
  const link = new URL(await page.getByLabel("Read-only link").inputValue()).pathname;

  const stranger = await classroom.visit(t, { failingRequests: true });
  await stranger.goto(link);
  await shows(stranger.locator(".tok-string"), '"<b>"');
  await audit(stranger, "shared-listing", problems);

  const reader = await visit(await classroom.join(t), link);
  await reader.editor.pressSequentially("scribble");
  await reader.press("Run");
  await shows(reader.output, "3 <b> 21");
  await shows(reader.editor, /^# Sevens.*n \* 7\)$/s);
  await reader.press("Step through");
  await reader.page.getByRole("tabpanel", { name: "Steps" }).getByRole("slider").waitFor();
  await audit(reader.page, "shared-project", problems);
  await reader.press("Make a copy");
  await shows(reader.page.getByRole("heading", { level: 1 }), "Copy of Times <table>");
  await shows(reader.editor, "# Sevens");
  await reader.write("# mine");
  await reader.saved();
  await stranger.reload();
  await shows(stranger.getByRole("main"), "# Sevens");

  await w.press("Turn the link off");
  await shows(page.getByRole("dialog"), "off for good");
  assert.equal((await stranger.reload())?.status(), 404);

  const forgotten = await visit(await page.context().newPage(), page.url());
  await page.goto("/playground");
  await audit(page, "playground", problems);
  await page.getByRole("link", { name: "Rename or delete" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Sevens");
  await audit(page, "project-settings", problems);
  await w.press("Rename");
  await page.getByRole("link", { name: /^Rename or delete ?: Sevens/ }).click();
  await page.getByLabel("I understand").check();
  await w.press("Delete project");
  await shows(page.getByRole("main"), /“Sevens” is deleted.*no projects yet/s);
  await forgotten.write("# too late");
  await shows(forgotten.page.locator("#save-trouble"), "This project has been deleted");
  assert.deepEqual(problems, []);
});

test("History goes back to a submission, any moment or the starter, and loses nothing", async (t) => {
  const page = await classroom.join(t);
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const w = await Workspace.open(page, "shapes");
  const draft = "/api/exercises/shapes/draft";
  const solution = "# Squares\nprint(int(input()) ** 2)";
  await w.write(solution);
  await w.press("Submit");
  await shows(w.results, "100%");
  // An attempt that came with another text of the teacher's file, as from before an update.
  const files = [
    { name: "main.py", content: "# second" },
    { name: "shapes.py", content: "# outdated" },
  ];
  const post = JSON.stringify({ method: "POST", body: JSON.stringify({ key: "second", files }) });
  await page.evaluate(`fetch("/api/exercises/shapes/submissions", ${post})`);
  await w.write('# Squares\nprint("broken")');
  await w.press("New file");
  await w.type("notes.txt");
  await page.keyboard.type("abc");
  await w.choose("main.py");
  await w.saved();
  const latest = await stored(page, draft);
  const given = { "shapes.py": "def square_area(side):\n    return side * side\n" };
  assert.deepEqual(
    fetched.filter((url) => /replay|chunks\/dialog/.test(url)),
    [],
  );

  let history = await openHistory(w);
  await history.choose(/^Attempt 2/);
  await shows(history.preview, "Comes back: # second");
  assert.doesNotMatch(await history.preview.innerText(), /shapes\.py|outdated/);
  await history.choose(/^Attempt 1: 100%/);
  await shows(
    history.preview,
    /Goes: print\("broken"\).*Comes back: print\(int.*notes\.txt will be deleted/s,
  );
  const problems: string[] = [];
  await audit(page, "history", problems);
  assert.deepEqual([problems, await stored(page, draft)], [[], latest]);
  await w.press("Go back to this");
  await shows(w.editor, "** 2");
  await w.saved();
  assert.deepEqual(await stored(page, draft), { ...given, "main.py": solution });
  await page.keyboard.press("Enter"); // Undo has the focus.
  await shows(w.editor, "broken");
  await w.saved();
  assert.deepEqual(await stored(page, draft), latest);

  history = await openHistory(w);
  await history.choose(/^The starter code/);
  await shows(history.preview, "Comes back: from shapes import");
  await w.press("Go back to this");
  await shows(w.editor, "from shapes import");
  await w.editor.pressSequentially("newer");
  await w.press("Undo");
  await shows(history.state, "What you had before");
  await shows(history.preview, /Goes: .*newer/);

  // Two pastes, a new file and two keys make five edits.
  await history.dialog.getByRole("slider").press("Home");
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowRight");
  await shows(history.state, "Edit 5 of");
  await w.press("Go back to this");
  await shows(w.editor, "broken");
  await w.saved();
  assert.deepEqual(await stored(page, draft), { ...latest, "notes.txt": "ab" });
});

test("offline typing in two tabs survives a killed server, character for character", async (t) => {
  const page = await classroom.join(t, t.name, { failingRequests: true });
  const profile = page.context();
  const first = await create(page, "Offline");
  const draft = page.url().replace("/playground/", "/api/projects/").concat("/draft");
  const second = await visit(await profile.newPage(), page.url());
  const exercise = await Workspace.open(await profile.newPage(), "shapes");
  await exercise.page.setViewportSize({ width: 375, height: 740 });
  await first.write("# both");
  await shows(second.editor, /^# both$/);
  await first.saved();

  await profile.setOffline(true);
  await exercise.editor.press("ControlOrMeta+s");
  await shows(exercise.saveState, "✓ Saved, but offline");
  const [before, after] = ["# é 漢字 😀 0123456789 ", " abcdefghijklmnopqrstuvwxyz"];
  await first.editor.press("ControlOrMeta+Home");
  await page.keyboard.type(before);
  await exercise.write("# ");
  await exercise.page.keyboard.type(after);
  await classroom.server.stop("SIGKILL");
  await second.editor.press("ControlOrMeta+End");
  await second.page.keyboard.type(after);
  for (const tab of [first, second, exercise]) await shows(tab.saveState, "Not saved: offline");
  // On a phone the state stays in sight, wherever the page is scrolled to.
  for (const top of [0, 9999]) {
    await exercise.page.evaluate(`scrollTo(0, ${top})`);
    const box = await exercise.saveState.boundingBox();
    assert.ok(box && box.y > 0 && box.y + box.height <= 740 && box.x >= 0, JSON.stringify(box));
  }
  await exercise.page.close();

  await classroom.server.start();
  await profile.setOffline(false);
  const all = `${before}# both${after}`;
  for (const tab of [first, second]) {
    await shows(tab.editor, new RegExp(`^${all}$`));
    await tab.saved();
  }
  assert.deepEqual(await stored(page, draft), { "main.py": all });

  const history = await openHistory(first);
  await history.choose(/^The first version/);
  await first.press("Go back to this");
  await shows(second.editor, /^print\("Hello, world!"\)$/);

  // The closed tab's typing goes with the next page, which need not be its exercise's.
  const sent = page.waitForResponse((answer) => answer.url().includes("/shapes/draft"));
  await page.goto("/progress");
  await sent;
  assert.equal((await stored(page, "/api/exercises/shapes/draft"))["main.py"], `# ${after}`);
});
