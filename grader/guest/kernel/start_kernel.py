"""Starts the kernel in the folder that is named, which its modules take for the workspace.

With a second argument it is a standby, and waits until it is wanted.
"""

import os
import sys

MESSAGE, ANSWER = 3, 4

os.chdir(sys.argv[1])

import serve_kernel

if sys.argv[2:]:
    os.write(ANSWER, b"r")
    while os.read(MESSAGE, 1024):
        pass
    os.write(ANSWER, b"a")
    os.closerange(MESSAGE, ANSWER + 1)

serve_kernel.main()
