title: Words
language: python
description: Count the words in a file.
groups:
  - {name: Files, scoring: all, points: 4, stop_on_failure: true}
test_cases:
  - {name: Any answer, input: "a b", points: 2}
  - {name: Pattern, input: a, expected_output: '\d+ words', compare: pattern}
  - name: Function
    script: "{{student_code}}print(mean([1, 2]))"
    shown: print(mean([1, 2]))
    expected_output: 1.5
    compare: {tolerance: 0.001}
  - name: Writes the count
    args: [in.txt, count.txt]
    files: {in.txt: one two}
    expected_files: {count.txt: 2}
    compare: default
    group: Files
    message: Close the file.
  - {name: Large, command: "true", compare: exit_code, group: Files, hidden: true}
  - {name: Secret, input: marker-5813, expected_output: 0, compare: tokens, hidden: true, message: Try no words.}
