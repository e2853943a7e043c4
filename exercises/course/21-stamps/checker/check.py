"""Accepts any stamps that add up to the postage."""

import sys
from pathlib import Path

ACCEPT, REJECT = 42, 43
postage = int(Path(sys.argv[1]).read_text())
possible = Path(sys.argv[2]).read_text().strip() != "impossible"


def fault(words: list[bytes]) -> str:
    if words == [b"impossible"]:
        return "There is a way to pay this postage." if possible else ""
    if len(words) != 2 or not all(word.isdigit() and len(word) < 9 for word in words):
        return "Print two whole numbers from 0 up, or the word impossible."
    total = 3 * int(words[0]) + 5 * int(words[1])
    return "" if total == postage else f"Those stamps are worth {total}, not {postage}."


message = fault(sys.stdin.buffer.read().split())
Path(sys.argv[3], "teammessage.txt").write_text(message)
sys.exit(REJECT if message else ACCEPT)
