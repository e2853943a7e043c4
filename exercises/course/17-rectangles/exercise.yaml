id: rectangles
title: Rectangles of tiles
language: python
time_limit: 2
compare: {rule: tokens, any_order: true}
hints:
  - 'A side fits if `n % side == 0`. The other side is then `n // side`.'
  - 'The shorter side times itself is never more than n, so the loop can stop there.'
groups:
  - {name: Small floors, scoring: all, points: 60}
  - {name: Large floors, scoring: all, points: 40, stop_on_failure: true, requires: [Small floors]}
test_cases:
  - name: Twelve tiles
    input: "12\n"
    expected_output: "1 12\n2 6\n3 4\n"
    group: Small floors
  - name: A square
    input: "49\n"
    expected_output: "1 49\n7 7\n"
    group: Small floors
    hidden: true
    message: A square is a rectangle too.
  - name: Floors of your own
    per_student: true
    tries: 5
    generator: |
      import random
      print(random.randint(1, 30) * random.randint(1, 30))
    group: Small floors
  - name: A market square
    input: "9998000099\n"
    expected_output: "1 9998000099\n99989 99991\n"
    group: Large floors
    hidden: true
wrong:
  - {name: forgets-squares, expect: wrong_answer, score: 0}
