"""Calls one function of the program. call.go describes the protocol."""

from __future__ import annotations

import os
import sys

# Importing typing would take a third of a test's time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

WORK = os.getcwd() + "/"
MAX_DEPTH = 100
CONTAINERS: dict[str, Any] = {"l": list, "u": tuple, "e": set}

with open(sys.argv.pop()) as request:
    TOKEN, FUNCTION, LEAVES, ARGUMENTS, KEYWORDS = request.read().split("\n")
MAIN = sys.argv.pop()
# Copies, so that code which redirects or closes the streams is still heard from.
STDOUT, STDERR = os.dup(1), os.dup(2)


def decode(words: Iterator[str], hashable: bool = False) -> Any:
    word = next(words)
    kind, text = word[0], word[1:]
    if kind == "m":
        return {decode(words, True): decode(words) for _ in range(int(text) // 2)}
    if kind in CONTAINERS:
        items = [decode(words, hashable or kind == "e") for _ in range(int(text))]
        return frozenset(items) if hashable and kind == "e" else CONTAINERS[kind](items)
    if kind in "sb":
        return bytes.fromhex(text).decode() if kind == "s" else bytes.fromhex(text)
    if kind in "id":
        return int(text) if kind == "i" else float(text)
    return text == "1" if kind == "t" else None


def text(value: str, kind: str = "s") -> str:
    return kind + str.encode(value, errors="surrogatepass").hex()


def encode(value: Any, depth: int = 0) -> str:
    """Use the built-in types' own methods, so that a subclass is worth its plain content."""
    kind = type(value)
    if value is None:
        return "n"
    if kind is bool:
        return f"t{value:d}"
    if issubclass(kind, int):
        return "i" + int.__repr__(value)
    if issubclass(kind, float):
        return "d" + float.__repr__(value)
    if issubclass(kind, str):
        return text(value)
    if issubclass(kind, (bytes, bytearray)):
        return "b" + memoryview(value).hex()
    if depth > MAX_DEPTH:
        raise RecursionError
    if kind.__module__ == "numpy":
        return encode(value.tolist(), depth + 1)
    for letter, base in (*CONTAINERS.items(), ("e", frozenset), ("m", dict)):
        if issubclass(kind, base):
            items = list(base.__iter__(value))
            if base is dict:
                items = [part for pair in dict.items(value) for part in pair]
            return " ".join([f"{letter}{len(items)}", *(encode(i, depth + 1) for i in items)])
    return text(f"<{kind.__name__} object>", "o")


def encode_whole(value: Any) -> str:
    try:
        return encode(value)
    except RecursionError:
        return text("<a value that holds itself, or is nested too deeply>", "o")


def say(stream: int, line: str) -> None:
    for buffered in (sys.__stdout__, sys.__stderr__):
        if buffered and not buffered.closed:
            buffered.flush()
    data = f"{TOKEN}{line}\n".encode()
    while data:
        data = data[os.write(stream, data) :]


def report(event: str, *parts: str) -> NoReturn:
    say(STDERR, " ".join([f"u{len(parts) + 1}", text(event), *parts]))
    os._exit(0)


def report_error(event: str, error: BaseException) -> NoReturn:
    import traceback

    summary = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = summary
    while link:
        link.stack[:] = [frame for frame in link.stack if frame.filename.startswith(WORK)]
        link = link.__cause__ or link.__context__
    details = "".join(summary.format()).replace(f'File "{WORK}', 'File "')
    names = [kind.__name__ for kind in type(error).__mro__]
    report(event, encode(names), text(str(error)), text(details))


def find() -> Any:
    path = WORK + MAIN
    sys.path[0], sys.argv[0] = os.path.dirname(path), MAIN
    name = os.path.basename(path).removesuffix(".py")
    found: Any = type(sys)(name)
    found.__file__ = path
    sys.modules.setdefault(name, found)
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec", dont_inherit=True), vars(found))  # noqa: S102
    names = FUNCTION.split(".")
    if len(names) > 1 and os.path.exists(f"{sys.path[0]}/{names[0]}.py"):
        found = __import__(names.pop(0))
    for name in names:
        if isinstance(found, type) and type(vars(found).get(name)) is type(find):
            found = found()
        if not hasattr(found, name):
            report("missing", encode([n for n in dir(found) if callable(getattr(found, n))]))
        found = getattr(found, name)
    if not callable(found):
        report("missing", encode([]))
    return found


def check_signature(function: Any, arguments: list[Any], named: dict[str, Any]) -> None:
    import inspect

    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return
    try:
        signature.bind(*arguments, **named)
    except TypeError:
        report("signature", text(f"{FUNCTION}{signature}"))


def main() -> None:
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    values, keywords = decode(iter(ARGUMENTS.split())), KEYWORDS.split()
    plain = values[: len(values) - len(keywords)]
    named = dict(zip(keywords, values[len(plain) :]))
    try:
        function = find()
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001
        report_error("unloadable", error)
    say(STDOUT, "")
    try:
        result = function(*plain, **named)
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001
        if type(error) is TypeError and error.__traceback__ and not error.__traceback__.tb_next:
            check_signature(function, plain, named)
        report_error("raised", error)
    report("returned", encode_whole(result), encode_whole(values[: int(LEAVES)]))


main()
