// piston-client, which can send no header, with the key in its base address.

import { key, url } from "./loopback.js";

const { default: assert } = await import("node:assert/strict");
const { default: piston } = await import("piston-client");

const client = piston({ server: `${url}/key/${key}` });
const runtimes = await client.runtimes();
assert.match(runtimes.find((r) => r.language === "python").version, /^3\.\d+\.\d+$/);

const python = await client.execute("python", "import sys; print(input(), sys.argv[1:])", {
  stdin: "é",
});
assert.equal(python.run.output, "é ['1', '2', '3']\n");

// For an alias it sends no version.
const node = await client.execute("js", "console.log(6 * 7); process.exitCode = 2");
assert.deepEqual([node.language, node.run.stdout, node.run.code], ["javascript", "42\n", 2]);

const broken = await client.execute({ language: "c", files: [{ name: "a.c", content: "int" }] });
assert.match(broken.compile.stderr, /^a\.c:1.*error/);

assert.match((await client.execute("cobol", "")).message, /runtime is unknown/);
assert.match((await piston({ server: url }).runtimes()).message, /API key/);
