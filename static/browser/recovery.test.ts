// Nothing is lost, and nothing counts twice, when things go wrong.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { identify, useClassroom } from "./classroom.ts";
import { figures, shows, Workspace } from "./workspace.ts";

const classroom = useClassroom();
const SOLUTION = "print(int(input()) ** 2)";
const DRAFT = /\/draft\?/;
const SUBMISSIONS = /\/submissions\?/;

/** Opens the exercise as the test's student, in a browser that has only what the server has. */
async function open(t: TestContext): Promise<Workspace> {
  return Workspace.open(await classroom.join(t, t.name, { failingRequests: true }), "square");
}

test("unsent edits survive a closed tab", async (t) => {
  const w = await open(t);
  const profile = w.page.context();
  await profile.setOffline(true);
  await w.write("# typed offline");
  await shows(w.saveState, "Not saved: offline");
  await w.page.close();
  await profile.setOffline(false);

  const again = await Workspace.open(await profile.newPage(), "square");
  await shows(again.editor, "# typed offline");
  await again.saved();
  await shows((await open(t)).editor, "# typed offline");
});

test("edits and a submission survive an expired sign-in", async (t) => {
  const w = await open(t);
  await w.page.context().clearCookies({ name: "sparkler_session" });
  await w.write(SOLUTION);
  await w.press("Submit");
  await shows(w.results, "No receipt yet.You are signed out.");
  await w.write(`${SOLUTION} # typed while signed out`);
  await shows(w.saveState, "Not saved: signed out");

  const opened = w.page.context().waitForEvent("page");
  await w.page.getByRole("link", { name: "Open the sign-in page" }).click();
  const tab = await opened;
  assert.equal(await tab.getByLabel("Class code").inputValue(), classroom.server.classCode);
  await identify(tab, t.name, "Sign in");
  await shows(tab.getByRole("main"), "Close this tab");
  await tab.close();

  await w.saved();
  await shows(w.results, /Attempt 1 received.*100%/);
  await shows((await open(t)).editor, `${SOLUTION} # typed while signed out`);
});

test("a tab left open never submits for the next person", async (t) => {
  const w = await open(t);
  await w.write(SOLUTION);
  await w.saved();
  const next = await w.page.context().newPage();
  const join = `/join?code=${classroom.server.classCode}`;
  await next.goto(join);
  await next.getByRole("button", { name: "Not you? Sign out" }).click();
  await next.getByLabel("Your name").waitFor();
  await next.goto(join);
  await identify(next, "The next student", "Join");
  await w.press("Submit");
  await shows(w.results, "No receipt yet.You are signed out.");
  assert.equal((await figures(next)).Submissions, "0");
});

test("a submission whose answers are lost counts once, also across a reload", async (t) => {
  const w = await open(t);
  const delivered: string[] = [];
  await w.page.route(SUBMISSIONS, async (route) => {
    const url = new URL(route.request().url());
    const headers = await route.request().allHeaders();
    url.hostname = "127.0.0.1";
    const { cookie } = headers;
    const answer = await fetch(url, {
      method: "POST",
      headers: { cookie },
      body: route.request().postData(),
    });
    delivered.push((await answer.json()).id);
    await route.abort("connectionreset");
  });
  await w.write(SOLUTION);
  await w.press("Submit");
  await shows(w.results, "No receipt yet.");
  await w.page.waitForEvent("requestfailed", (request) => SUBMISSIONS.test(request.url()));
  await w.page.goto("/");
  await w.page.unrouteAll({ behavior: "ignoreErrors" });
  await Workspace.open(w.page, "square");
  await shows(w.results, /Attempt 1 received.*100%/);
  assert.ok(delivered.length >= 2 && new Set(delivered).size === 1, `got the ids ${delivered}`);
  assert.equal((await figures(w.page)).Submissions, "1");
});

