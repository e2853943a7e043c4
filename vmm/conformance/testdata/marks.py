"""Reports the marks that another run has left, leaves its own, and waits for its input to end."""

import contextlib
import ctypes
import os
import socket
import sys

IPC_CREAT = 0o1000
libc = ctypes.CDLL(None)
found = []

for folder in ("/build", "/data", "/dev", "/dev/shm", "/tmp", "/work"):
    if os.path.exists(folder + "/mark"):
        found.append(folder + "/mark")
    with contextlib.suppress(OSError):
        open(folder + "/mark", "w").close()

if libc.shmget(42, 4096, 0) >= 0:
    found.append("shared memory")
libc.shmget(42, 4096, IPC_CREAT | 0o666)

held = socket.socket(socket.AF_UNIX)
try:
    held.bind("\0mark")
except OSError:
    found.append("socket")

print("found:", *found)
sys.stdin.read()
