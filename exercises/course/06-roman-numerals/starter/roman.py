"""Conversions between whole numbers and Roman numerals."""

SYMBOLS = [
    (1000, "M"),
    (500, "D"),
    (100, "C"),
    (50, "L"),
    (10, "X"),
    (5, "V"),
    (1, "I"),
]


def to_roman(number: int) -> str:
    """Return the numeral for a number from 1 to 3999."""
    return "?"


def from_roman(numeral: str) -> int:
    """Return the value of a correctly written numeral."""
    return 0
