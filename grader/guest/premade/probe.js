// Prints what a start-up snapshot might change.

const names = (object) => Reflect.ownKeys(object).map(String).sort().join();
for (const object of [globalThis, process, console, Error, Object, Array.prototype, Promise]) {
  console.log(names(object));
}
console.log(process.execArgv, process.argv, process.eventNames(), require.main === module);
// A Node that was built without a snapshot has other names for two functions of its own.
const stack = new Error("here").stack.replace(/at .* \(node:/g, "at (node:");
console.log(Error.stackTraceLimit, stack, typeof WebAssembly);
console.log(new Date(0).toLocaleString(), require("node:v8").getHeapStatistics().heap_size_limit);
console.group("group");
console.count();
console.error(require("node:net").getDefaultAutoSelectFamily?.(), require("node:os").tmpdir());
import("node:readline").then((readline) => setTimeout(() => console.log(names(readline))));
