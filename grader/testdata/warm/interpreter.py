"""Prints what Python knows of itself."""

import sys

print(list(sys.modules), list(globals()), __name__, __file__, __spec__, type(__loader__), __doc__)
print(sys.argv, getattr(sys, "orig_argv", None), sys.path, list(sys.path_importer_cache))
print(sys.flags, sys.executable, sys.warnoptions, sys._xoptions, sys.gettrace(), sys.exc_info())
print([getattr(finder, "__name__", type(finder)) for finder in sys.meta_path])
print(sys._getframe().f_back, sys.excepthook.__name__, dir(sys.modules["sitecustomize"]), dir(sys))
for stream in sys.stdin, sys.stdout, sys.stderr:
    print(stream, type(stream.buffer), stream.line_buffering, stream.write_through, stream.errors)
    print(stream.isatty(), stream.seekable())


def depth() -> int:
    try:
        return depth() + 1
    except RecursionError:
        return 0


print("depth", depth(), sys.getrecursionlimit())
inspect, random = map(__import__, ["inspect", "random"])
print([frame.function for frame in inspect.stack()])
random.seed(1)
print(random.random())
