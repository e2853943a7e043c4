// Installing a package from the browser, with real pip and an index of the test's own.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, test } from "node:test";
import { useClassroom } from "./classroom.ts";
import { shows } from "./workspace.ts";

/** It has no package, and says so only once the test lets it. A sandbox takes 127.0.0.1 for itself. */
let answer = () => {};
const mayAnswer = new Promise<void>((resolve) => {
  answer = resolve;
});
const index = createServer(async (_, response) => {
  await mayAnswer;
  response.writeHead(404).end();
}).listen(0, "127.0.0.2");
await once(index, "listening");
after(() => index.close());
const address = `127.0.0.2:${(index.address() as AddressInfo).port}`;
Object.assign(process.env, {
  SPARKLER_BUILD_ALLOW: address,
  SPARKLER_TRUST_ADDRESS: address,
  SPARKLER_BUILD_ENV: `PIP_INDEX_URL=http://${address},PIP_DEFAULT_TIMEOUT=300`,
});

const classroom = useClassroom({ fresh: true });

test("an instructor watches an install's log, and then sees why it failed", async (t) => {
  const page = await classroom.setUp(t);
  // On a busy machine, pip is slow to start.
  page.setDefaultTimeout(100_000);
  await page.locator(".switcher summary").click();
  await page.getByRole("link", { name: "Packages" }).click();
  await page.getByLabel("Name").fill("stats-101");
  await page.getByLabel("Python packages").fill("misspelt");
  await page.getByRole("button", { name: "Install" }).click();

  const log = page.getByRole("region", { name: "Log" });
  await shows(log, /Looking in indexes/);
  answer();
  await shows(page.getByRole("alert"), /not installed/);
  await shows(log, /No matching distribution found for misspelt/);

  await page.getByText("Delete the template").click();
  await page.getByRole("button", { name: "Yes, delete it" }).click();
  await shows(page.getByRole("status").first(), /stats-101 is deleted/);
});
