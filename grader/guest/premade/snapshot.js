// Loads what printing needs into Node's start-up snapshot.

for (const name of ["fs", "net", "stream", "util"]) require(`node:${name}`);

// The program, and any Node that it starts, has the flags of a plain start.
require("node:v8").startupSnapshot.addDeserializeCallback(() => {
  process.execArgv.splice(process.execArgv.indexOf("--no-rehash-snapshot"), 3);
});
