// What a new unit test file, script, generator, checker or interactor begins as. Each works as it is.
import type { SourceFile } from "./types.ts";

/** For the languages that have unit tests. Each tests a function `twice` in the usual entry file. */
export const unitFiles: Record<string, SourceFile> = {
  python: {
    name: "test_main.py",
    content: `import unittest

from main import twice


class TwiceTest(unittest.TestCase):
    def test_small_number(self):
        self.assertEqual(twice(4), 8)
`,
  },
  javascript: {
    name: "main.test.js",
    content: `const assert = require("node:assert");
const { test } = require("node:test");
const { twice } = require("./main.js");

test("a small number", () => {
  assert.strictEqual(twice(4), 8);
});
`,
  },
  java: {
    name: "MainTest.java",
    content: `import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void smallNumber() {
        assertEquals(8, Main.twice(4));
    }
}
`,
  },
  cpp: {
    name: "main_test.cpp",
    content: `#include "catch.hpp"

int twice(int n);

TEST_CASE("a small number") {
    REQUIRE(twice(4) == 8);
}
`,
  },
};

export const generator = `import random

print(random.randint(1, 100))
`;

const verdicts = `ACCEPT, REJECT = 42, 43
input_file, answer_file, feedback_folder = sys.argv[1:4]


def reject(message):
    Path(feedback_folder, "teammessage.txt").write_text(message)
    sys.exit(REJECT)
`;

export const judges = {
  checker: `"""Accepts the words of the answer in any order."""
import sys
from pathlib import Path

${verdicts}

printed = sys.stdin.buffer.read().split()
if sorted(printed) != sorted(Path(answer_file).read_bytes().split()):
    reject("Those are not the right words.")
sys.exit(ACCEPT)
`,
  interactor: `"""Lets the program guess the number that is the test's input."""
import sys
from pathlib import Path

${verdicts}

secret = int(Path(input_file).read_text())
for _ in range(10):
    try:
        guess = int(input())
    except (ValueError, EOFError):
        reject("Print each guess as a number on its own line.")
    if guess == secret:
        print("right", flush=True)
        sys.exit(ACCEPT)
    print("higher" if guess < secret else "lower", flush=True)
reject("That took more than 10 guesses.")
`,
};
