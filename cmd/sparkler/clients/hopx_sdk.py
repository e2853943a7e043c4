"""Drives the sandbox API with HopX's Python SDK, both plain and asynchronous."""

import asyncio
import tempfile
from pathlib import Path

from loopback import KEY, URL

# isort: split
import pytest
from hopx_ai import AsyncSandbox, Sandbox, errors

AT = {"api_key": KEY, "base_url": URL}
BYTES = bytes(range(256)) * 5000


def run_code(box: Sandbox) -> None:
    assert box.run_code("import os; x = os.environ['GIVEN']").success
    assert box.run_code("print(x, os.environ['ONCE'])", env={"ONCE": "é"}).stdout == "a b é\n"
    failed = box.run_code("print('before'); 1 / 0")
    assert (failed.success, failed.stdout) == (False, "before\n"), failed
    assert "ZeroDivisionError" in failed.stderr
    rich = box.run_code("from IPython.display import HTML; HTML('<b>hi</b>')").rich_outputs
    assert [output.data for output in rich] == [{"text/html": "<b>hi</b>"}], rich
    assert box.commands.run("pwd; exit 3").exit_code == 3

    started = box.run_code_background("import time; time.sleep(60)", name="nap")
    box.kill_process(started["process_id"])
    assert [p["status"] for p in box.list_processes() if p["name"] == "nap"] == ["killed"]
    box.env.set("OTHER", "1")
    box.env.delete("GIVEN")
    assert box.commands.run("echo $GIVEN-$OTHER").stdout == "-1\n"


def move_files(box: Sandbox) -> None:
    box.files.write("/workspace/a b/Zoë.txt", "one\n")
    box.files.write_bytes("/workspace/a b/all.bin", BYTES)
    assert box.files.read("/workspace/a b/Zoë.txt") == "one\n"
    listed = [(f.name, f.size) for f in box.files.list("/workspace/a b")]
    assert listed == [("Zoë.txt", 4), ("all.bin", len(BYTES))], listed
    with tempfile.TemporaryDirectory() as folder:
        box.files.download("/workspace/a b/all.bin", f"{folder}/copy")
        box.files.upload(f"{folder}/copy", "/workspace/again")
        assert Path(folder, "copy").read_bytes() == box.files.read_bytes("/workspace/again") == BYTES
        box.files.upload(f"{folder}/copy", "/workspace/into/")
        assert box.files.exists("/workspace/into/copy")
    box.files.remove("/workspace/a b")
    assert not box.files.exists("/workspace/a b")
    with pytest.raises(errors.FileNotFoundError):
        box.files.read("/workspace/none")
    with pytest.raises(errors.FileOperationError, match="not under /workspace"):
        box.files.write("/etc/passwd", "")


async def use_sockets(box: Sandbox) -> None:
    messages = [m async for m in box.run_code_stream("print(1); print(2)")]
    assert "".join(m["data"] for m in messages if m["type"] == "stdout") == "1\n2\n", messages
    assert messages[-1]["success"], messages

    box.commands.run("while sleep 0.2; do echo >> ticks; done", background=True)
    changes = box.files.watch("/workspace")
    assert (await changes.__anext__())["path"] == "/workspace/ticks"
    await changes.aclose()

    async with await AsyncSandbox.create(template="base", **AT) as other:
        assert (await other.run_code("print(6 * 7)")).stdout == "42\n"
        assert (await other.get_metrics_snapshot())["total_executions"] == 1
        async with await other.terminal.connect() as terminal:
            await other.terminal.send_input(terminal, "exit 4\n")
            assert [m async for m in other.terminal.iter_output(terminal)][-1]["code"] == 4


def main() -> None:
    with pytest.raises(errors.TemplateNotFoundError):
        Sandbox.create(template="none", **AT)
    with Sandbox.create(template="code-interpreter", env_vars={"GIVEN": "a b"}, **AT) as box:
        assert box.get_info().timeout_seconds == 3600
        run_code(box)
        move_files(box)
        asyncio.run(asyncio.wait_for(use_sockets(box), 60))
        box.set_timeout(900)
        box.pause()
        assert box.sandbox_id in [s.sandbox_id for s in Sandbox.list(status="paused", **AT)]
        assert Sandbox.connect(box.sandbox_id, **AT).run_code("print(x)").stdout == "a b\n"
    with pytest.raises(errors.NotFoundError):
        box.get_info()


main()
