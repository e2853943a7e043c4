id: rainfall
title: A week of rain
language: python
hints:
  - '`rain.values()` gives the amounts, and `sum` adds them up.'
  - '`for day, amount in days.items():` goes through the days with their amounts.'
test_cases:
  - {name: The total, cell: total-test}
  - {name: Wet days, cell: wet-test}
  - name: Another week
    cell: wet-test
    code: 'assert wet_days({"Sun": 1, "Mon": 0.9, "Tue": 30}) == ["Sun", "Tue"]'
    hidden: true
    message: Use the function's own parameter. Exactly 1 mm is wet too.
