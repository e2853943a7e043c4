"""Judge0's Python SDK, set up as docs/judge0.md says."""

from loopback import KEY, URL  # isort: split

import json
import os

for flavour in ("CE", "EXTRA_CE"):
    os.environ[f"JUDGE0_{flavour}_ENDPOINT"] = URL
    os.environ[f"JUDGE0_{flavour}_AUTH_HEADERS"] = json.dumps({"X-Auth-Token": KEY})

import judge0
from judge0 import File, Filesystem, Status, Submission


def check(got: object, want: object) -> None:
    assert got == want, f"got {got!r}, want {want!r}"


result = judge0.run(source_code="print(input()[::-1])", stdin="añb", language=judge0.PYTHON)
check((result.status, result.stdout, result.exit_code), (Status.ACCEPTED, "bña\n", 0))
assert result.time > 0 and result.memory > 0 and result.finished_at >= result.created_at, result

# More cases than one batch holds.
cases = [(str(n), str(2 * n if n != 7 else 0)) for n in range(22)]
results = judge0.run(source_code="read n; echo $((2 * n))", language=judge0.BASH, test_cases=cases)
check([r.status for r in results].count(Status.ACCEPTED), 21)
check(results[7].status, Status.WRONG_ANSWER)

client = judge0.Client(f"{URL}/key/{KEY}")
check(len(client.get_statuses()), 14)
check(client.get_language(62).source_file, "Main.java")
header = Filesystem(content=[File(name="n.h", content="#define N 42")])
submissions = [
    Submission(
        source_code='#include "n.h"\n#include <stdio.h>\nint main() { printf("%d", N); }',
        language=judge0.C,
        additional_files=header,
        expected_output="42",
    ),
    Submission(source_code="int main(", language=judge0.C),
    Submission(source_code="1 / 0", language=113),
]
submissions = judge0.async_run(client=client, submissions=submissions)
judge0.wait(client=client, submissions=submissions)
check([int(s.status) for s in submissions], [3, 6, 11])
assert "error" in submissions[1].compile_output and "ZeroDivision" in submissions[2].stderr
