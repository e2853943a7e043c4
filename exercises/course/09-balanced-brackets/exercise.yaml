id: balanced-brackets
title: Balanced brackets
language: javascript
hints:
  - 'Counting is not enough: `)(` has one of each. Which opening bracket must the next closing one match?'
  - 'Use an array as a stack. `push` each opening bracket, and `pop` one for each closing bracket to see whether the two match.'
  - 'Two more things can go wrong: the stack is empty when you need to pop, or it is not empty at the end.'
test_cases:
  - name: A line of code
    input: "if (a[i] > 0) { f(a[i]); }\n"
    expected_output: "balanced\n"
  - name: The wrong kind
    input: "(1 + 2]\n"
    expected_output: "unbalanced\n"
  - name: Pairs that cross
    input: "{[}]\n"
    expected_output: "unbalanced\n"
    hidden: true
  - name: Never closed
    input: "((x)\n"
    expected_output: "unbalanced\n"
    hidden: true
  - name: Closed too often
    input: "(x))\n"
    expected_output: "unbalanced\n"
    hidden: true
  - name: Closed before it is opened
    input: ")(\n"
    expected_output: "unbalanced\n"
    hidden: true
  - name: No brackets
    input: "a < b\n"
    expected_output: "balanced\n"
    hidden: true
  - name: Deep nesting
    input: "([{([{([{([{([{([{([{([{}])}])}])}])}])}])}])}])[]\n"
    expected_output: "balanced\n"
    hidden: true
