id: bank-account
title: A bank account class
language: java
hints:
  - 'Give the class a field, `private long balance;`. If it were `static`, all accounts would share it.'
  - 'In each method, check the rules first and return `false` early. Change the balance only after that.'
  - '`transferTo` can use the other two methods: deposit only if the withdrawal worked. `other == this` tells you that both are the same account.'
test_cases:
  - name: Paying in and taking out
    input: |
      deposit rent 500
      withdraw rent 200
      withdraw rent 900
      balance rent
      end
    expected_output: |
      ok
      ok
      refused
      300
  - name: A transfer
    input: |
      deposit wages 1000
      transfer wages savings 250
      balance wages
      balance savings
      end
    expected_output: |
      ok
      ok
      750
      250
  - name: Down to zero
    input: |
      deposit a 70
      withdraw a 70
      balance a
      end
    expected_output: |
      ok
      ok
      0
    hidden: true
  - name: Amounts that are not positive
    input: |
      deposit a 50
      deposit a -5
      deposit a 0
      withdraw a -5
      withdraw a 0
      transfer a b -5
      balance a
      end
    expected_output: |
      ok
      refused
      refused
      refused
      refused
      refused
      50
    hidden: true
  - name: A refused transfer
    input: |
      deposit a 10
      transfer a b 11
      balance a
      balance b
      end
    expected_output: |
      ok
      refused
      10
      0
    hidden: true
  - name: A transfer to itself
    input: |
      deposit a 10
      transfer a a 5
      balance a
      end
    expected_output: |
      ok
      refused
      10
    hidden: true
  - name: Large amounts
    input: |
      deposit a 2000000000
      deposit a 10000000000
      balance a
      end
    expected_output: |
      ok
      ok
      12000000000
    hidden: true
