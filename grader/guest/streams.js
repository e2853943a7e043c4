// Makes output synchronous, as it is on a terminal. On a full pipe Node queues
// it in memory instead, where a busy loop or process.exit() would lose it.

for (const name of ["stdout", "stderr"]) {
  const { get } = Object.getOwnPropertyDescriptor(process, name);
  let stream;
  Object.defineProperty(process, name, {
    get() {
      if (!stream) {
        stream = get.call(process);
        stream._handle?.setBlocking?.(true);
      }
      return stream;
    },
  });
}

// Reports a crash as Node would, with the program's own frames and file names alone.
process.on("uncaughtExceptionMonitor", (error) => {
  const handled =
    process.listenerCount("uncaughtException") || process.hasUncaughtExceptionCaptureCallback();
  if (handled || !(error instanceof Error) || !require("node:worker_threads").isMainThread) return;
  const fs = require("node:fs");
  const tidy = (text) =>
    text
      .replace(/\n +at (.*[ (])?(node:|\/build\/).*[\d)]/g, "")
      .replace(/(file:\/\/)?\/work\//g, "");
  const stack = String(error.stack);
  let heading = "";
  if (!/^\/work\/.*:\d+\n/.test(stack)) {
    const [, file, line, column] = /^ +at .*?(\/work\/.*):(\d+):(\d+)\)?$/m.exec(stack) ?? [];
    if (!file || !fs.existsSync(file)) {
      // Only Node knows where a module's syntax error is, so the report is left to it.
      Reflect.set(error, "stack", tidy(stack));
      return;
    }
    const source = fs.readFileSync(file, "utf8").split(/\r?\n/)[line - 1] ?? "";
    const indent = source.slice(0, column - 1).replace(/[^\t]/g, " ");
    heading = `${file}:${line}\n${source}\n${indent}^\n\n`;
  }
  process.stderr.write(`${tidy(heading + require("node:util").inspect(error))}\n`);
  process.exit(1);
});
