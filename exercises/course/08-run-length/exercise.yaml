id: run-length
title: Run-length encoding
language: javascript
hints:
  - 'Walk along the text. At the start of each run, count how many of the same letter follow.'
  - 'If you write a run out when the letter changes, remember that the last run ends without a change.'
  - 'With `start` at the first letter of a run, move `end` forward while `text[end] === text[start]`. The length is `end - start`, and the next run starts at `end`.'
test_cases:
  - name: Several runs
    input: "WWWWBRRRG\n"
    expected_output: "4WB3RG\n"
  - name: No repeats
    input: "abc\n"
    expected_output: "abc\n"
  - name: A run at the end
    input: "xyzzz\n"
    expected_output: "xy3z\n"
    hidden: true
  - name: One letter
    input: "Q\n"
    expected_output: "Q\n"
    hidden: true
  - name: A letter comes back
    input: "aabbaab\n"
    expected_output: "2a2b2ab\n"
    hidden: true
  - name: A long run
    input: "kkkkkkkkkkkkm\n"
    expected_output: "12km\n"
    hidden: true
  - name: Capital and small letters
    input: "aaAAa\n"
    expected_output: "2a2Aa\n"
    hidden: true
