id: lift
title: A lift class
language: python
hints:
  - 'Whatever a lift must remember goes on `self`, as in `self.top = top`.'
  - '`abs(a - b)` is the distance between two floors, whichever is higher.'
  - 'Check the floor first, and change `self` only after that.'
test_cases:
  - name: A new lift
    unit: test_lift.py
    case: LiftTest.test_starts_on_the_ground
  - name: Up and down
    unit: test_lift.py
    case: LiftTest.test_counts_both_directions
    points: 2
    message: Going down adds to the distance too.
  - name: Through the roof
    unit: test_lift.py
    case: LiftTest.test_refuses_a_floor_above_the_top
  - name: Both ends of the shaft
    unit: test_hidden.py
    case: EdgeTest.test_ends
    message: The top floor exists, and there is no cellar.
  - name: Two lifts
    unit: test_hidden.py
    case: EdgeTest.test_lifts_are_separate
