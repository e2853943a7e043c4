id: weather-report
title: A weather report from a file
language: python
hints:
  - 'Every value in a row is text. Skip the row if `row["temperature"]` is empty, and otherwise convert it with `float()`.'
  - 'Some stations never get above zero, so 0 is a poor first guess for the highest temperature. Start from the first reading instead.'
  - '`f"{average:.1f}"` shows a number with one digit after the point.'
test_cases:
  - name: Harbour
    input: "Harbour\n"
    expected_output: |
      Readings: 14
      Average: 10.1
      Warmest: 14.8 on 2024-03-04
  - name: An unknown station
    input: "Atlantis\n"
    expected_output: "No readings\n"
  - name: Always below zero
    input: "Summit\n"
    expected_output: |
      Readings: 14
      Average: -7.4
      Warmest: -3.5 on 2024-03-13
    hidden: true
  - name: A broken thermometer
    input: "Orchard\n"
    expected_output: |
      Readings: 11
      Average: 8.7
      Warmest: 12.2 on 2024-03-14
    hidden: true
  - name: Two equally warm days
    input: "Old Town\n"
    expected_output: |
      Readings: 14
      Average: 9.1
      Warmest: 14.1 on 2024-03-03
    hidden: true
  - name: Part of a name
    input: "Old\n"
    expected_output: "No readings\n"
    hidden: true
