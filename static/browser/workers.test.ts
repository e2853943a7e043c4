import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { audit } from "./audit.ts";
import { useClassroom } from "./classroom.ts";
import { binary } from "./server.ts";

process.env.SPARKLER_WORKERS_LISTEN = "127.0.0.1:0";
process.env.SPARKLER_WORKERS_ONLY = "true";
const classroom = useClassroom({ fresh: true });

test("an administrator sees a worker join, and drains it", async (t) => {
  const page = await classroom.setUp(t);
  const text = (path: string) => page.evaluate(`fetch("${path}").then((got) => got.text())`);
  await page.goto("/admin");
  await page.getByText("No worker is ready, so no code runs.").waitFor();

  const { data } = classroom.server;
  const address = readFileSync(join(data, "nats/address"), "utf8").trim();
  const flags = ["--join", address, "--secret-file", join(data, "workers.secret")];
  const worker = spawn(binary, ["worker", "--name", "lab-1", "--isolation", "jail", ...flags]);
  const exited = once(worker, "exit");
  t.after(() => worker.kill());
  let log = "";
  for await (const chunk of worker.stderr.iterator({ destroyOnReturn: false })) {
    log += chunk;
    if (log.includes("working for the server")) break;
  }

  await page.reload();
  const row = page.getByRole("row", { name: "lab-1" });
  assert.match(await row.innerText(), /Ready\s+Jobs: 0/);
  assert.match(String(await text("/metrics")), /sparkler_workers\{state="ready"\} 1/);
  const problems: string[] = [];
  await audit(page, "admin-workers", problems);
  assert.deepEqual(problems, []);

  await page.getByRole("button", { name: "Drain lab-1" }).click();
  assert.deepEqual(await exited, [0, null]);
  await page.reload();
  assert.match(await row.innerText(), /Stopped\s+Last heard from/);
});
