"""Builds a template with HopX's Python SDK, and tries the operator's allow-list."""

import asyncio
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from loopback import KEY, URL

# isort: split
import pytest
from hopx_ai import Sandbox, Template, errors
from hopx_ai.template import BuildOptions, wait_for_file

AT = {"api_key": KEY, "base_url": URL}
FETCH = """
import urllib.request
for body in None, b"post":
    try:
        print(urllib.request.urlopen("http://{}/", body).status)
    except OSError as error:
        print(getattr(error, "code", "closed"))
"""


async def build(folder: str) -> None:
    Path(folder, "app").mkdir()
    Path(folder, "app", "notes").write_text("copied\n")
    recipe = (
        Template(from_image="small:1")
        .set_env("WHO", "Ada")
        .set_workdir("/srv")
        .copy("app", "/srv/app")
        .run_cmd("echo built for $WHO; cat app/notes >made")
        .set_start_cmd("echo started >/tmp/up; sleep 60", wait_for_file("/tmp/up"))
    )
    said: list[str] = []
    options = BuildOptions(name="from-python", context_path=folder, on_log=lambda line: said.append(line["message"]), **AT)
    failing = Template(from_image="small:1").run_cmd("exit 3")
    built, failure = await asyncio.gather(
        Template.build(recipe, options), Template.build(failing, BuildOptions(name="failing", **AT)), return_exceptions=True
    )
    assert isinstance(failure, errors.TemplateBuildError), failure
    assert "step 1 failed: it exited with status 3" in str(failure), failure
    assert "built for Ada" in said, (built, said)
    assert "Version 1 is built" in (await built.get_logs()).logs
    with pytest.raises(Exception, match="already exists"):
        await Template.build(recipe, options)

    with Sandbox.create(template_id=built.template_id, **AT) as box:
        assert box.commands.run("echo $WHO; cat made /tmp/up").stdout == "Ada\ncopied\nstarted\n"
    assert Sandbox.get_template("from-python", **AT).default_resources.memory_mb == 2048
    assert "from-python" in [listed.name for listed in Sandbox.list_templates(category="custom", **AT)]
    Sandbox.delete_template(built.template_id, **AT)
    with pytest.raises(errors.NotFoundError):
        Sandbox.get_template("from-python", **AT)


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response_only(200)
        self.end_headers()


def reach_the_site(address: str) -> None:
    host, port = address.split(":")
    with ThreadingHTTPServer((host, int(port)), Site) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        for asks, want in (True, "200\n403\n"), (False, "closed\nclosed\n"):
            with Sandbox.create(template="python", internet_access=asks, **AT) as box:
                got = box.run_code(FETCH.format(address))
                assert got.stdout == want, got
        site.shutdown()


with tempfile.TemporaryDirectory() as context:
    asyncio.run(build(context))
reach_the_site(sys.argv[1])
