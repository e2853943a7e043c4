// Checks a page against WCAG 2.2 AA, in both themes and at a phone's width.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type axe from "axe-core";
import type { Page } from "playwright-core";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
/** The dark theme differs from the light in its colours alone. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
const LOOKS = [
  { name: "phone", colorScheme: "light", width: 375, height: 740, runOnly: RULES },
  { name: "dark", colorScheme: "dark", width: 1366, height: 768, runOnly: COLOUR_RULES },
  { name: "light", colorScheme: "light", width: 1366, height: 768, runOnly: RULES },
] as const;

/** A short run leaves out the dark look, and only measures the phone's width. */
const SHORT = Boolean(process.env.SPARKLER_TEST_SHORT);

/** With SCREENSHOTS set to a folder, a picture of each look is also left there. */
export async function audit(page: Page, name: string, problems: string[]): Promise<void> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  for (const { name: look, colorScheme, width, height, runOnly } of LOOKS) {
    if (SHORT && look === "dark") continue;
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    for (const { id, nodes } of SHORT && look === "phone" ? [] : await violations(page, runOnly)) {
      problems.push(`${name}, ${look}: ${id} at ${nodes[0].html}: ${nodes[0].failureSummary}`);
    }
    const needed = await page.evaluate<number>("document.documentElement.scrollWidth");
    if (needed > width) problems.push(`${name}, ${look}: scrolls sideways, ${needed} px wide`);
    if (!process.env.SCREENSHOTS) continue;
    const path = join(process.env.SCREENSHOTS, `${name}-${look}.png`);
    await page.screenshot({ path, fullPage: true, caret: "initial" });
  }
}

/** Audits a page, and fails at once for what it finds. */
export async function assertAccessible(page: Page, name: string): Promise<void> {
  const problems: string[] = [];
  await audit(page, name, problems);
  assert.deepEqual(problems, []);
}

async function violations(page: Page, runOnly: string[]): Promise<axe.Result[]> {
  const options = JSON.stringify({ runOnly, preload: false, resultTypes: ["violations"] });
  return (await page.evaluate<axe.AxeResults>(`axe.run(${options})`)).violations;
}
