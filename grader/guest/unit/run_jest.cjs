// Runs the cases of one Jest file. Its arguments are the folders of Jest and of Babel's plugin.
"use strict";

const { work, file, say, describe } = require("./cases.cjs");

// Babel loads most of itself on first use, which is not the program's time.
require("./jest_transform.cjs").process("import a from 'a'; export const b = a;", "warm.js");

const config = {
  rootDir: work,
  testRegex: ".*",
  testEnvironment: `${__dirname}/jest_environment.cjs`,
  transform: { [`^${work}.*\\.[cm]?js$`]: `${__dirname}/jest_transform.cjs` },
  // The host keeps the time.
  testTimeout: 2 ** 30,
  cacheDirectory: "/tmp/jest",
};
const options = {
  config: JSON.stringify(config),
  runInBand: true,
  runTestsByPath: true,
  ci: true,
  watchman: false,
  reporters: [],
  _: [work + file],
};
const exit = process.exit;

require(process.argv[2])
  .runCLI(options, [work])
  .then(({ results }) => {
    const error = results.testResults[0]?.testExecError;
    if (error) say("broken", ...describe(error).slice(1));
    say("done");
    exit(0);
  });
