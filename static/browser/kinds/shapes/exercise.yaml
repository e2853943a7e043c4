title: Corners
language: python
solution: "def corners(w, h):\n    return [(0, 0), (w, h)]\n"
test_cases:
  - {name: Small, call: "corners(2, 3)", returns: [(0, 0), (2, 3)]}
  - {unit: test_corners.py, message: There are two corners.}
