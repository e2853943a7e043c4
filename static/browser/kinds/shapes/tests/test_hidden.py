import unittest

from main import corners


class Hidden(unittest.TestCase):
    def test_origin(self):
        self.assertIn((0, 0), corners(1, 1), "marker-5813")
