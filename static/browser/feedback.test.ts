// Errors that teach, hints and house rules, from the student's page and the author's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { shows, Workspace } from "./workspace.ts";

const classroom = useClassroom({ fresh: true });

test("results explain, hints open in turn, and house rules hold", async (t) => {
  const teacher = await classroom.setUp(t);
  const page = await classroom.join(t);
  const received: Promise<string>[] = [];
  page.on("response", (response) => received.push(response.text().catch(() => "")));
  const w = await Workspace.open(page, "smallest");
  const hints = page.getByRole("region", { name: "Hints" });
  const rules = page.getByRole("region", { name: "House rules" });
  const problems: string[] = [];
  const attempt = async (code: string, button = "Try tests") => {
    await w.write(code);
    await w.press(button);
  };

  await t.test("the task lists the house rules", async () => {
    await shows(rules, "Do not call sorted.");
    await shows(rules, "A program that breaks a rule scores 0.");
  });

  await t.test("a traceback has a likely cause and links to its line", async () => {
    await attempt("def least():\n    return totl\nleast()\n");
    await shows(w.results, "Likely cause: Nothing is called totl");
    assert.doesNotMatch(await w.sample("Error output").innerText(), /\/work|\/build/);
    await w.results.getByRole("link", { name: 'File "main.py", line 2' }).press("Enter");
    await shows(page.locator(".cm-focused .cm-activeLine"), "return totl");
    await w.press("Read hint 1");
    await shows(hints.locator(":focus"), "Hint 1 of 3: Take the line apart");
    await audit(page, "traceback", problems);
  });

  await t.test("a near miss is named, and opens the next hint for good", async () => {
    await attempt("def least():\n    return 10 / 2  # not min()\nprint(least())\n");
    await shows(
      w.results,
      "Almost: The value is right, but it is written 5.0 where 5 is expected.",
    );
    await shows(hints, "Hint 2 of 3");
    await w.saved();
    await page.reload();
    await w.choose("Results");
    await shows(hints, "Hint 2 of 3: Compare numbers");
    const everything = (await Promise.all(received)).join();
    assert.ok(everything.includes("Compare numbers") && !everything.includes("best so far"));
  });

  await t.test("a broken rule names its line and costs the score", async () => {
    await attempt('words = input().split()\nprint(f"{min(words)}")\n', "Submit");
    await shows(w.results, "1 of 1 test passed, but a house rule is broken.");
    await shows(w.results.locator(".score"), /^0%$/);
    await shows(w.results, "You must define a function of your own.");
    await w.results.getByRole("link", { name: "main.py, line 2" }).click();
    await shows(page.locator(".cm-focused .cm-activeLine"), "min(words)");
    await audit(page, "broken-rule", problems);
  });

  await t.test("the author edits the rules, and the solution is held to them", async () => {
    const save = () => teacher.getByRole("button", { name: "Save and check" }).click();
    await teacher.goto("/library/smallest");
    await teacher.getByRole("tab", { name: "House rules" }).click();
    assert.equal(await teacher.getByLabel("Forbidden calls").inputValue(), "min, sorted");
    await teacher.getByLabel("Forbidden constructs").fill("recusion");
    await save();
    await shows(teacher.locator("#report"), 'did you mean "recursion"?');
    await teacher.getByLabel("Forbidden constructs").fill("recursion");
    await save();
    await shows(teacher.locator("#report"), "The solution breaks a house rule.");
    await shows(teacher.locator("#report"), "Do not use recursion. See main.py, line 2.");
    await audit(teacher, "author-rules", problems);
  });

  await t.test(
    "Go and Rust are coloured and run, and a compiler's error is explained",
    async () => {
      for (const [language, keyword] of [
        ["Go", "func"],
        ["Rust", "fn"],
      ]) {
        await page.goto("/playground");
        await page.getByLabel("Name of a new project").fill(language);
        await page.getByLabel("Language").selectOption({ label: language });
        await w.press("Create project");
        await shows(w.editor.locator(".tok-keyword"), keyword);
        await w.press("Run");
        await shows(w.output, "Hello, world!");
      }
      await w.write("fn main() {\n    let n = 1;\n    n = 2;\n}\n");
      await w.press("Run");
      await shows(page.locator("#main"), "cannot be changed unless it is declared with");
    },
  );
  assert.deepEqual(problems, []);
});
