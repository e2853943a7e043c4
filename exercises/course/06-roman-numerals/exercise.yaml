id: roman-numerals
title: Roman numerals in a module
language: python
hints:
  - 'Treat the six pairs as symbols of their own. With them in the list, largest first, everything is addition.'
  - 'For `to_roman`, go down the list. While a value still fits into the number, write its symbol and subtract the value.'
  - 'For `from_roman`, go down the same list. While the numeral starts with a symbol, add its value and cut the symbol off.'
test_cases:
  - name: To Roman
    input: "1984\n"
    expected_output: "MCMLXXXIV\n"
  - name: From Roman
    input: "XXVI\n"
    expected_output: "26\n"
  - name: From Roman with a pair
    input: "XIV\n"
    expected_output: "14\n"
  - name: The smallest number
    input: "1\n"
    expected_output: "I\n"
    hidden: true
  - name: Fours
    input: "444\n"
    expected_output: "CDXLIV\n"
    hidden: true
  - name: Nines
    input: "3999\n"
    expected_output: "MMMCMXCIX\n"
    hidden: true
  - name: Zeros in the middle
    input: "2008\n"
    expected_output: "MMVIII\n"
    hidden: true
  - name: Several pairs
    input: "CMXLIX\n"
    expected_output: "949\n"
    hidden: true
  - name: Other pairs
    input: "MCDXCIV\n"
    expected_output: "1494\n"
    hidden: true
  - name: The longest numeral
    input: "MMMDCCCLXXXVIII\n"
    expected_output: "3888\n"
    hidden: true
