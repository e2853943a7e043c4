"""Holds Python at the end of its start-up, until there is a program to run.

Only a standby finds this module. It waits in a path hook, which Python calls last of all
to ask whether its script is a folder. The interpreter then runs the script in the usual
way, so the program has no frame of ours beneath it.
docs/warm-starts.md has the protocol.
"""

import os
import sys

# Importing typing would show in sys.modules.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MESSAGE, ANSWER = 3, 4
SETTINGS = "matplotlibrc", "/tmp/.config/matplotlib/matplotlibrc", "/tmp/.config/matplotlib/stylelib"

loaded = sys.modules
sought: "set[str]" = set()


class Witness:
    """Notes each name that is looked for, since a program's own file would have answered to it."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        sought.add(name.partition(".")[0])


def unseen(name: str) -> "Any":
    """Import a module written in C, and leave sys.modules as it was."""
    before = set(loaded)
    module = __import__(name)
    for added in loaded.keys() - before:
        del loaded[added]
    return module


def would_start_otherwise() -> bool:
    """Report whether the program's files would have changed a plain start."""
    if os.access(loaded["site"].USER_SITE, os.F_OK):
        return True
    if not sought:
        return False
    for name in os.listdir(os.path.dirname(sys.argv[0]) or ".") + os.listdir():
        stem, dot, _ = name.partition(".")
        if stem in sought and (not dot or name.endswith((".py", ".pyc", ".so"))):
            return True
    return any(map(os.path.exists, SETTINGS))


def reseed() -> None:
    """Part from the parent, or from the other copies of a snapshot."""
    if "random" in loaded:
        loaded["random"].seed()
    if "numpy.random" in loaded:
        loaded["numpy.random"].seed()
    if "_ssl" in loaded:
        loaded["_ssl"].RAND_add(os.urandom(32), 32.0)
    if "threading" in loaded:
        loaded["threading"].main_thread()._set_native_id()


class Shortcut:
    """Spares an exit from taking the interpreter apart, where nothing could show that.

    The objects of the start-up are frozen, so the collector lists the program's alone.
    """

    def __init__(self) -> None:
        self.gc, self.atexit, self.threads = unseen("gc"), unseen("atexit"), loaded["_thread"]._count
        self.streams, self.main, self.exit = (sys.stdout, sys.stderr), loaded["__main__"], os._exit
        self.modules = 0  # how many the start-up loaded
        # Before 3.10, a second import of atexit would forget the handler.
        self.usable = sys.version_info >= (3, 10) and not self.atexit._ncallbacks()
        if self.usable:
            self.atexit.register(self.take)

    def give_up(self) -> None:
        self.gc.unfreeze()
        self.atexit.unregister(self.take)

    def take(self) -> None:
        """Run as the last exit handler."""
        try:
            if self.threads() or self.streams != (sys.stdout, sys.stderr) or self.has_finalizers():
                self.gc.unfreeze()
            elif self.ran_to_its_end():
                self.streams[0].flush()
                self.streams[1].flush()
                self.exit(0)
        except BaseException:  # noqa: BLE001
            self.gc.unfreeze()

    def ran_to_its_end(self) -> bool:
        """Python takes two names back from a script that ends, but not after SystemExit."""
        if sys.version_info >= (3, 13, 6):  # later ones may take them back in any case
            return False
        names = vars(self.main)
        ran = type(names["__loader__"]).__name__ == "SourceFileLoader"
        ended = "__file__" not in names and "__cached__" not in names
        return ran and ended and not hasattr(sys, "last_value")

    def has_finalizers(self) -> bool:
        objects = self.gc.get_objects()
        kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
        if kinds and not all(is_idle(o) for o in objects if type(o) in kinds):
            return True
        # A library in C may have buffers and exit handlers of its own.
        # Listing all the names would copy each of the parent's pages that holds one.
        for _, name in zip(range(len(loaded) - self.modules), reversed(loaded)):
            top = name.partition(".")[0]
            known = top in sys.stdlib_module_names or top in sought
            if not known and str(getattr(loaded[name], "__file__", "")).endswith(".so"):
                return True
        return False


def is_idle(thing: "Any") -> bool:
    """Report whether an object's finalizer has nothing to do that could be seen."""
    kind = type(thing)
    # matplotlib keeps its fonts open, and its cycles of colours suspended.
    if kind.__name__ == "generator":
        return thing.gi_frame is None or thing.gi_frame.f_globals["__name__"] == "cycler"
    if kind.__module__ != "_io":
        return False
    return thing.closed or kind.__name__ in ("BytesIO", "StringIO") or thing.name.endswith(".ttf")


