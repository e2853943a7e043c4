"""Runs one script many times, each in a fork, to save starting Python. batch.go has the protocol.

It stops at the first run that is slow, loud or leaves a file, as a process of its own must
judge that one and the rest.
"""

from __future__ import annotations

import os
import sys
from _signal import ITIMER_PROF, setitimer  # type: ignore[import-not-found]

REQUEST = "/dev/shm/request"
MAX_SECONDS = 0.2
MAX_OUTPUT = 64 << 10


def files() -> list[object]:
    found: list[object] = []
    for top in (".", "/tmp"):
        for folder, _, names in os.walk(top):
            stats = [os.lstat(f"{folder}/{name}") for name in names]
            found.append((folder, names, [(s.st_size, s.st_ctime_ns) for s in stats]))
    return found


def serve() -> None:
    """Returns only in a fork, whose streams are then those of one run."""
    before = files()
    with open(0, "rb", closefd=False) as orders:
        sizes = [int(size) for size in orders.readline().split()]
        parts = [orders.read(size) for size in sizes]
    for request, given in zip(parts[::2], parts[1::2]):
        with open(REQUEST, "wb") as file:
            file.write(request)
        stdin, feed = os.pipe()
        os.write(feed, given)
        os.close(feed)
        streams = [stdin, os.memfd_create("stdout"), os.memfd_create("stderr")]
        child = os.fork()
        if not child:
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
                os.close(stream)
            setitimer(ITIMER_PROF, MAX_SECONDS)
            return
        status = os.waitpid(child, 0)[1]
        out, err = (os.pread(stream, MAX_OUTPUT, 0) for stream in streams[1:])
        if status or max(len(out), len(err)) == MAX_OUTPUT or files() != before:
            break
        sys.stdout.buffer.write(b"%d %d\n%b%b" % (len(out), len(err), out, err))
        sys.stdout.buffer.flush()
        for stream in streams:
            os.close(stream)
    os._exit(0)


def main() -> None:
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    serve()
    sys.path[0] = os.path.dirname(path)
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = path
    exec(code, vars(module))  # noqa: S102


main()
