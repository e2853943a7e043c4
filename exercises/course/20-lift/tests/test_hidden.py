import unittest

from main import Lift


class EdgeTest(unittest.TestCase):
    def test_ends(self) -> None:
        lift = Lift(3)
        lift.go_to(3)
        lift.go_to(0)
        with self.assertRaises(ValueError):
            lift.go_to(-1)
        self.assertEqual(lift.travelled, 6)

    def test_lifts_are_separate(self) -> None:
        tall, short = Lift(9), Lift(2)
        tall.go_to(8)
        self.assertEqual((tall.floor, short.floor, short.travelled), (8, 0, 0))
