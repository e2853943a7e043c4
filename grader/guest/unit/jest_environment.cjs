// The environment in which Jest runs a file. It picks the cases and reports on each.
"use strict";

const { types } = require("node:util");
const { work, file, say, nameCase, describe, wants } = require("./cases.cjs");

const nodeEnvironment = require.resolve("jest-environment-node", { paths: [process.argv[2]] });
const matchersKey = Symbol.for("$$jest-matchers-object");
// The host lists the teacher's files, as only they may declare cases.
const teachersFiles = process.env.SPARKLER_TEST_FILES.split(":").map((name) => `${work}${name}:`);

/** Whether Jest would ask the value, or a part of it, if it equals what was expected. */
function holdsMatcher(value) {
  const seen = new Set([value]);
  for (const item of seen) {
    if (Object(item) !== item || ArrayBuffer.isView(item)) continue;
    try {
      if (typeof item.asymmetricMatch === "function") return true;
      if (types.isMap(item) || types.isSet(item)) for (const inner of item.entries()) seen.add(inner);
      for (const key of Object.keys(item)) {
        seen.add(Object.getOwnPropertyDescriptor(item, key).value);
      }
    } catch {
      // A proxy may refuse to be read, and then it refuses Jest too.
    }
  }
  return false;
}

module.exports = class extends require(nodeEnvironment).TestEnvironment {
  #names = new Map();
  #matchers = {};
  #cheat = "";

  async setup() {
    await super.setup();
    this.global.console = console;
    const inspect = (value) => {
      if (holdsMatcher(value)) this.#cheat = "The program gave an object that claims to equal anything.";
    };
    const value = (received) => {
      if (types.isPromise(received)) received.then(inspect, () => {});
      else inspect(received);
      return received;
    };
    Object.defineProperty(this.global, "sparklerHonest", { value });
  }

  #choose(block, titles) {
    for (const child of block.children) {
      if (child.type === "describeBlock") {
        this.#choose(child, [...titles, child.name]);
        continue;
      }
      const frame = child.asyncError.stack.split("\n").find((line) => line.includes(work));
      const isTeachers = teachersFiles.some((name) => (frame ?? `${work}${file}:`).includes(name));
      const name = isTeachers && nameCase([...titles, child.name]);
      if (name && wants(name)) this.#names.set(child, name);
      else child.mode = "skip";
    }
  }

  #end(test, name) {
    const matchers = this.global[matchersKey].matchers;
    if (Object.keys(this.#matchers).some((key) => matchers[key] !== this.#matchers[key])) {
      this.#cheat = "The program changed the test framework's assertions.";
    }
    if (test.errors.length > 0) {
      const [error] = [test.errors[0]].flat();
      const isAssertion = /^\S*expect\b/.test(error?.message) || error?.code === "ERR_ASSERTION";
      const [event, ...texts] = describe(error, isAssertion || Boolean(error?.matcherResult));
      say(event, name, ...texts);
    } else if (this.#cheat) say("failed", name, this.#cheat);
    else say("passed", name);
  }

  handleTestEvent(event, state) {
    const name = this.#names.get(event.test);
    if (event.name === "setup") {
      this.#matchers = { ...this.global[matchersKey].matchers };
      say("ready");
    } else if (event.name === "run_start") {
      this.#choose(state.rootDescribeBlock, []);
    } else if (name && event.name === "test_start") {
      this.#cheat = "";
      say("start", name, name);
    } else if (name && event.name === "test_done") {
      this.#end(event.test, name);
    } else if (name && (event.name === "test_skip" || event.name === "test_todo")) {
      say("skipped", name);
    }
  }
};
