id: area
title: Area of a square
language: python
description: Read the side of a square and print its area.
starter_code: "# your code here\n"
solution: "print(int(input()) ** 2)\n"
test_cases:
  - {name: Nine, input: "9", expected_output: "81"}
