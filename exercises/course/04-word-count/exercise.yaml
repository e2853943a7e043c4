id: word-count
title: The most common words
language: python
hints:
  - 'A dictionary can map each word to its count. `counts.get(word, 0)` gives 0 for a word that you have not met yet.'
  - '`word.lower().strip(".,!?;:")` tidies one word. What does it give for `...`?'
  - '`sorted(counts, key=lambda word: (-counts[word], word))` sorts by count, highest first, and settles ties by the alphabet.'
test_cases:
  - name: A short sentence
    input: "The cat saw the dog, and the dog saw me.\n"
    expected_output: |
      the 3
      dog 2
      saw 2
  - name: A clear order
    input: "red blue red green red blue\n"
    expected_output: |
      red 3
      blue 2
      green 1
  - name: All tied
    input: "pear fig apple date\n"
    expected_output: |
      apple 1
      date 1
      fig 1
    hidden: true
  - name: Fewer than three words
    input: "Go go GO!\n"
    expected_output: "go 3\n"
    hidden: true
  - name: Extra spaces
    input: "  one   two  two    \n"
    expected_output: |
      two 2
      one 1
    hidden: true
  - name: Punctuation on its own
    input: "wait ... what ?! ... wait\n"
    expected_output: |
      wait 2
      what 1
    hidden: true
  - name: Punctuation inside a word
    input: "At 9:30, not 9:45; 9:30!\n"
    expected_output: |
      9:30 2
      9:45 1
      at 1
    hidden: true
