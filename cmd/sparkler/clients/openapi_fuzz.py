"""schemathesis against the server's own OpenAPI document.

Random ids would reach nothing but 404, so most requests are pointed at things that exist, and
every operation must answer 200 at least once. Arguments replace the short run's, as in:

    CLIENTS_RUN='python openapi_fuzz.py --max-examples 200' go test -v ./cmd/sparkler/clients
"""

from loopback import KEY, URL  # isort: split

import hashlib
import hmac
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import openapi_scene
import requests
import schemathesis
from openapi_scene import EDITED, EXAMINED, EXERCISE
from schemathesis import Case, HookContext, Response
from schemathesis.cli import schemathesis as command

SHORT = ["--phases", "fuzzing", "--max-examples", "4", "--seed", "1"]
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,"
CHECKS += "response_schema_conformance"

scene = openapi_scene.make()
paths = requests.get(f"{URL}/openapi.json").json()["paths"]
operations = {(m.upper(), p): o for p, methods in paths.items() for m, o in methods.items()}
sent: Counter[str] = Counter()
succeeded: Counter[str] = Counter()
tasks: list[str] = []


def cookie(jar: dict[str, str]) -> dict[str, str]:
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in jar.items())}


def caller(path: str) -> dict[str, str]:
    """The operator's key has no rate limit, but no drafts either."""
    if path.endswith(("/clock", "/late")):
        return cookie(scene.student)
    if "/projects/" in path or "/draft" in path or "/replay" in path:
        return cookie(scene.teacher)
    return {"Authorization": f"Bearer {KEY}"}


def waiting_task() -> str:
    """Start a task that waits for its first call, in place of the one before."""
    address, key = f"{URL}/api/assistant/tasks", caller("")
    while tasks:
        requests.delete(f"{address}/{tasks.pop()}", headers=key)
    task = {"code": "call_tool('t')", "tools": [{"name": "t"}]}
    tasks.append(requests.post(address, json=task, headers=key).json()["id"])
    return tasks[0]


def real_ids(path: str) -> dict[str, Any]:
    if path.startswith("/api/assistant/tasks/"):
        return {"id": tasks[0] if tasks else waiting_task(), "call": 1}
    ids = {"late": EXAMINED, "projects": scene.project, "exams": scene.exam, "exercises": EXERCISE}
    return {
        "id": next((id for word, id in ids.items() if f"/{word}" in path), scene.submission),
        "slug": EDITED,
        "link": scene.link,
        "token": scene.embed,
        "submission": scene.submission,
    }


def good_request(name: str, path: str, body: Any) -> tuple[dict[str, Any], Any]:
    """Return a query and a body that succeed, given the document's example."""
    here = URL + path.format(**real_ids(path))

    def opened() -> dict[str, Any]:
        address = here.split("/draft")[0].split("/replay")[0].split("/late")[0] + "/draft"
        return requests.get(address, headers=caller(path)).json()

    if name in ("saveDraft", "saveProject"):
        edit = {"kind": "add", "file": f"f{sent[name]}.py", "client": "fuzz", "seq": sent[name] + 1}
        return {}, opened() | {"edits": [edit]}
    if name in ("listEdits", "listProjectEdits"):
        return {"draft": opened().get("draft"), "after": 0}, None
    if name == "keepLateWork":
        return {}, opened() | {"files": [{"name": "main.py", "content": "# late"}]}
    if name == "getData":
        return {"name": "greeting.txt"}, None
    if name == "upload":
        return {"name": "fuzz.json"}, json.dumps(openapi_scene.UPLOAD | {"id": "another"}).encode()
    if name == "setLink":
        return {}, {"shared": True}
    if name == "publish":
        state = requests.get(here.removesuffix("/publish"), headers=caller(path)).json()["state"]
        return {}, {"version": state["latest"], "anyway": True}
    if name == "submit":
        return {}, body | {"key": str(sent[name])}
    return {}, body or scene.document


@schemathesis.hook
def before_call(_: HookContext, case: Case, **options: Any) -> None:
    """Of four requests, one is good, one is half good, one has real ids, and one is as it came."""
    path = case.operation.path
    operation = operations[case.operation.method.upper(), path]
    name, turn = operation["operationId"], sent[operation["operationId"]] % 4
    case.cookies = {}
    case.headers = {k: v for k, v in (case.headers or {}).items() if k.lower() != "authorization"}
    case.headers.update(caller(path))
    if name == "answerCall" and turn == 0:
        waiting_task()
    # Turning the link off would end the other operations' luck.
    if turn < 3 and (name != "setLink" or turn == 0):
        case.path_parameters = {key: real_ids(path)[key] for key in case.path_parameters or {}}
        content = operation.get("requestBody", {}).get("content", {})
        example = content.get("application/json", {}).get("example")
        case.query, body = good_request(name, path, example)
        if content and turn == 0:
            case.body, case.media_type = body, next(iter(content))
        elif turn == 1 and isinstance(case.body, dict) and isinstance(body, dict):
            case.body = body | dict(list(case.body.items())[:2])
    if name == "submitSigned" and isinstance(case.body, dict):
        signed = json.dumps(case.body).encode()
        signature = hmac.new(os.environ["LMS_SECRET"].encode(), signed, hashlib.sha256)
        case.headers = {"X-LMS-Signature": signature.hexdigest()}
    sent[name] += 1


@schemathesis.hook
def after_call(_: HookContext, case: Case, response: Response) -> None:
    name = operations[case.operation.method.upper(), case.operation.path]["operationId"]
    succeeded[name] += response.status_code == 200
    if sent[name] == 1 and response.status_code != 200:
        print(f"\n{name}: the good request got {response.status_code} {response.text[:300]}")


os.chdir(Path.home())
try:
    fixed = ["run", f"{URL}/openapi.json", "--checks", CHECKS, "--generation-database", "none"]
    fixed += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-color"]
    command(fixed + (sys.argv[1:] or SHORT))
except SystemExit as end:
    if end.code:
        raise
print(f"{sent.total()} requests to {len(operations)} operations, {succeeded.total()} answered 200")
missed = [o["operationId"] for o in operations.values() if not succeeded[o["operationId"]]]
assert not missed, f"these never answered 200: {missed}"
