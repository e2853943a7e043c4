"""Things for the fuzzer's requests to be about, made as a teacher and a student would make them."""

from loopback import URL  # isort: split

import io
import json
import os
import re
import zipfile
from dataclasses import dataclass
from typing import Any

import requests

EXERCISE = "small"
# The fuzzer rewrites the first, and the student has sat an exam on the second.
EDITED, EXAMINED = "edited", "fibonacci"
UPLOAD = {
    "title": "Uploaded",
    "language": "python",
    "solution": "print(1)",
    "test_cases": [{"name": "One", "expected_output": "1"}],
}


@dataclass
class Scene:
    teacher: dict[str, str]
    student: dict[str, str]
    project: int
    link: str
    embed: str
    submission: int
    exam: int
    document: dict[str, Any]


def found(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    assert match, f"no {pattern} in {text[:2000]}"
    return match[1]


def call(browser: requests.Session, path: str, **body: Any) -> requests.Response:
    answer = browser.request("POST" if body else "GET", URL + path, **body)
    assert answer.ok, f"{path}: {answer.status_code} {answer.text[-2000:]}"
    return answer


def make() -> Scene:
    banner, password = os.environ["SERVER_BANNER"], "a password for the fuzzer"
    teacher, student = requests.Session(), requests.Session()
    token, code = found(r"token=(\S+)", banner), found(r"Class code\W+(\S+)", banner)
    call(teacher, "/setup", data={"token": token, "name": "Teacher", "password": password})
    call(student, "/join", data={"code": code, "name": "Student", "password": password})

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in EXERCISE, EDITED:
            archive.writestr(f"{name}/exercise.yaml", json.dumps(UPLOAD | {"id": name}))
            archive.writestr(f"{name}/data/greeting.txt", "hello")
    call(teacher, "/api/library", data=packed.getvalue())

    project = call(teacher, "/playground", data={"name": "Fuzz", "language": "python"}).url
    number = int(found(r"/playground/(\d+)", project))
    link = call(teacher, f"/api/projects/{number}/link", json={"shared": True}).json()["url"]
    settings = call(teacher, f"/courses/1/embedding?exercise={EXERCISE}", data={"sites": "a.test"})
    work = {"key": "scene", "code": "print(5)"}
    submission = call(teacher, f"/api/exercises/{EXERCISE}/submissions", json=work).json()["id"]

    rules = {"counts": "best", "show_hidden": "at_once", "show_solutions": "never"}
    paper = {"title": "Exam", "exercise": EXAMINED, "publish": 1, "exam": 1, "minutes": 600}
    exam = int(found(r"/(\d+)", call(teacher, "/assignments", data=rules | paper).url[len(URL) :]))
    call(student, f"/exams/{exam}")
    call(student, f"/exams/{exam}", data={"password": ""})
    call(student, f"/api/exercises/{EXAMINED}/draft")
    call(student, f"/exams/{exam}/hand-in", data={"sure": 1})

    return Scene(
        teacher=teacher.cookies.get_dict(),
        student=student.cookies.get_dict(),
        project=number,
        link=link.rsplit("/")[-1],
        embed=found(r"/embed/([\w-]{12,})", settings.text),
        submission=submission,
        exam=exam,
        document=call(teacher, f"/api/library/{EDITED}").json()["document"],
    )
