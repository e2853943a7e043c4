id: average
title: The average of some marks
language: python
description: Read marks from one line, and print their average to one decimal place.
starter_code: |
  # Print the average of the marks.
solution: |
  marks = [int(word) for word in input().split()]
  print(round(sum(marks) / len(marks), 1))
test_cases:
  - {name: Three marks, input: "4 5 6", expected_output: "5.0"}
  - {name: One mark, input: "7", expected_output: "7.0"}
  - {name: A fraction, input: "1 2 2", expected_output: "1.7", hidden: true}