def parent() -> "Callable[[], None]":
    """Return a function that serves the agent, as vmm/guest/parent.go says, and returns in each child."""
    c = unseen("_ctypes")
    word = type(c._SimpleCData)("word", (c._SimpleCData,), {"_type_": "l"})

    def function(name: str, arguments: int) -> "Any":
        flags = c.FUNCFLAG_CDECL | c.FUNCFLAG_PYTHONAPI
        kind = {"_flags_": flags, "_restype_": word, "_argtypes_": (word,) * arguments}
        return type(c.CFuncPtr)(name, (c.CFuncPtr,), kind)(c.dlsym(c.dlopen(None), name))

    syscall, before_fork = function("syscall", 6), function("PyOS_BeforeFork", 0)
    in_parent, in_child = function("PyOS_AfterFork_Parent", 0), function("PyOS_AfterFork_Child", 0)
    buffer = bytearray(4096)
    words, address = memoryview(buffer).cast("l"), c.addressof(word.from_buffer(buffer))

    def take(steps: int) -> int:
        first, result = words[2 * steps], 0
        for at in range(first, first + words[2 * steps + 1], 6):
            result = syscall(*words[at : at + 6])
            if result < 0:
                os._exit(1)
        return result

    def serve() -> None:
        os.write(MESSAGE, words[:5])
        while os.readv(MESSAGE, [buffer]):
            before_fork()
            if take(0) == 0:
                take(2)
                in_child()
                return
            take(1)
            in_parent()
        os._exit(0)

    # glibc keeps a thread's id two words before its list of robust locks.
    get_robust_list = {"x86_64": 274, "aarch64": 100}[os.uname().machine]
    syscall(get_robust_list, 0, address + 24, address + 32, 0, 0)
    words[0], words[1], words[2] = address, len(buffer), words[3] - 16
    if not words[3] or word.from_address(words[2]).value & 0xFFFFFFFF != os.getpid():
        os._exit(1)
    # A fork would lose a thread that an import started, and share a file that it left open.
    for _ in range(100):
        if len(os.listdir("/proc/self/task")) == 1 and len(os.listdir("/proc/self/fd")) == 5:
            return serve
        loaded["time"].sleep(0.01)
    os._exit(1)


def get_ready() -> "tuple[Callable[[], object], Shortcut]":
    """Return how to tell the agent that it is ready, and the means to a quick exit."""
    with open(os.path.dirname(__file__) + "/orders", "rb", 0) as file:
        role, *libraries = file.read().decode().split()
    finder = loaded["_frozen_importlib_external"].PathFinder
    if finder.find_spec(__name__, sys.path[1:]) or would_start_otherwise():
        os._exit(1)
    shortcut = Shortcut()
    sys.meta_path.insert(0, Witness)
    for name in libraries:
        __import__(name)
    sys.meta_path.remove(Witness)
    sys.path_importer_cache[os.path.dirname(__file__)].invalidate_caches()  # type: ignore[union-attr]
    return parent() if role == "parent" else lambda: os.write(ANSWER, b"."), shortcut


def stand_by(serve: "Callable[[], object]", shortcut: Shortcut) -> None:
    shortcut.modules = len(loaded)
    shortcut.gc.freeze()
    serve()

    message = b""
    while part := os.read(MESSAGE, 400):
        message += part
    if would_start_otherwise():
        os._exit(1)
    if message[:1] != b"+" or not shortcut.usable:
        shortcut.give_up()
    if message[1:]:
        arguments = os.fsdecode(message[1:]).split("\0")[:-1]
        sys.argv += arguments
        getattr(sys, "orig_argv", []).extend(arguments)
    reseed()
    os.write(ANSWER, b".")
    os.closerange(MESSAGE, ANSWER + 1)


def hold(path: str) -> "Any":
    """Answer that the script is a plain file, once there is one."""
    try:
        sys.path_hooks.remove(hold)
        stand_by(*ready)
    except BaseException:  # noqa: BLE001
        os._exit(1)


try:
    ready = get_ready()
    sys.path_hooks.insert(0, hold)
except BaseException:  # noqa: BLE001
    # Python would report it and run the script.
    os._exit(1)
raise ModuleNotFoundError(name=__name__)
