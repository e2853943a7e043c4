id: pizza-value
title: Pizza for your money
language: python
compare: {absolute_tolerance: 0.011, ignore_case: true}
hints:
  - 'Read each number with `float(input())`. After `import math`, π is `math.pi`.'
  - 'Halve the diameter before you square it: `(diameter / 2) ** 2`.'
test_cases:
  - name: A medium pizza
    input: "30\n9\n"
    expected_output: "Area: 706.86\nArea per coin: 78.54\n"
  - name: No pizza at all
    input: "0\n5\n"
    expected_output: "Error: .+"
    compare: {rule: pattern, ignore_case: true}
  - name: Fractions
    input: "25.5\n7.25\n"
    expected_output: "Area: 510.71\nArea per coin: 70.44\n"
    hidden: true
    message: A diameter and a price need not be whole numbers.
