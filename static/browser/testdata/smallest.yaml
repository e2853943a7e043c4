id: smallest
title: The smallest
language: python
description: Read whole numbers from one line and print the smallest.
solution: "def least(xs):\n    return xs[0] if len(xs) == 1 or xs[0] < least(xs[1:]) else least(xs[1:])\nprint(least([int(w) for w in input().split()]))\n"
rules:
  forbid: {calls: [min, sorted]}
  require: {constructs: [function]}
hints: ["Take the line apart with `split()`.", "Compare numbers, not texts.", "Keep the best so far."]
test_cases:
  - {name: Three, input: "7 5 9", expected_output: "5"}
