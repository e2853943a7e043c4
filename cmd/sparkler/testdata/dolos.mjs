// Compares the files named with Dolos's defaults, for the similarity benchmark.
import { pathToFileURL } from "node:url";

const { Dolos } = await import(pathToFileURL(`${process.env.DOLOS}/dist/index.js`));
const report = await new Dolos().analyzePaths(process.argv.slice(2));
console.log(report.allPairs().filter((pair) => pair.similarity >= 0.8).length);
