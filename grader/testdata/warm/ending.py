"""Leaves work for the interpreter's exit."""

import atexit


class Noisy:
    def __init__(self, name: str) -> None:
        self.name = name

    def __del__(self) -> None:
        print("deleted", self.name, later)


first = Noisy("first")
cycle = Noisy("in a cycle")
cycle.itself = cycle
later = "with the globals in place"
atexit.register(print, "registered first")
atexit.register(lambda: print("registered last"))
