id: echo
title: Echo
language: python
description: Print the line that you read.
starter_code: "# Read a line and print it.\n"
solution: "print(input())  # solution-2741\n"
hints: ["input() reads a line."]
test_cases:
  - {name: Unseen, input: marker-5813, expected_output: marker-5813, hidden: true}
  - {name: Greeting, input: hello, expected_output: hello}
