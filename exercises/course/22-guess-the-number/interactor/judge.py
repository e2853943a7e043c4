"""Replies to each guess at the number that is the test's input."""

import sys
from pathlib import Path
from typing import NoReturn

ACCEPT, REJECT = 42, 43
GUESSES = 7


def reject(message: str) -> NoReturn:
    Path(sys.argv[3], "teammessage.txt").write_text(message)
    sys.exit(REJECT)


secret = int(Path(sys.argv[1]).read_text())
for _ in range(GUESSES):
    line = sys.stdin.buffer.readline(100)
    if not line:
        reject("The program stopped before it had found the number.")
    if not line.strip().isdigit():
        reject("Print each guess as a number, alone on its line.")
    guess = int(line)
    if guess == secret:
        print("right", flush=True)
        sys.exit(ACCEPT)
    print("higher" if guess < secret else "lower", flush=True)
reject(f"The number was not among the first {GUESSES} guesses.")
