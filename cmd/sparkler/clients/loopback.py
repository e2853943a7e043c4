"""The test server's address and key. Import this before any client."""

import os
import sys
from pathlib import Path


def routed_devices() -> set[str]:
    """Name the network devices that this namespace has a route through."""
    four, six = Path("/proc/self/net/route"), Path("/proc/self/net/ipv6_route")
    devices = {line.split()[0] for line in four.read_text().splitlines()[1:]}
    if six.exists():
        devices |= {line.split()[-1] for line in six.read_text().splitlines()}
    return devices


URL: str = os.environ.get("SPARKLER_URL", "")
KEY: str = os.environ.get("SPARKLER_KEY", "")

if routed_devices() - {"lo"} or not URL.startswith("http://127.0.0.1:"):
    sys.exit("This runs only where there is loopback alone: go test ./cmd/sparkler/clients")
