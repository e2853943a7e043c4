id: count-primes
title: Counting primes
language: c
hints:
  - 'Keep one `char` for each number, to say whether it is crossed out. To use the indexes 0 to n, you need n + 1 of them.'
  - 'An array of 50 million is too large for a local variable. `calloc(n + 1, 1)` from `<stdlib.h>` gives you one that is filled with zeros.'
  - 'For a prime p, start crossing out at `p * p`, since smaller multiples are gone already. That product can overflow an `int`, so use `long long`.'
test_cases:
  - name: Up to 20
    input: "20\n"
    expected_output: "8\n"
  - name: Up to 100
    input: "100\n"
    expected_output: "25\n"
  - name: Zero
    input: "0\n"
    expected_output: "0\n"
    hidden: true
  - name: One
    input: "1\n"
    expected_output: "0\n"
    hidden: true
  - name: The first prime
    input: "2\n"
    expected_output: "1\n"
    hidden: true
  - name: The square of a prime
    input: "49\n"
    expected_output: "15\n"
    hidden: true
  - name: A million
    input: "1000000\n"
    expected_output: "78498\n"
    hidden: true
  - name: The largest n
    input: "50000000\n"
    expected_output: "3001134\n"
    points: 2
    hidden: true
