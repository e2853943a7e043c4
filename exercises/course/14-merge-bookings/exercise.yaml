id: merge-bookings
title: When is the room busy?
language: cpp
hints:
  - 'Sort the bookings by their start. `std::sort` takes a function that says whether one booking goes before another.'
  - 'After sorting, each booking either extends the latest busy period or starts a new one. `busy.back()` is the latest.'
  - 'A short booking can lie wholly inside a long one, so take the later of the two ends.'
test_cases:
  - name: Two overlap
    input: |
      3
      780 840
      540 600
      570 660
    expected_output: |
      2
      540 660
      780 840
  - name: No overlap
    input: |
      2
      60 120
      180 240
    expected_output: |
      2
      60 120
      180 240
  - name: Back to back
    input: |
      3
      600 660
      660 720
      721 730
    expected_output: |
      2
      600 720
      721 730
    hidden: true
  - name: Inside a longer booking
    input: |
      3
      480 1020
      500 520
      900 930
    expected_output: |
      1
      480 1020
    hidden: true
  - name: No bookings
    input: "0\n"
    expected_output: "0\n"
    hidden: true
  - name: The same booking twice
    input: |
      2
      0 1440
      0 1440
    expected_output: |
      1
      0 1440
    hidden: true
  - name: One booking joins the rest
    input: |
      4
      50 60
      10 20
      30 40
      15 55
    expected_output: |
      1
      10 60
    hidden: true
