// Checks a page against WCAG 2.2 AA, in both themes and at a phone's width.
import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";

const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
const LOOKS = [
  { name: "phone", colorScheme: "light", width: 375, height: 740 },
  { name: "dark", colorScheme: "dark", width: 1366, height: 768 },
  { name: "light", colorScheme: "light", width: 1366, height: 768 },
] as const;

/** With SCREENSHOTS set to a folder, a picture of each look is also left there. */
export async function audit(page: Page, name: string, problems: string[]): Promise<void> {
  await page.evaluate(axe.source);
  for (const { name: look, colorScheme, width, height } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    const options = JSON.stringify({ runOnly: RULES, preload: false, resultTypes: ["violations"] });
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${options})`);
    for (const { id, nodes } of violations) {
      problems.push(`${name}, ${look}: ${id} at ${nodes[0].html}: ${nodes[0].failureSummary}`);
    }
    const needed = await page.evaluate<number>("document.documentElement.scrollWidth");
    if (needed > width) problems.push(`${name}, ${look}: scrolls sideways, ${needed} px wide`);
    if (!process.env.SCREENSHOTS) continue;
    const path = join(process.env.SCREENSHOTS, `${name}-${look}.png`);
    await page.screenshot({ path, fullPage: true, caret: "initial" });
  }
}
