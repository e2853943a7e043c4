"""Judge the output of a CodeRunner template that grades by itself: JSON with a fraction."""

import json
import sys
from pathlib import Path

ACCEPTED, REJECTED = 42, 43


def main() -> int:
    feedback = Path(sys.argv[3])
    try:
        result = json.loads(sys.stdin.buffer.read())
        fraction = float(result["fraction"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        (feedback / "teammessage.txt").write_text("The question's template printed no result.")
        return REJECTED
    message = "\n".join(str(result[key]) for key in ("got", "comment") if result.get(key))
    (feedback / "teammessage.txt").write_text(message, encoding="utf-8", errors="replace")
    if not fraction > 0:
        return REJECTED
    (feedback / "score_multiplier.txt").write_text(str(min(fraction, 1.0)))
    return ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
