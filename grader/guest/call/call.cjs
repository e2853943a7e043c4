// Calls one function of the program. call.go describes the protocol.
"use strict";

const { appendFileSync, readFileSync, writeSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { types } = require("node:util");

const maxDepth = 100;
const work = `${process.cwd()}/`;
const [main, request] = process.argv.splice(2);
const [token, name, leaves, encodedArguments] = readFileSync(request, "utf8").split("\n");
const exit = process.reallyExit.bind(process);

function decode(words) {
  const word = words.next().value;
  const rest = word.slice(1);
  const items = () => Array.from({ length: Number(rest) }, () => decode(words));
  const readers = {
    n: () => null,
    v: () => undefined,
    t: () => rest === "1",
    i: () => (Number.isSafeInteger(Number(rest)) ? Number(rest) : BigInt(rest)),
    d: () => Number(rest),
    s: () => Buffer.from(rest, "hex").toString(),
    b: () => Buffer.from(rest, "hex"),
    l: items,
    u: items,
    e: () => new Set(items()),
    m: () => Object.fromEntries(Array.from({ length: rest / 2 }, () => [decode(words), decode(words)])),
  };
  return readers[word[0]]();
}

const text = (value, kind = "s") => kind + Buffer.from(String(value)).toString("hex");

function encode(value, depth = 0) {
  if (depth > maxDepth) throw new RangeError();
  const all = (kind, items) => [kind + items.length, ...items.map((item) => encode(item, depth + 1))].join(" ");
  if (value === null) return "n";
  if (value === undefined) return "v";
  if (typeof value === "boolean") return `t${Number(value)}`;
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return `i${value}`;
  if (typeof value === "number") return `d${value}`;
  if (typeof value === "string") return text(value);
  if (typeof value !== "object") return text(`<${typeof value}>`, "o");
  if (Buffer.isBuffer(value)) return `b${value.toString("hex")}`;
  if (Array.isArray(value) || types.isTypedArray(value)) return all("l", Array.from(value));
  if (types.isSet(value)) return all("e", [...value]);
  if (types.isMap(value)) return all("m", [...value].flat());
  const tag = Object.prototype.toString.call(value);
  return tag === "[object Object]" ? all("m", Object.entries(value).flat()) : text(tag, "o");
}

function encodeWhole(value) {
  try {
    return encode(value);
  } catch {
    return text("<a value that holds itself, or cannot be read>", "o");
  }
}

function say(stream, line) {
  let data = Buffer.from(`${token}${line}\n`);
  while (data.length > 0) {
    try {
      data = data.subarray(writeSync(stream, data));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function report(event, ...parts) {
  say(2, [`u${parts.length + 1}`, text(event), ...parts].join(" "));
  exit(0);
}

function reportError(event, error) {
  const names = [];
  for (let link = Object(error); Object.getPrototypeOf(link); ) {
    link = Object.getPrototypeOf(link);
    names.push(link.constructor?.name);
  }
  const details = String(error?.stack ?? "")
    .split("\n")
    .filter((line) => !/^\s+at /.test(line) || line.includes(work))
    .join("\n")
    .replaceAll(`file://${work}`, "")
    .replaceAll(work, "");
  report(event, encode(names), text(error?.message ?? error), text(details));
}

/** Finds a function whether the program exports it or only declares it. */
async function find() {
  const [first, ...rest] = name.split(".");
  const before = globalThis[first];
  appendFileSync(main, `\n;globalThis.sparklerFound = typeof ${first} === "undefined" ? undefined : ${first};`);
  const module = await import(pathToFileURL(main));
  const declared = globalThis.sparklerFound === before ? undefined : globalThis.sparklerFound;
  let owner;
  let found = module[first] ?? module.default?.[first] ?? declared;
  for (const key of rest) {
    owner = found?.[key] === undefined && found?.prototype?.[key] ? new found() : found;
    found = owner?.[key];
  }
  if (typeof found === "function") return found.bind(owner);
  const declarations = readFileSync(main, "utf8").matchAll(/(?:function|const|let|var)\s+([\w$]+)/g);
  report("missing", encode(Array.from(declarations, (match) => match[1])));
}

async function call() {
  const values = decode(encodedArguments.split(" ").values());
  const found = await find().catch((error) => reportError("unloadable", error));
  say(1, "");
  try {
    const result = await found(...values);
    report("returned", encodeWhole(result), encodeWhole(values.slice(0, Number(leaves))));
  } catch (error) {
    reportError("raised", error);
  }
}

call();
