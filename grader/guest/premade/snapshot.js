// Loads and uses what printing needs, so that Node's start-up snapshot has it compiled.

for (const name of ["fs", "net", "stream", "util"]) require(`node:${name}`);
console.log("%s", "text", 1, 2.5, [true], { key: null });

// The program, and any Node that it starts, has the flags of a plain start.
require("node:v8").startupSnapshot.addDeserializeCallback(() => {
  process.execArgv.splice(process.execArgv.indexOf("--no-rehash-snapshot"), 3);
});
