id: number-lines
title: Number the lines of a file
language: python
hints:
  - '`with open(name) as file:` opens a file to read, and `open(name, "w")` one to write.'
  - '`enumerate(lines, start=1)` gives each line with its number. A line that you have read still ends in its line break.'
  - 'Opening a file that is not there raises `FileNotFoundError`, which `try` and `except` can catch.'
test_cases:
  - name: A short poem
    args: [poem.txt, numbered.txt]
    files:
      poem.txt: "Rain on the roof,\ntea in the pot.\n"
    expected_files:
      numbered.txt: "1: Rain on the roof,\n2: tea in the pot.\n"
    expected_output: "Lines: 2\n"
  - name: A missing file
    args: [lost.txt, numbered.txt]
    expected_output: not found
    compare: {rule: contains, ignore_case: true}
  - name: Numbering twice
    command: |
      echo hello > a.txt
      python3 main.py a.txt b.txt && python3 main.py b.txt c.txt && cat c.txt
    expected_output: "Lines: 1\nLines: 1\n1: 1: hello\n"
  - name: Spaces are kept
    args: [my notes.txt, out.txt]
    files:
      my notes.txt: "  milk \n\neggs\n"
    expected_files:
      out.txt: "1:   milk \n2: \n3: eggs\n"
    compare: exact
    hidden: true
    message: Copy each line as it is, with its spaces, even an empty one.
