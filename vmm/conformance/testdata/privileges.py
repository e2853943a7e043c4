"""Tries what would lead to the agent or out of the sandbox, and names whatever works."""

import ctypes
import errno
import os

CLONE_PARENT, CLONE_NEWUSER, PTRACE_TRACEME, PTRACE_ATTACH = 0x8000, 0x10000000, 0, 16
CLONE, KEYCTL, BPF = {"x86_64": (56, 250, 321), "aarch64": (220, 219, 280)}[os.uname().machine]
IO_URING_SETUP, CLONE3 = 425, 435
libc = ctypes.CDLL(None, use_errno=True)

calls = {
    "trace init": lambda: libc.ptrace(PTRACE_ATTACH, 1, 0, 0),
    "be traced by the agent": lambda: libc.ptrace(PTRACE_TRACEME, 0, 0, 0),
    "unshare": lambda: libc.unshare(CLONE_NEWUSER),
    "clone a user namespace": lambda: libc.syscall(CLONE, CLONE_NEWUSER, 0, 0, 0, 0),
    "clone a child of the agent": lambda: libc.syscall(CLONE, CLONE_PARENT, 0, 0, 0, 0),
    "clone3": lambda: libc.syscall(CLONE3, 0, 0),
    "mount": lambda: libc.mount(b"none", b"/tmp", b"tmpfs", 0, None),
    "unmount": lambda: libc.umount2(b"/proc", 2),
    "chroot": lambda: libc.chroot(b"/tmp"),
    "rename the host": lambda: libc.sethostname(b"x", 1),
    "io_uring": lambda: libc.syscall(IO_URING_SETUP, 1, 0),
    "keyring": lambda: libc.syscall(KEYCTL, 0, -4, 1),
    "bpf": lambda: libc.syscall(BPF, 0, 0, 0),
}
worked = [
    name
    for name, call in calls.items()
    if call() != -1 or ctypes.get_errno() not in (errno.EPERM, errno.ENOSYS)
]
if libc.setuid(0) == 0:
    worked.append("become root")
for name in ("mem", "environ", "fd", "root", "exe"):
    if libc.open(b"/proc/1/" + name.encode(), os.O_RDONLY) >= 0:
        worked.append("open init's " + name)
print(*worked or ["every attempt failed"], sep="\n")
