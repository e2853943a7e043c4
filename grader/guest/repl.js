// The JavaScript REPL inside a sandbox. interpreter.go describes the protocol.
//
// Entries go through the inspector's REPL mode, as in a browser's console: it
// allows await at the top level, and declaring a name again.
(() => {
  "use strict";
  const { writeSync } = require("node:fs");
  const { Session } = require("node:inspector");
  const { PassThrough } = require("node:stream");
  const { inspect, types } = require("node:util");
  const vm = require("node:vm");

  const token = process.argv.pop();
  const { stdin } = process;
  const [out, err] = [process.stdout, process.stderr].map((stream) => {
    stream._handle?.setBlocking?.(true);
    // A stream that Ctrl-C breaks into in mid-write never writes again, so this one keeps no state.
    const usual = stream.write.bind(stream);
    stream.write = (chunk, ...rest) => {
      const encoding = rest.find((option) => typeof option === "string");
      const data = typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk;
      if (!types.isUint8Array(data)) return usual(chunk, ...rest);
      for (let at = 0; at < data.length; ) at += writeSync(stream.fd, data, at);
      if (typeof rest.at(-1) === "function") process.nextTick(rest.at(-1), null);
      return true;
    };
    return stream.write;
  });
  const session = new Session();
  session.connect();

  // The real stdin also carries the entries, so code reads from this one.
  const typed = new PassThrough();
  Object.defineProperty(process, "stdin", { value: typed });

  // The inspector hands out references; this turns one into its value.
  const slot = Symbol.for("repl.value");
  function resolve(remote) {
    if (remote.unserializableValue) return vm.runInThisContext(remote.unserializableValue);
    if (!remote.objectId) return remote.value;
    session.post("Runtime.callFunctionOn", {
      objectId: remote.objectId,
      functionDeclaration: "function () { 'use strict'; globalThis[Symbol.for('repl.value')] = this; }",
    });
    const value = globalThis[slot];
    delete globalThis[slot];
    return value;
  }

  function show(thrown) {
    const ours = /^\s+at .*(node:|\[eval\]|evalmachine)/;
    let text = inspect(thrown);
    if (types.isNativeError(thrown)) {
      // An error's properties open on the line of its last frame.
      const lines = text.split("\n").map((line) => (ours.test(line) ? line.replace(/.*?( \{)?$/, "\0$1") : line));
      text = lines.join("\n").replaceAll("\n\0", "");
    }
    err(`Uncaught ${text}\n`);
  }

  let count = 0;
  let running = 0; // the number of the entry in progress

  function finish(succeeded) {
    running = 0;
    while (typed.readableLength > 0 && !typed.readableFlowing) typed.read();
    session.post("Runtime.releaseObjectGroup", { objectGroup: "entry" });
    for (const write of [out, err]) write(`\x1e${token}${succeeded ? "Y" : "N"}`);
  }

  function interrupt() {
    if (!running) return;
    err("Interrupted\n");
    finish(false);
  }

  function report(failure, answer) {
    if (failure) {
      show(failure);
      return false;
    }
    if (answer.exceptionDetails) {
      show(resolve(answer.exceptionDetails.exception ?? answer.result));
      return false;
    }
    const value = resolve(answer.result);
    if (value !== undefined) {
      out(`${inspect(value)}\n`);
    }
    return true;
  }

  // Text in braces is an object if it can be, and otherwise a block.
  function asExpression(code) {
    if (!/^\s*\{[\s\S]*\}\s*$/.test(code)) return code;
    try {
      new vm.Script(`(${code})`);
      return `(${code})`;
    } catch {
      return code;
    }
  }

  // Code that the inspector compiles has no module loader, so it borrows this one.
  globalThis[Symbol.for("repl.import")] = (name, options) => import(name, options);
  const withImports = (code) => code.replace(/\bawait import\(/g, "await globalThis[Symbol.for(`repl.import`)](");

  function execute(code) {
    const entry = ++count;
    running = entry;
    const settle = (failure, answer) => {
      if (running !== entry) return;
      if (/terminated/.test(failure?.message)) return interrupt();
      let succeeded = false;
      try {
        succeeded = report(failure, answer);
      } catch (thrown) {
        show(thrown);
      }
      finish(succeeded);
    };
    launcher.start = () => {
      out(`\x1e${token}S`);
      const expression = `${asExpression(withImports(code))}\n//# sourceURL=entry${entry}`;
      session.post("Runtime.evaluate", { expression, replMode: true, objectGroup: "entry" }, (failure, answer) => {
        // Output that the entry left to promises and zero timers comes first.
        setTimeout(setImmediate, 0, settle, failure, answer);
      });
    };
    try {
      // Only vm can break into a busy loop.
      vm.runInContext("start()", launcher, { breakOnSigint: true });
    } catch {
      interrupt();
    }
  }
  const launcher = vm.createContext();

  process.on("SIGINT", interrupt);
  process.on("uncaughtException", show);

  let unfinished = "";
  stdin.setEncoding("utf8").on("data", (chunk) => {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop();
    for (const line of lines) {
      const at = line.indexOf(token);
      if (at >= 0) execute(JSON.parse(line.slice(at + token.length)));
      else if (running) typed.write(`${line}\n`);
    }
  });
})();
