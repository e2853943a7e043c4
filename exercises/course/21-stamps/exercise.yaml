id: stamps
title: Stamps
language: python
hints:
  - 'Try no stamp worth 5, then one, then two, and so on. What is left must divide by 3.'
  - 'Stop at the first way that works. Print `impossible` only when the loop has found none.'
test_cases:
  - name: Two ways
    input: "18\n"
    expected_output: "6 0\n"
  - name: No way
    input: "7\n"
    expected_output: "impossible\n"
  - name: Only fives
    input: "10\n"
    expected_output: "0 2\n"
    hidden: true
