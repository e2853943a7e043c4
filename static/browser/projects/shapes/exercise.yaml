title: Areas of shapes
language: python
description: |
  Read the side of a square and print its area, $s^2$. Use `square_area` from `shapes.py`.
read_only: [shapes.py]
test_cases:
  - {name: Three, input: "3", expected_output: "9"}
