"""Prints what the kernel knows of the process."""

import os
import resource
import signal
import termios

print(dict(os.environ), os.getcwd(), os.listdir(), os.listdir("/tmp"), os.listdir("/build/site"))
print(os.getpid(), os.getppid(), os.getpgrp(), os.getsid(0), os.getresuid(), os.umask(0), os.nice(0))
print(os.listdir("/proc/self/fd"), [name for name in os.listdir("/proc") if name.isdigit()])
print([(os.get_blocking(fd), os.get_inheritable(fd)) for fd in range(3)])
print([resource.getrlimit(limit) for limit in range(16)])
print([signal.getsignal(number) for number in range(1, 32)])
for name in "cgroup", "environ", "comm", "oom_score_adj":
    with open("/proc/self/" + name) as file:
        print(ascii(file.read()))
with open("/proc/self/status") as file:
    shown = ("Cap", "SigBlk", "SigIgn", "SigCgt", "NoNewPrivs", "Seccomp:", "Threads", "Groups")
    print([line for line in file if line.startswith(shown)])
with open("/proc/self/mounts") as file:
    print(sorted((line.split()[1], line.split()[3][:2]) for line in file))
if os.isatty(0):
    print(os.get_terminal_size(), termios.tcgetattr(0), os.tcgetpgrp(0), os.ttyname(0))
    os.close(os.open("/dev/tty", os.O_RDWR))
