// Makes output synchronous, as it is on a terminal. On a full pipe Node queues
// it in memory instead, where a busy loop or process.exit() would lose it.
"use strict";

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
