// What the Jest and node:test runners share. unit_session.go describes the protocol.
"use strict";

const { readFileSync, writeSync } = require("node:fs");
const { stripVTControlCharacters } = require("node:util");

const longestText = 8000;
const work = `${process.cwd()}/`;
const [token, file, ...cases] = readFileSync(0, "utf8").trimEnd().split("\n");
const wanted = new Set(cases);
const taken = new Map();

function say(event, ...texts) {
  const words = texts.map((text) => Buffer.from(text.slice(0, longestText)).toString("hex"));
  let line = Buffer.from(`${[token, event, ...words].join(" ")}\n`);
  while (line.length > 0) {
    try {
      line = line.subarray(writeSync(1, line));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

/** Names a case by the titles that lead to it. Cases of one name are numbered. */
function nameCase(titles) {
  const name = titles.join(" > ").trim().replace(/\s+/g, " ");
  taken.set(name, (taken.get(name) ?? 0) + 1);
  return taken.get(name) > 1 ? `${name} (${taken.get(name)})` : name;
}

/** Returns the event, the message and the details of what a case threw. */
function describe(error, isAssertion) {
  const plain = (text) => stripVTControlCharacters(String(text)).replaceAll(`file://${work}`, work);
  const details = plain(error?.stack || error?.message || error)
    .split("\n")
    .filter((line) => !/^\s+at /.test(line) || line.includes(work))
    .join("\n")
    .replaceAll(work, "");
  const lines = plain(error?.message ?? error).replaceAll(work, "").trim().split("\n");
  if (!isAssertion) return ["error", `${error?.name ?? "Error"}: ${lines[0]}`, details];
  const facts = lines.filter((line) => /^(Expected|Received)[\w ]*: /.test(line));
  const short = lines.length <= 3 ? lines.join(" ") : lines[0];
  return ["failed", facts.length > 0 ? facts.join("; ") : short, details];
}

// A program could otherwise replace the assertions that judge it.
const assert = require("node:assert");
Object.freeze(assert.strict);
Object.freeze(assert);

const wants = (name) => wanted.size === 0 || wanted.has(name);

module.exports = { work, file, say, nameCase, describe, wants };
