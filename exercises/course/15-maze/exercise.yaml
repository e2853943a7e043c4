id: maze
title: The shortest way through a maze
language: cpp
hints:
  - 'Explore in rings: first every square that is one step away, then every square that is two steps away, and so on. This is called breadth-first search.'
  - 'Keep a `std::queue` of squares to explore, and a grid of distances filled with -1 for "not reached yet".'
  - 'Take a square from the front of the queue. For each neighbour that is inside the grid, not a wall and not reached yet, set its distance and add it to the back.'
test_cases:
  - name: Round a wall
    input: |
      3 5
      S#..E
      .#.##
      .....
    expected_output: "8\n"
  - name: No way out
    input: |
      3 3
      S#.
      ##.
      ..E
    expected_output: "-1\n"
  - name: Next door
    input: |
      1 2
      ES
    expected_output: "1\n"
    hidden: true
  - name: One column
    input: |
      4 1
      E
      .
      .
      S
    expected_output: "3\n"
    hidden: true
  - name: No diagonal steps
    input: |
      2 2
      S#
      #E
    expected_output: "-1\n"
    hidden: true
  - name: A long way and a short way
    input: |
      4 6
      ......
      .####.
      .E#.S.
      #...##
    expected_output: "5\n"
    hidden: true
  - name: No way round the edge
    input: |
      2 3
      S#E
      .#.
    expected_output: "-1\n"
    hidden: true
  - name: Four large halls
    file: halls
    points: 2
    hidden: true
