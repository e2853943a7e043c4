id: caesar-cipher
title: The Caesar cipher
language: java
hints:
  - 'A `char` is a number, so `c - ''a''` is the place of a small letter in the alphabet, from 0 to 25. Shift that place, then turn it back into a letter.'
  - 'The remainder after dividing by 26 makes a place wrap round. Treat capital and small letters separately.'
  - 'In Java `-1 % 26` is -1, but `Math.floorMod(-1, 26)` is 25.'
test_cases:
  - name: A greeting
    input: |
      3
      Hello, World!
    expected_output: "Khoor, Zruog!\n"
  - name: Wrapping round
    input: |
      2
      xyz XYZ
    expected_output: "zab ZAB\n"
  - name: Backwards
    input: |
      -3
      Abc def
    expected_output: "Xyz abc\n"
    hidden: true
  - name: No shift
    input: |
      0
      Stay put.
    expected_output: "Stay put.\n"
    hidden: true
  - name: More than the alphabet
    input: |
      53
      Lazy zebra
    expected_output: "Mbaz afcsb\n"
    hidden: true
  - name: Far backwards
    input: |
      -105
      Aa Zz
    expected_output: "Zz Yy\n"
    hidden: true
  - name: Digits and symbols
    input: |
      5
      [Room_101] @ {9}
    expected_output: "[Wttr_101] @ {9}\n"
    hidden: true
