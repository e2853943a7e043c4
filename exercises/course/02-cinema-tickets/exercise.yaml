id: cinema-tickets
title: Cinema tickets
language: python
hints:
  - 'Use `if`, `elif` and `else`. Only the first branch whose condition is true runs, so go through the ages from youngest to oldest.'
  - 'Try the ages on both sides of each boundary: 2 and 3, 15 and 16, 64 and 65.'
  - '`answer.lower() == "yes"` is true for `yes`, `Yes` and `YES`.'
test_cases:
  - name: A student
    input: |
      19
      yes
    expected_output: "Price: 9\n"
  - name: An adult
    input: |
      40
      no
    expected_output: "Price: 12\n"
  - name: A child
    input: |
      8
      no
    expected_output: "Price: 6\n"
  - name: A toddler
    input: |
      2
      no
    expected_output: "Price: 0\n"
    hidden: true
  - name: Just turned 3
    input: |
      3
      no
    expected_output: "Price: 6\n"
    hidden: true
  - name: A student of 15
    input: |
      15
      yes
    expected_output: "Price: 6\n"
    hidden: true
  - name: Just turned 16
    input: |
      16
      no
    expected_output: "Price: 12\n"
    hidden: true
  - name: Not yet 65
    input: |
      64
      no
    expected_output: "Price: 12\n"
    hidden: true
  - name: A student of 65
    input: |
      65
      yes
    expected_output: "Price: 7\n"
    hidden: true
  - name: Capital letters
    input: |
      22
      YeS
    expected_output: "Price: 9\n"
    hidden: true
