// Drives the sandbox API with HopX's JavaScript SDK.

import assert from "node:assert/strict";
import { key, url } from "./loopback.js";

const { DesktopNotAvailableError, FileNotFoundError, Sandbox, SandboxExpiredError } = await import("@hopx-ai/sdk");
const at = { apiKey: key, baseURL: url };

const box = await Sandbox.create({ template: "code-interpreter", envVars: { GIVEN: "a b" }, ...at });
assert.equal((await box.runCode("console.log(process.env.GIVEN)", { language: "javascript" })).stdout, "a b\n");
await box.runIpython("x = [1, 2]");
assert.deepEqual(
  (await box.runCode("x + [3]")).richOutputs.map((output) => output.data),
  [{ "application/json": [1, 2, 3] }, { "text/plain": "[1, 2, 3]" }],
);
assert.equal((await box.commands.run("echo no >&2; exit 2")).stderr, "no\n");
const { process_id } = await box.commands.runBackground("sleep 60");
await box.killProcess(process_id);
assert.equal((await box.listProcesses()).at(-1).status, "killed");

const bytes = Buffer.from([0, 255, 10, 13]);
await box.files.writeBytes("/workspace/d/bytes", bytes);
assert.deepEqual(await box.files.readBytes("/workspace/d/bytes"), bytes);
await box.files.write("/workspace/tool", "#!/bin/sh\necho tool", { mode: "0755" });
await box.files.upload("loopback.js", "/workspace/uploaded");
assert.equal((await box.commands.run("./tool; grep -c networkInterfaces uploaded")).stdout, "tool\n2\n");
assert.deepEqual((await box.files.list("/workspace")).map((file) => file.isDir), [true, false, false]);
await assert.rejects(box.files.read("/workspace/none"), FileNotFoundError);
await assert.rejects(box.desktop.getVncInfo(), DesktopNotAvailableError);

// This SDK loses messages that arrive together, and these would.
const lines = Array.from({ length: 50 }, (_, i) => `${i}\n`).join("");
const heard = { stdout: "", stderr: "" };
let last;
for await (last of box.runCodeStream("import sys\nfor i in range(50): print(i); print(i, file=sys.stderr)")) {
  if (last.type in heard) heard[last.type] += last.data;
}
assert.deepEqual([heard, last.success], [{ stdout: lines, stderr: lines }, true]);

const terminal = await box.terminal.connect();
box.terminal.resize(terminal, 100, 30);
box.terminal.sendInput(terminal, "stty size; exit 5\n");
let screen = "";
for await (last of box.terminal.output(terminal)) screen += last.data ?? "";
assert.match(screen, /30 100/);
assert.equal(last.code, 5);

await box.pause();
const again = await Sandbox.connect(box.sandboxId, key, url);
assert.equal((await again.runCode("print(x)")).stdout, "[1, 2]\n");
await box.kill();
await assert.rejects(again.runCode("1"), SandboxExpiredError);
process.exit(0);
