"""Uses threads, signals and child processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

main = threading.main_thread()
print(main.name, main.native_id, main is threading.current_thread(), threading.active_count())

# The C library must know the main thread's id to signal it.
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
threading.Thread(target=signal.pthread_kill, args=(main.ident, signal.SIGUSR1)).start()
print(signal.sigwait([signal.SIGUSR1]))

print(subprocess.check_output([sys.executable, "-c", "import os; print(os.listdir('/dev/fd'))"]))
with multiprocessing.get_context("fork").Pool(2) as workers:
    print(workers.map(abs, [-1, -2]))
if (child := os.fork()) == 0:
    os._exit(7)
print(os.waitpid(child, 0)[1])
threading.Thread(target=lambda: (main.join(), print("late thread"))).start()
