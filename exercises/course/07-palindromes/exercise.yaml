id: palindromes
title: Palindromes
language: javascript
hints:
  - 'Do it in two steps: first build a tidy string with only the characters that count, then check that string.'
  - '`text.toLowerCase().replace(/[^a-z0-9]/g, "")` removes everything else. Without the `g`, only the first match goes.'
  - 'Compare the first character with the last, the second with the last but one, and so on. Answer `true` only when every pair has matched.'
test_cases:
  - name: A sentence
    input: "Never odd, or even!\n"
    expected_output: "yes\n"
  - name: Not a palindrome
    input: "sparkler\n"
    expected_output: "no\n"
  - name: One word
    input: "level\n"
    expected_output: "yes\n"
  - name: Only the ends match
    input: "abcdba\n"
    expected_output: "no\n"
    hidden: true
  - name: An even length
    input: "Noon\n"
    expected_output: "yes\n"
    hidden: true
  - name: Digits count
    input: "1 level 2\n"
    expected_output: "no\n"
    hidden: true
  - name: One character
    input: "x\n"
    expected_output: "yes\n"
    hidden: true
  - name: Underscores
    input: "_top_spot\n"
    expected_output: "yes\n"
    hidden: true
  - name: No letters
    input: "?!...\n"
    expected_output: "yes\n"
    hidden: true
