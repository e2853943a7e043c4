// Audits the pages that web/access_test.go has gathered from the route table.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "../audit.ts";
import { launchChromium } from "../classroom.ts";

interface Sight {
  name: string;
  path: string;
  session: string;
}

const { url, cookie, sights }: { url: string; cookie: string; sights: Sight[] } = JSON.parse(
  process.env.GIVEN ?? "",
);

test(`${sights.length} pages have no violation and do not scroll sideways`, async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const context = await browser.newContext({ locale: "en-GB" });
  const page = await context.newPage();
  const problems: string[] = [];
  for (const [i, { name, path, session }] of sights.entries()) {
    await context.clearCookies();
    if (session) await context.addCookies([{ name: cookie, value: session, url }]);
    const address = new URL(path, url);
    address.searchParams.set("sight", String(i));
    await page.goto(address.href);
    await audit(page, `${i}-${name.replace(/\W+/g, "-")}`, problems);
  }
  assert.deepEqual(problems, []);
});
