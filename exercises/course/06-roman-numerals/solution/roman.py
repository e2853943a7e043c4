"""Conversions between whole numbers and Roman numerals."""

SYMBOLS = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
]


def to_roman(number: int) -> str:
    """Return the numeral for a number from 1 to 3999."""
    numeral = ""
    for value, symbol in SYMBOLS:
        while number >= value:
            numeral += symbol
            number -= value
    return numeral


def from_roman(numeral: str) -> int:
    """Return the value of a correctly written numeral."""
    number = 0
    for value, symbol in SYMBOLS:
        while numeral.startswith(symbol):
            number += value
            numeral = numeral.removeprefix(symbol)
    return number
