id: fibonacci
title: Fibonacci numbers
language: python
hints:
  - 'To find the next number you need only the last two. Keep them in two variables and use a loop.'
  - 'A function that calls itself twice works out the same numbers again and again. For n = 90 that would take thousands of years.'
  - 'Start with `current, following = 0, 1`. One step is `current, following = following, current + following`. How many steps lead to F(n)?'
test_cases:
  - name: F(10)
    input: "10\n"
    expected_output: "55\n"
  - name: F(1)
    input: "1\n"
    expected_output: "1\n"
  - name: F(7)
    input: "7\n"
    expected_output: "13\n"
  - name: The very first
    input: "0\n"
    expected_output: "0\n"
    hidden: true
  - name: The first sum
    input: "2\n"
    expected_output: "1\n"
    hidden: true
  - name: A larger number
    input: "30\n"
    expected_output: "832040\n"
    hidden: true
  - name: The largest n
    input: "90\n"
    expected_output: "2880067194370816120\n"
    points: 2
    hidden: true
