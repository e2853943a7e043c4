import unittest

from main import Lift


class LiftTest(unittest.TestCase):
    def test_starts_on_the_ground(self) -> None:
        lift = Lift(5)
        self.assertEqual((lift.floor, lift.travelled), (0, 0))

    def test_counts_both_directions(self) -> None:
        lift = Lift(5)
        lift.go_to(4)
        lift.go_to(1)
        self.assertEqual((lift.floor, lift.travelled), (1, 7))

    def test_refuses_a_floor_above_the_top(self) -> None:
        lift = Lift(5)
        with self.assertRaises(ValueError):
            lift.go_to(6)
        self.assertEqual((lift.floor, lift.travelled), (0, 0))
