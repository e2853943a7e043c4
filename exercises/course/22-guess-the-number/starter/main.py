# This finds the number, but takes too many guesses.
for guess in range(1, 101):
    print(guess, flush=True)
    if input() == "right":
        break
