"""Runs a teacher's generator many times, and records what it draws from `random`.

Each draw is a choice: a number from 0 up, where less is simpler. To shrink an input is to
run the generator again on fewer or lower choices, so every input is one that it can make.

Standard input is JSON: the generator's `code`, `seeds` (pairs of a seed and a size), and
to shrink the first of those, its `choices`. Each line of output is an input, as JSON.
"""

from __future__ import annotations

import io
import json
import linecache
import operator
import random
import sys
import traceback
from collections.abc import Iterator
from typing import Any

FILE = "generator.py"
FLOAT = 2**53
# An input that took more draws is shrunk by its size alone.
MAX_CHOICES = 5000
# One round of shrinking ends at the first of these.
MAX_REPLAYS, MAX_DRAWS, MAX_TEXT = 1500, 200_000, 4 << 20
# How far a replay may go on drawing past its choices.
SPARE = 50
# Up to this size, half of all whole numbers and picks are at an edge of their range.
EDGY_SIZE = 33


class Overrun(BaseException):
    """A replay would not end, as when it draws until it gets something new."""


class Tape:
    """The choices of one run: fresh ones from a seed, or else given ones and then zeros."""

    def __init__(self, seed: int, size: int, given: list[int] | None) -> None:
        self.bits, self.given, self.edgy = SOURCE(seed).getrandbits, given, size <= EDGY_SIZE
        self.made: list[int] = []

    def draw(self, bound: int, has_edges: bool = True) -> int:
        if bound <= 0:
            raise ValueError("there is nothing to choose from")
        if self.given is None:
            choice = self.bits(bound.bit_length() + 64) % bound
            if self.edgy and has_edges and self.bits(1):
                choice = (0, 0, 1, 1, 2, 2, -2, -1)[self.bits(3)] % bound
        elif len(self.made) < len(self.given):
            choice = min(self.given[len(self.made)], bound - 1)
        elif len(self.made) < len(self.given) + SPARE:
            choice = 0
        else:
            raise Overrun
        self.made.append(choice)
        return choice


SOURCE = random.Random


