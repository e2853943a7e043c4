import assert from "node:assert/strict";
import { test } from "node:test";
import { hide, wordsOf } from "./names.ts";

test("a name is hidden where it stands alone, in any script", () => {
  const cases = [
    ["max Sample", "# by Max SAMPLE\nmax(Maxima)", "# by ••• ••••••\nmax(Maxima)"],
    ["Zoë O'Example (2b)", "print('Zoë_Example')", "print('•••_•••••••')"],
    ["山田 太郎", "# 山田", "# ••"],
    [".* 7", "x = 7.*", "x = 7.*"],
  ] as const;
  for (const [name, text, want] of cases) assert.equal(hide(wordsOf([name]), text), want);
});
