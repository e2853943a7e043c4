// Builds a template with HopX's JavaScript SDK.

import assert from "node:assert/strict";
import { key, url } from "./loopback.js";

const { Sandbox, Template, waitForProcess } = await import("@hopx-ai/sdk");
const at = { apiKey: key, baseURL: url };

const recipe = new Template("small:1")
  .setEnv("WHO", "Ada")
  .setWorkdir("/srv")
  .copy(["loopback.js", "loopback.py"], "/srv/")
  .runCmd("echo built for $WHO; echo * >/made")
  .setStartCmd("sleep 60", waitForProcess("sleep"));
const said = [];
const built = await Template.build(recipe, { name: "from-js", onLog: (line) => said.push(line.message), ...at });
assert.ok(said.includes("built for Ada"), said.join("\n"));

const box = await Sandbox.create({ template: "from-js", ...at });
assert.equal((await box.commands.run("echo $WHO; cat /made")).stdout, "Ada\nloopback.js loopback.py\n");
await box.kill();
assert.ok((await Sandbox.listTemplates(at)).some((listed) => listed.id === built.templateID));
await Sandbox.deleteTemplate(built.templateID, at);
await assert.rejects(Sandbox.create({ template: "from-js", ...at }), /no template/);
process.exit(0);
