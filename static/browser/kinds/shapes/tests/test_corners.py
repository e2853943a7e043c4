import unittest

from main import corners


class Corners(unittest.TestCase):
    def test_two_corners(self):
        self.assertEqual(len(corners(1, 1)), 2)
