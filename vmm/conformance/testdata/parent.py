"""A warm parent, as vmm/guest/parent.go describes one. Each child runs its message as Python."""

import ctypes
import os

syscall = ctypes.PyDLL(None).syscall
syscall.argtypes, syscall.restype = [ctypes.c_long] * 6, ctypes.c_long
words = (ctypes.c_long * 512)()
address = ctypes.addressof(words)
syscall({"x86_64": 274, "aarch64": 100}[os.uname().machine], 0, address + 24, address + 32, 0, 0)
words[:3] = address, ctypes.sizeof(words), words[3] - 16
seen = [name for folder in ("/work", "/tmp", "/build", "/data") for name in os.listdir(folder)]
mounted = ctypes.CDLL(None).mount(b"none", b"/tmp", b"tmpfs", 0, None) == 0
os.write(3, bytes(words)[:40])


def take(steps: int) -> int:
    first, result = words[2 * steps], 0
    for at in range(first, first + words[2 * steps + 1], 6):
        if (result := syscall(*words[at : at + 6])) < 0:
            os._exit(1)
    return result


while os.readv(3, [words]):
    if take(0) == 0:
        take(2)
        code = b"".join(iter(lambda: os.read(3, 4096), b""))
        os.write(4, b".")
        os.closerange(3, 5)
        exec(code)  # noqa: S102
        break
    take(1)
