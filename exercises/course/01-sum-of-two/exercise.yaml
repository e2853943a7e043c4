id: sum-of-two
title: Sum of two numbers
language: python
hints:
  - '`input()` gives you text, and `+` joins text: `"2" + "3"` is `"23"`.'
  - '`int("2")` turns the text `"2"` into the number 2. Convert both words, then add.'
test_cases:
  - {name: Small numbers, input: "2 3\n", expected_output: "5\n"}
  - {name: A negative number, input: "10 -4\n", expected_output: "6\n"}
  - {name: Zeros, input: "0 0\n", expected_output: "0\n", hidden: true}
  - {name: Both negative, input: "-17 -25\n", expected_output: "-42\n", hidden: true}
  - {name: Very large numbers, input: "9007199254740993 1000000\n", expected_output: "9007199255740993\n", hidden: true}
