// The wall of a class on an assignment, beyond the lesson of live.test.ts.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { WebSocketRoute } from "playwright-core";
import { assertAccessible } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

test("a class on an assignment", async (t) => {
  const teacher = await classroom.setUp(t);
  const tile = (name: string) =>
    teacher.locator(".tile", { has: teacher.getByText(name, { exact: true }) });
  const press = (name: string | RegExp) => teacher.getByRole("button", { name }).click();
  const dialog = teacher.getByRole("dialog");
  const [ada, bo] = await Promise.all(
    ["Ada", "Bo"].map(async (name) => Workspace.open(await classroom.join(t, name), "square")),
  );

  await teacher.goto("/assignments/new");
  await teacher.getByLabel("Title").fill("Week 1");
  for (const slug of ["square", "bank-account"]) {
    await teacher.locator(`[name=exercise][value=${slug}]`).check();
  }
  await press("Save and publish");
  await teacher.getByRole("link", { name: "Live", exact: true }).click();
  await teacher.getByLabel("Work on").selectOption("All of Week 1");
  await press("Start the class");
  await shows(teacher.locator("#figure-participants"), "2 of 2");
  await press(/^All/);

  await t.test("tiles keep their places under the pointer", async () => {
    await tile("Ada").hover();
    await bo.write("print(float(input()) ** 2)  # <b>🎆");
    await bo.press("Submit");
    await shows(tile("Bo"), /# <b>🎆.*Scored 0%/);
    assert.deepEqual(await teacher.locator(".tile-name").allInnerTexts(), ["Ada", "Bo"]);
    await teacher.mouse.move(0, 0);
    await shows(teacher.locator(".tile").first(), "Bo");
    await shows(teacher.locator("#figure-average"), "0%");
    await assertAccessible(teacher, "wall-1");
    await assertAccessible(bo.page, "wall-2");
  });

  await t.test("an opened tile says which tests failed, and how", async () => {
    await tile("Bo").getByRole("button").press("Enter");
    const tests = dialog.getByRole("region", { name: "Student's tests" });
    await shows(tests, /Test 1 prints 4\.0, not 4\..*1\. .*2\. .*hidden/);
    await press("Close");
  });

  await t.test("a presenter fetches those who are elsewhere, who then see each edit", async () => {
    await press("Next exercise");
    await dialog.getByLabel("Next exercise").selectOption("bank-account");
    await press("Move everybody");
    await Promise.all([ada, bo].map((w) => w.page.waitForURL(/bank-account/)));
    await bo.page.goto("/exercises/square");
    await shows(bo.page.locator("#live-bar"), "The class is on A bank account class");
    await press("Present");
    await shows(dialog, "1 student on another exercise will not see this.");
    await press("Bring them here");
    await bo.page.waitForURL(/bank-account/);
    await press("Show to the class");
    const front = ada.page.getByRole("tabpanel", { name: "Teacher's screen" });
    await front.waitFor();
    await dialog.getByRole("tab", { name: "Account.java" }).click();
    await dialog.getByRole("textbox", { name: /^Code of/ }).press("ControlOrMeta+End");
    await teacher.keyboard.insertText(`${"\n".repeat(60)}// far down`);
    await shows(front, "// far down");
    const scroller = "document.querySelector('.front .editors > :not([hidden]) .cm-scroller')";
    await ada.page.waitForFunction(`${scroller}.scrollTop > ${scroller}.scrollHeight / 2`);
    await press("Close");
  });

  await t.test("a teacher who reads another file stays there until they follow again", async () => {
    const selected = dialog.getByRole("tablist", { name: "Files" }).locator("[aria-selected=true]");
    await tile("Bo").getByRole("button").click();
    await bo.page.locator("#file-tabs").getByRole("tab", { name: "Account.java" }).click();
    await bo.write("// one");
    await shows(selected, "Account.java");
    await dialog.getByRole("tab", { name: "Main.java" }).click();
    await bo.page.keyboard.insertText(" two");
    await shows(tile("Bo"), "// one two");
    await shows(dialog, "// one two");
    assert.equal(await selected.innerText(), "Main.java");
    await press("Follow again");
    await shows(selected, "Account.java");
    await press("Close");
  });

  await t.test("the end of a class ends its pause, its presenting and a question", async () => {
    await press("Pause");
    await shows(ada.page.locator("#live-lead"), "paused");
    await ada.press("Raise hand");
    await press("End class");
    await dialog.getByRole("button", { name: "End class" }).click();
    for (const id of ["live-bar", "live-lead", "front-tab", "hand-dialog"]) {
      await ada.page.locator(`#${id}`).waitFor({ state: "hidden" });
    }
    await ada.write("// free again");
    await shows(ada.editor, "// free again");
  });

  await t.test("of 1,000 tiles, only those near the screen are drawn and followed", async () => {
    await press("Start the class");
    let asked: number[] = [];
    const ids = Array.from({ length: 1000 }, (_, i) => i + 1);
    const each = (which: number[], make: (id: number) => object) =>
      Object.fromEntries(which.map((id) => [id, make(id)]));
    await teacher.routeWebSocket(/\/ws\/live\//, (socket: WebSocketRoute) => {
      let n = 0;
      const send = (parts: object) => socket.send(JSON.stringify({ type: "state", n: ++n, parts }));
      send({ rows: each(ids, (id) => ({ name: `Student ${id}`, presence: "idle", exercise: 1 })) });
      socket.onMessage((text) => {
        const { type, id, students } = JSON.parse(String(text));
        if (id) socket.send(JSON.stringify({ type: "done", id }));
        if (type !== "show") return;
        asked = students;
        send({ tiles: each(asked, (id) => ({ file: "", code: `x${id}`, first: 1, line: -1 })) });
      });
    });
    await teacher.reload();
    await shows(teacher.locator(".tile").first(), "x1");
    await teacher.evaluate("document.getElementById('wall-scroll').scrollTo(0, 1e6)");
    await shows(teacher.locator(".tile").last(), "x1000");
    const drawn = await teacher.locator(".tile").count();
    assert.ok(drawn < 50 && asked.length === drawn, `${drawn} drawn and ${asked.length} followed`);
  });
});
