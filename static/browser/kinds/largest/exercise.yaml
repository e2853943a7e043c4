title: The largest
language: python
solution: "def largest(a): return max(a)  # marker-5813\n"
test_cases:
  - {name: Small, call: "largest([1, 3, 2])", returns: 3}
  - name: Random lists
    generates: call
    tries: 20
    generator: |
      from random import randint  # marker-5813
      print(f"largest({[randint(-9, 3) for _ in range(randint(1, 4))]})")