test("a double click submits once, and needs no saved draft", async (t) => {
  const w = await open(t);
  await w.page.route(DRAFT, (route) => route.abort());
  await w.write(SOLUTION);
  await w.page.getByRole("button", { name: "Submit" }).dblclick({ delay: 100 });
  await shows(w.results, /Attempt 1 received.*100%/);
  assert.equal((await figures(w.page)).Submissions, "1");
});

test("oversized code is refused by name, and the page goes on working", async (t) => {
  const w = await open(t);
  const cause = /main\.py.* too large.*50 KB/;
  await w.write(`${"# padding\n".repeat(6000)}# the end`);
  await shows(w.page.getByRole("alert"), cause);
  await w.press("Run");
  await shows(w.output, cause);
  await w.press("Try tests");
  await shows(w.results, new RegExp(`The tests were not run.*${cause.source}`));
  await w.press("Submit");
  await shows(w.results, new RegExp(`Not submitted.*${cause.source}`));
  await shows(w.editor, "# the end");

  await w.write('print("small")');
  await w.saved();
  await w.press("Run");
  await shows(w.output, "smallFinished");
  assert.equal((await figures(w.page)).Submissions, "0");
});

test("an open workspace carries on after the server is killed", async (t) => {
  const w = await open(t);
  await w.choose("Python REPL");
  await w.enter("6 * 7");
  await shows(w.replOutput, "42");
  await w.write('input("Waiting")');
  await w.press("Run");
  await shows(w.output, "Waiting");

  await classroom.server.stop("SIGKILL");
  await shows(w.output, "The connection to the server was lost.");
  await w.write(SOLUTION);
  await shows(w.saveState, "Not saved: offline");
  await w.press("Run");
  await shows(w.output, "The server cannot be reached.");
  await w.press("Submit");
  await shows(w.results, "No receipt yet.");

  await classroom.server.start();
  await w.saved();
  await shows(w.results, /Attempt 1 received.*100%/);
  await w.press("Run");
  await w.type("12");
  await shows(w.output, "144");
  await w.choose("Python REPL");
  await w.enter("7 * 8");
  await shows(w.replOutput, /without its variables.*56/s);
});

test("each of two files keeps its text through delayed saves, a reload and a stale tab", async (t) => {
  const page = await classroom.join(t, t.name, { failingRequests: true });
  const profile = page.context();
  await profile.routeWebSocket(DRAFT, (socket) => socket.close()); // As a school's filter may.
  const w = await Workspace.open(page, "square");
  await w.press("New file");
  await w.type("helper.py");
  await w.write("# helper");
  await w.saved();
  const stale = await Workspace.open(await profile.newPage(), "square");
  const holds = async (tab: Workspace, main: RegExp) => {
    await tab.choose("main.py");
    await shows(tab.editor, main);
    await tab.choose("helper.py");
    await shows(tab.editor, /^# second$/);
  };

  await w.page.route(DRAFT, () => {}); // Holds each save back.
  await w.choose("main.py");
  await w.write("# first");
  await w.choose("helper.py");
  await w.write("# second");
  await w.page.unrouteAll();
  await w.page.reload();
  await holds(w, /^# first$/);
  await w.saved();

  await stale.editor.press("ControlOrMeta+End");
  await stale.page.keyboard.insertText(" and stale");
  await holds(stale, /^# first and stale$/);
  await stale.saved();
  await holds(await open(t), /^# first and stale$/);
});

test("killing the server between two keys loses neither, and the sockets resume", async (t) => {
  const [w, other] = [await open(t), await open(t)];
  // With no requests to go by, the other computer hears only what its socket brings.
  await other.page.route(DRAFT, (route) => route.abort());
  await w.write("# ");
  await shows(other.editor, /^# $/);

  const text = "0123456789 😀 abcdefghijklmnopqrstuvwxyz";
  const typing = w.page.keyboard.type(text, { delay: 20 });
  await shows(other.editor, "# 012");
  await classroom.server.stop("SIGKILL");
  await typing;
  await w.page.keyboard.type("!");
  await shows(w.saveState, "Not saved: offline");
  await classroom.server.start();
  await w.saved();
  await shows(other.editor, new RegExp(`^# ${text}!$`));
});
