"""Run a CodeRunner template in Python around an answer in another language.

The template comes on descriptor 3, and the answer's file is the one argument.
"""

import os
import sys
from pathlib import Path

PROGRAM = "__tester__.python3"


def main() -> None:
    answer = Path(sys.argv[1]).read_text(encoding="utf-8")
    escaped = answer.replace("\\", "\\\\").replace('"', '\\"')
    with open(3, encoding="utf-8") as template:
        parts = template.read().split("{{student_code_escaped}}")
    program = escaped.join(part.replace("{{student_code}}", answer) for part in parts)
    Path(PROGRAM).write_text(program, encoding="utf-8")
    os.execv(sys.executable, [sys.executable, PROGRAM])


if __name__ == "__main__":
    main()