class Chooser(random.Random):
    """Takes all its chance from the tape, whatever it is seeded with."""

    tape = Tape(0, 0, None)

    def _randbelow(self, bound: int) -> int:
        return self.tape.draw(bound)

    def getrandbits(self, k: int) -> int:
        return self.tape.draw(1 << k, has_edges=False)

    def random(self) -> float:
        return self.tape.draw(FLOAT, has_edges=False) / FLOAT

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """Counts outwards from the value nearest to zero: 0, 1, -1, 2 and so on."""
        if stop is None:
            start, stop = 0, start
        count = -((operator.index(start) - operator.index(stop)) // step)
        choice = self.tape.draw(count)
        home = min(max(-start // step, 0), count - 1)
        reach = min(home, count - 1 - home)
        if choice <= 2 * reach:
            away = (choice + 1) // 2 if choice % 2 else -choice // 2
        else:
            away = choice - reach if home == reach else reach - choice
        return start + step * (home + away)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        return super().choices(population, weights, cum_weights=cum_weights, k=k)

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        """Draws once for each item, where the library's draws again after a repeat."""
        if counts is not None or not 0 <= k <= len(population):
            return super().sample(population, k, counts=counts)
        moved: dict[int, int] = {}
        picked = []
        for i in range(k):
            j = i + self.tape.draw(len(population) - i)
            picked.append(population[moved.get(j, j)])
            moved[j] = moved.get(i, i)
        return picked

    def shuffle(self, x: Any) -> None:
        x[:] = self.sample(x, len(x))


CHOOSER = Chooser()


def run(code: Any, seed: int, size: int, given: list[int] | None) -> tuple[str, list[int]]:
    tape = Chooser.tape = Tape(seed, size, given)
    CHOOSER.gauss_next = None  # type: ignore[attr-defined]
    printed = io.BytesIO()
    stream = sys.stdout = io.TextIOWrapper(printed, encoding="utf-8")
    sys.argv = [FILE, str(seed), str(size)]
    try:
        exec(code, {"__name__": "__main__"})  # noqa: S102
    except SystemExit as end:
        if end.code:
            raise
    finally:
        sys.stdout = sys.__stdout__
    stream.flush()
    return printed.getvalue().decode(), tape.made


def lower(choice: int) -> list[int]:
    steps = {0, 1, 2, choice >> 16, choice >> 4, choice // 2, choice - 2, choice - 1}
    steps |= {choice - choice // 4, choice - choice // 16}
    return sorted(step for step in steps if 0 <= step < choice)


class Shrinker:
    """One round: the inputs that are one step simpler than a given one."""

    def __init__(self, code: Any, seed: int, size: int, choices: list[int]) -> None:
        self.generator, self.choices = (code, seed, size), choices
        self.text = run(code, seed, size, choices)[0]
        self.found: dict[str, list[int]] = {}
        self.replays = self.draws = self.printed = 0

    def offer(self, choices: list[int]) -> int:
        """Keeps what the choices make if it is simpler, and returns how many it used."""
        self.replays, self.draws = self.replays + 1, self.draws + len(choices)
        try:
            text, made = run(*self.generator, choices)
        except (Exception, Overrun, SystemExit):  # noqa: BLE001
            return len(choices)
        self.printed += len(text)
        if text != self.text and rank(text, made) < rank(self.text, self.choices):
            self.found.setdefault(text, made)
        return len(made)

    def steps(self) -> Iterator[int]:
        """Yields after each offer, the boldest first."""
        old = self.choices
        yield self.offer([])
        # A choice that makes the run shorter is a length: drop the items at any place.
        for i, choice in enumerate(old):
            if not choice or self.offer(head := [*old[:i], 0, *old[i + 1 :]]) >= len(old):
                yield 0
                continue
            for less in lower(choice):
                head = [*old[:i], less]
                cut = len(old) - self.offer(head + old[i + 1 :])
                width = cut if len(old) > 40 else 1
                for at in range(i + 1, len(old) - cut + 1, width) if cut > 0 else ():
                    yield self.offer(head + old[i + 1 : at] + old[at + cut :])
        for cut in sorted({len(old) // 2, len(old) // 4, 3, 2, 1} - {0}, reverse=True):
            for at in range(0, len(old), cut if cut > 3 else 1):
                yield self.offer(old[:at] + old[at + cut :])
                yield self.offer(old[:at] + [0] * len(old[at : at + cut]) + old[at + cut :])
        # A fault often rests on two values being equal, or on their order.
        ranks = {choice: rank for rank, choice in enumerate(sorted(set(old)))}
        yield self.offer([ranks[choice] for choice in old])
        for choice in ranks:
            for less in lower(choice) if old.count(choice) > 1 else ():
                yield self.offer([less if c == choice else c for c in old])
        for i, choice in enumerate(old):
            for less in lower(choice):
                yield self.offer([*old[:i], less, *old[i + 1 :]])

    def simpler(self) -> list[tuple[str, list[int]]]:
        for _ in self.steps():
            if self.replays > MAX_REPLAYS or self.draws > MAX_DRAWS or self.printed > MAX_TEXT:
                break
        return sorted(self.found.items(), key=lambda found: rank(*found))


def rank(text: str, choices: list[int]) -> tuple[int, int, list[int]]:
    return len(text), len(choices), choices


def say(text: str, choices: list[int], seed: int, size: int) -> None:
    kept = " ".join(f"{choice:x}" for choice in choices) if len(choices) <= MAX_CHOICES else ""
    print(json.dumps({"text": text, "choices": kept, "seed": seed, "size": size}))


def main() -> None:
    request = json.load(sys.stdin)
    linecache.cache[FILE] = (0, None, request["code"].splitlines(True), FILE)
    code = compile(request["code"], FILE, "exec", dont_inherit=True)
    for name in random.__all__:
        setattr(random, name, Chooser if name.endswith("Random") else getattr(CHOOSER, name))
    if request.get("choices"):
        seed, size = request["seeds"][0]
        choices = [int(word, 16) for word in request["choices"].split()]
        for text, made in Shrinker(code, seed, size, choices).simpler():
            say(text, made, seed, size)
        return
    for number, (seed, size) in enumerate(request["seeds"]):
        text, made = run(code, seed, size, None)
        if number < 5 and run(code, seed, size, None)[0] != text:
            sys.exit("It printed two inputs for one seed. Take all chance from the module random.")
        say(text, made, seed, size)


try:
    main()
except Exception as error:  # noqa: BLE001
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename == FILE]
    sys.exit("".join(summary.format()))
