// A reporter for node:test. It is also preloaded, to read the request before the program can.
"use strict";

const { work, file, say, nameCase, describe, wants } = require("./cases.cjs");

/** Finds why a test or one of its subtests did not pass. */
function fault(test) {
  const inner = test.children.map(fault).find((found) => found && found[0] !== "skipped");
  if (inner) return inner;
  if (test.skip !== undefined || test.todo !== undefined) return ["skipped"];
  if (test.passed) return undefined;
  const error = test.details.error.cause ?? test.details.error;
  return describe(error, error?.code === "ERR_ASSERTION");
}

function report(test, suites) {
  const titles = [...suites, test.name];
  if (test.details.type === "suite") {
    for (const child of test.children) report(child, titles);
    return;
  }
  const name = nameCase(titles);
  if (!wants(name)) return;
  const [event, ...texts] = fault(test) ?? ["passed"];
  say("start", name, name);
  say(event, name, ...texts);
}

module.exports = async function* (events) {
  // A test is reported after those inside it.
  const finished = [];
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const children = finished[data.nesting + 1] ?? [];
    const test = { ...data, passed: type === "test:pass", children };
    finished.length = data.nesting + 1;
    finished[data.nesting] = [...(finished[data.nesting] ?? []), test];
    // The program may have declared tests of its own.
    const declaredIn = decodeURIComponent(data.file ?? work + file);
    if (data.nesting === 0 && declaredIn.endsWith(work + file)) report(test, []);
  }
  say("done");
  yield "";
};
