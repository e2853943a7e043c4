id: diving-scores
title: Diving scores
language: python
hints:
  - '`marks.remove(min(marks))` takes one lowest mark out of the list itself.'
  - '`score` can use `drop_extremes` on a copy, which `list(marks)` makes.'
  - '`raise ValueError("too few marks")` ends a function with that exception.'
test_cases:
  - name: Four judges
    call: score([7, 9, 4, 8])
    returns: 7.5
  - name: Dropping two marks
    call: drop_extremes([7, 9, 4, 8])
    leaves: [[7, 8]]
  - name: Too few judges
    call: score([6, 7])
    raises: ValueError
  - name: Scoring the same dive twice
    script: |
      from main import score

      marks = [5, 6, 7, 8, 9]
      print(float(score(marks)), float(score(marks)), len(marks))
    expected_output: "7.0 7.0 5\n"
    message: score must not change the list that it is given.
  - name: Equal marks
    call: score([8, 5, 8, 5, 7])
    returns: 6.667
    tolerance: 0.001
    hidden: true
    message: Only one lowest and one highest mark are dropped.
