// Follows streams.js in a Node that starts ahead of need. It waits for a program's
// name and arguments, and Node then goes on to that program as after any preloaded file.

{
  const fs = require("node:fs");
  const Module = require("node:module");
  const [messageFd, answerFd] = [3, 4];

  for (const name of ["net", "readline"]) require(`node:${name}`);
  // A terminal's streams are left unopened, since they would note its size too early.
  const onPipes = !require("node:tty").isatty(1);
  if (onPipes) process.stdout.write("");
  const sink = new (require("node:stream").Writable)({ write: (_text, _encoding, done) => done() });
  new console.Console({ stdout: sink, colorMode: onPipes && "auto" }).log("text", 1, [2.5]);

  fs.writeSync(answerFd, "r");
  const [main, ...args] = JSON.parse(fs.readFileSync(messageFd, "utf8"));
  fs.writeSync(answerFd, "a");
  fs.closeSync(messageFd);
  fs.closeSync(answerFd);

  const path = require("node:path").resolve(main);
  process.argv.splice(1, Infinity, path, ...args);
  // Node has already noted the name that it was started with. A bound function leaves no frame in a stack trace.
  const own = Object.getOwnPropertyDescriptor(Module, "runMain");
  Object.defineProperty(Module, "runMain", {
    get() {
      Object.defineProperty(Module, "runMain", own);
      return Module.runMain.bind(Module, path);
    },
  });
}
