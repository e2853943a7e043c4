id: square
title: Square a number
language: python
description: Read a whole number and print its square.
starter_code: "# your code here\n"
solution: "print(int(input()) ** 2)\n"
hints: ["Multiply with `*`."]
test_cases:
  - {name: Two, input: "2", expected_output: "4"}
  - {name: Three, input: "3", expected_output: "9", hidden: true}
