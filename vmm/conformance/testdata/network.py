"""Reports what can be reached, given a port and a socket that the test listens on."""

import errno
import socket
import sys


def attempt(name, family, address=None, kind=socket.SOCK_STREAM):
    try:
        with socket.socket(family, kind) as s:
            if address:
                s.connect(address)
        print(name, "ok")
    except OSError as error:
        print(name, errno.errorcode[error.errno])


with open("/proc/self/net/dev") as devices:
    print("devices", [line.split(":")[0].strip() for line in devices if ":" in line])
attempt("host port", socket.AF_INET, ("127.0.0.1", int(sys.argv[1])))
attempt("host socket", socket.AF_UNIX, "\0" + sys.argv[2])
with socket.create_server(("localhost", 0)) as own:
    attempt("own port", socket.AF_INET, own.getsockname())
attempt("vsock", socket.AF_VSOCK)
attempt("netlink", socket.AF_NETLINK, kind=socket.SOCK_RAW)
attempt("packet", socket.AF_PACKET, kind=socket.SOCK_RAW)
