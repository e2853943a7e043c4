id: runner-up
title: The runner-up
language: c
hints:
  - 'Keep two variables as you read: the best score so far, and the second best.'
  - 'When a new best score arrives, the old best becomes the second best. What should happen when a score equals the best?'
  - 'Start both variables at `INT_MIN` from `<limits.h>`, which is below any score. If the second best still has that value at the end, there is none.'
test_cases:
  - name: A shared first place
    input: |
      5
      60 90 75 90 40
    expected_output: "75\n"
  - name: All the same
    input: |
      3
      8 8 8
    expected_output: "none\n"
  - name: Rising scores
    input: |
      4
      1 2 3 4
    expected_output: "3\n"
    hidden: true
  - name: Falling scores
    input: |
      4
      40 30 20 10
    expected_output: "30\n"
    hidden: true
  - name: Negative scores
    input: |
      4
      -7 -3 -12 -5
    expected_output: "-5\n"
    hidden: true
  - name: One player
    input: |
      1
      42
    expected_output: "none\n"
    hidden: true
  - name: Second place scored zero
    input: |
      3
      0 5 -1
    expected_output: "0\n"
    hidden: true
  - name: Second place scored minus one
    input: |
      2
      -1 0
    expected_output: "-1\n"
    hidden: true
  - name: The extremes
    input: |
      2
      1000000 -1000000
    expected_output: "-1000000\n"
    hidden: true
