// The exercise page, as a student handles it.
import type { Locator, Page } from "playwright-core";

/** Waits until an element shows a text. A failure says what it showed instead. */
export async function shows(element: Locator, text: string | RegExp): Promise<void> {
  try {
    await element.filter({ hasText: text }).waitFor();
  } catch (cause) {
    const got = (await element.allInnerTexts()).join("\n").slice(-2000);
    throw new Error(`got ${JSON.stringify(got)}, want ${text} in it`, { cause });
  }
}

export class Workspace {
  readonly editor: Locator;
  readonly output: Locator;
  readonly replOutput: Locator;
  readonly shellOutput: Locator;
  readonly results: Locator;
  readonly saveState: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: /^Code of/ });
    this.output = page.getByRole("log", { name: "Program output" });
    this.replOutput = page.getByRole("log", { name: "REPL output" });
    this.shellOutput = page.getByRole("log", { name: "Shell output" });
    this.results = page.getByRole("tabpanel", { name: "Results" });
    this.saveState = page.locator("#save-state");
  }

  static async open(page: Page, exercise: string): Promise<Workspace> {
    await page.goto(`/exercises/${exercise}`);
    const workspace = new Workspace(page);
    await workspace.editor.waitFor();
    return workspace;
  }

  /** Replaces the open file's text, as a paste would. */
  async write(code: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(code);
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Presses an entry of the editor's menu. */
  async menu(entry: string): Promise<void> {
    await this.page.locator("#editor-menu summary").click();
    await this.press(entry);
  }

  choose(tab: string): Promise<void> {
    return this.page.getByRole("tab", { name: tab }).click();
  }

  saved(): Promise<void> {
    return shows(this.saveState, /^✓ Saved$/);
  }

  /** Types lines wherever the keyboard is, with Enter after each. */
  async type(...lines: string[]): Promise<void> {
    await this.page.keyboard.type(lines.map((line) => `${line}\n`).join(""));
  }

  /** Types an entry into the REPL, once the one before has ended. */
  async enter(...lines: string[]): Promise<void> {
    await shows(this.replOutput, /> $/);
    const before = await this.replOutput.textContent();
    await this.page.getByLabel("REPL input", { exact: true }).focus();
    await this.type(...lines);
    while ((await this.replOutput.textContent()) === before) await this.page.waitForTimeout(20);
  }

  /** The text under a label in the results. */
  sample(label: string): Locator {
    return this.results.locator(`dt:text-matches("^${label}") + dd`);
  }
}

/** The figures at the top of the progress page. */
export async function figures(page: Page): Promise<Record<string, string>> {
  await page.goto("/progress");
  const values = await page.locator(".figures dd").allInnerTexts();
  const labels = await page.locator(".figures dt").allInnerTexts();
  return Object.fromEntries(labels.map((label, i) => [label, values[i]]));
}
