// The wall of a live class, and what its students see of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import type { Page, WebSocketRoute } from "playwright-core";
import { identify, useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });
const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];

async function audit(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const looks = [["dark", 375] as const, ["light", 1366] as const];
  for (const [colorScheme, width] of looks) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 768 });
    const options = JSON.stringify({ runOnly: RULES, preload: false, resultTypes: ["violations"] });
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${options})`);
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    assert.deepEqual(found, []);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
  }
}

test("a class is started, watched, helped by mistake, resumed and ended", async (t) => {
  const rough = { failingRequests: true };
  const teacher = await classroom.setUp(t, rough);
  const tile = (name: string) => teacher.locator(".tile", { hasText: name });
  const press = (name: string | RegExp) => teacher.getByRole("button", { name }).click();
  const ada = await Workspace.open(await classroom.join(t, "Ada", rough), "area");

  await teacher.getByRole("link", { name: "Live", exact: true }).click();
  await teacher.getByLabel("Work on").selectOption("Square a number");
  await press("Start the class");
  await ada.page.getByRole("link", { name: "Square a number" }).click();
  await shows(ada.page.locator("#live-bar"), "Your teachers can see your code");

  await press(/^Join code/);
  const code = await teacher.getByRole("dialog").getByRole("img").getAttribute("aria-label");
  await teacher.keyboard.press("Escape");
  const bo = new Workspace(await classroom.visit(t, rough));
  await bo.page.goto(code?.replace("QR code for ", "") ?? "");
  await identify(bo.page, "Bo", "Join");
  await shows(teacher.locator("#figure-participants"), "2 of 2");
  await teacher.getByRole("button", { name: /^All/ }).click();
  await shows(bo.page.locator("#live-bar"), "Teacher is watching the class");

  await ada.write("print(int(input()) ** 2 / 1)  # <b>🎆");
  await shows(tile("Ada"), "# <b>🎆");
  await bo.write("print(float(input('Number? ')) ** 2)");
  await Promise.all([ada.press("Try tests"), bo.press("Try tests")]);
  const group = teacher.locator("#groups-panel li", { hasText: "Test 1 prints 4.0, not 4." });
  await shows(group, "2 students");
  await tile("Bo").getByRole("img", { name: "0 of 1 tests passed" }).waitFor();

  await group.getByRole("button", { name: "Message" }).click();
  await teacher.getByRole("textbox", { name: "Message" }).fill("Stay with `int`.");
  await teacher.getByLabel("Keep as a hint").check();
  await press("Send");
  await shows(ada.page.locator(".live-message"), /prints 4\.0, not 4\..*Stay with int\./);
  await shows(group, "Hint kept");

  // Bo comes to need help while the pointer is on Ada.
  const names = () => teacher.locator(".tile-name").allInnerTexts();
  await tile("Ada").hover();
  await bo.press("Submit");
  await shows(tile("Bo"), "Scored 0%");
  assert.deepEqual(await names(), ["Ada", "Bo"]);
  await teacher.mouse.move(0, 0);
  await shows(teacher.locator(".tile").first(), "Bo");
  await press(/^Need help/);
  assert.deepEqual(await names(), ["Bo"]);
  await press(/^All/);
  await audit(teacher);
  await audit(ada.page);

  await classroom.server.stop("SIGKILL");
  await shows(teacher.locator("#wall-state"), "Reconnecting");
  await ada.write("print(int(input()) ** 2)");
  await classroom.server.start();
  await shows(tile("Ada"), "print(int(input()) ** 2)");
  await shows(group, "2 students");
  await ada.press("Submit");
  await shows(tile("Ada"), "Done, 100%");
  await shows(teacher.locator("#figure-rate"), "50%");
  await shows(teacher.locator("#figure-average"), "50%");

  await tile("Bo").getByRole("button").press("Enter");
  await shows(bo.page.locator("#live-bar"), "Teacher is looking at your code");
  await teacher.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await bo.page.close();
  await shows(tile("Bo"), "Gone");
  await ada.press("Got it");
  await shows(ada.page.locator("#live-messages"), "1 earlier message");
  await press("End class");
  await teacher.getByRole("dialog").getByRole("button", { name: "End class" }).click();
  await ada.page.locator("#live-bar").waitFor({ state: "hidden" });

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
