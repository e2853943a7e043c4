// Node's own REPL on a terminal. An argument names a file to run first, whose
// top-level names, or exports if it is a module, can then be used at the prompt.
(async () => {
  "use strict";
  const { readFileSync } = require("node:fs");
  const { resolve } = require("node:path");
  const { pathToFileURL } = require("node:url");
  const { inspect } = require("node:util");
  const vm = require("node:vm");
  const repl = require("node:repl");

  async function load(filename) {
    let script;
    try {
      script = new vm.Script(readFileSync(filename, "utf8"), { filename });
    } catch (error) {
      if (!/\b(import|export|await)\b/.test(error.message)) throw error;
      Object.assign(globalThis, await import(pathToFileURL(resolve(filename))));
      return;
    }
    script.runInThisContext({ breakOnSigint: true });
  }

  try {
    if (process.argv[1]) await load(process.argv[1]);
  } catch (thrown) {
    console.error(inspect(thrown).replace(/\n\s+at .*(node:|\[eval\]).*?( \{)?$/gm, "$2"));
  }
  // A program that asks questions has the keyboard until it is done with it.
  if (process.stdin.listenerCount("data") > 0) {
    await new Promise((done) => process.once("beforeExit", done));
  }
  // A preview would print guesses that a screen reader takes for results.
  const server = repl.start({ useGlobal: true, breakEvalOnSigint: true, ignoreUndefined: true, preview: false });
  server.setupHistory(`${process.env.HOME}/.node_entries`, () => {});
  server.on("exit", () => process.exit());
})();
