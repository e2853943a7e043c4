id: guess-the-number
title: Guess the number
language: python
hints:
  - 'Keep the lowest and the highest number that are still possible, and guess halfway between them.'
  - 'After `higher`, the lowest possible number is your guess plus 1.'
test_cases:
  - {name: In the middle, input: 37}
  - {name: At one end, input: 1, hidden: true}
  - {name: At the other end, input: 100, hidden: true}
