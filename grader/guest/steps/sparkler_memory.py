"""Describes frames and what they refer to, without running any of the program's code."""

from __future__ import annotations

import functools
import sys
import types
from collections import deque
from collections.abc import Iterable
from itertools import islice
from operator import is_
from typing import Any

MAX_OBJECTS, MAX_SLOTS, MAX_VALUES, MAX_TEXT = 60, 50, 1500, 120

Slot = dict[str, Any]
Node = dict[str, Any]

_PLAIN = (type(None), bool, float, complex, range, type(...))
_FUNCTIONS = (types.FunctionType, types.BuiltinFunctionType, type(functools.cache(len)))
_SEQUENCES: tuple[Any, ...] = (list, tuple, deque, set, frozenset)
# Libraries whose repr is short work and tells more than the type's name.
_PRINTABLE = ("datetime", "decimal", "fractions", "pathlib", "re", "numpy", "pandas")


def clip(text: str, most: int = MAX_TEXT) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _attributes(value: object) -> dict[str, object]:
    found: dict[str, object] = {}
    for kind in reversed(type(value).__mro__):
        for name, member in vars(kind).items():
            try:
                if isinstance(member, types.MemberDescriptorType) and "__slots__" in vars(kind):
                    found[name] = member.__get__(value)
                elif name == "__dict__" and isinstance(member, types.GetSetDescriptorType):
                    found.update(member.__get__(value))
            except AttributeError:  # a slot that has no value yet
                pass
    return found


class Memory:
    """Numbers objects from step to step. It holds none, so each dies when it would."""

    def __init__(self, modules: set[str]) -> None:
        self.modules = modules
        self._numbers: dict[object, int] = {}
        self._count = 0
        self._told: dict[int, Node] = {}
        self._rows: dict[int, tuple[list[object], list[Slot]]] = {}
        self._reset()

    def _reset(self) -> None:
        self._before, self._numbers = self._numbers, {}
        self._rows_before, self._rows = self._rows, {}
        self._nodes: dict[int, Node] = {}
        self._waiting: deque[tuple[int, Any]] = deque()
        self._objects, self._room = 0, MAX_VALUES

    def _number(self, key: object) -> int:
        if key not in self._before:
            self._count += 1
        number = self._numbers[key] = self._before.get(key, self._count)
        return number

    def _own(self, definition: Any) -> bool:
        return getattr(definition, "__module__", None) in self.modules

    def _text(self, value: Any) -> str | None:
        """The text of a value that is shown in place, or None for one that gets an arrow."""
        kind = type(value)
        if kind is int:
            bits = value.bit_length()
            return clip(repr(value)) if bits < 4000 else f"a number of {bits} bits"
        if kind is str or kind is bytes:
            return clip(repr(value[:MAX_TEXT]))
        if kind in _PLAIN:
            return clip(repr(value))
        if kind is types.FunctionType and value.__closure__ and self._own(value):
            return None
        if kind in _FUNCTIONS:
            return f"function {getattr(value, '__name__', '')}"
        if kind is types.MethodType:
            return f"method {getattr(value.__func__, '__name__', '')}"
        if kind is types.GeneratorType:
            return f"generator {value.__name__}"
        if kind is types.ModuleType:
            return f"module {value.__name__}"
        if issubclass(kind, type):
            return None if self._own(value) and self._fields(value) else f"class {value.__name__}"
        if "enum" in sys.modules and issubclass(kind, sys.modules["enum"].Enum):
            return f"{kind.__name__}.{vars(value).get('_name_')}"
        if kind.__module__ == "numpy" and getattr(value, "ndim", 1) == 0:
            return clip(str(value))
        return None

    def _fields(self, kind: type) -> dict[str, object]:
        """A class's own variables, without its methods."""
        return {
            name: value
            for name, value in vars(kind).items()
            if not name.startswith("_") and not hasattr(type(value), "__get__")
        }

    def _key(self, key: Any, depth: int = 0) -> str:
        if type(key) is tuple and depth < 2:
            items = ", ".join(self._key(item, depth + 1) for item in key[:8])
            return clip(f"({items}{', …' if len(key) > 8 else ',' * (len(key) == 1)})")
        return self._text(key) or f"{type(key).__name__} object"

    def slot(self, name: str, value: object) -> Slot:
        """A named place with its value, or with a reference to it."""
        self._room -= 1
        slot: Slot = {"name": clip(name)} if name else {}
        if (text := self._text(value)) is not None:
            return {**slot, "text": clip(text)}
        key = id(value), id(type(value))
        if key not in self._numbers:
            if self._objects == MAX_OBJECTS:
                return {**slot, "text": clip(f"{type(value).__name__} (not shown)")}
            self._objects += 1
            self._waiting.append((self._number(key), value))
        return {**slot, "ref": self._numbers[key]}

    def _slots(self, pairs: Iterable[tuple[str, object]], count: int) -> Node:
        slots = [self.slot(str(name), value) for name, value in islice(pairs, self._most())]
        return {"slots": slots, "more": count - len(slots)}

    def _most(self) -> int:
        return max(min(MAX_SLOTS, self._room), 3)

    def _items(self, place: int, items: list[object], count: int) -> Node:
        """Most rows of a grid stay as they were, and describing them anew is most of a step."""
        old, slots = self._rows_before.get(place, ([], []))
        if len(old) == len(items) and all(map(is_, old, items)):
            self._room -= len(items)
            self._rows[place] = items, slots
        else:
            slots = [self.slot("", item) for item in items]
            if {*map(type, items)} <= {int, str, *_PLAIN}:
                self._rows[place] = items, slots
        return {"slots": slots, "more": count - len(slots)}

    def _named(self, variables: dict[str, object]) -> Node:
        return self._slots(variables.items(), len(variables))

    def _describe(self, value: Any) -> Node:
        kind = type(value)
        node: Node = {"kind": "object", "name": clip(kind.__name__)}
        if issubclass(kind, tuple) and type(getattr(kind, "_fields", None)) is tuple:
            return node | self._named(dict(zip(kind._fields, tuple.__iter__(value))))  # type: ignore[attr-defined]
        for base in _SEQUENCES:
            if issubclass(kind, base):
                node["kind"] = "set" if base in (set, frozenset) else "list"
                items = list(islice(base.__iter__(value), self._most()))
                return node | self._items(id(value), items, base.__len__(value))
        if issubclass(kind, dict):
            mapping: Any = kind if kind.__module__ == "collections" else dict
            pairs = ((self._key(key), item) for key, item in mapping.items(value))
            return node | {"kind": "dict"} | self._slots(pairs, dict.__len__(value))
        if kind is types.FunctionType:
            cells = zip(value.__code__.co_freevars, value.__closure__)
            kept = {name: cell.cell_contents for name, cell in cells if cell != types.CellType()}
            return node | {"name": clip(f"function {value.__name__}")} | self._named(kept)
        if issubclass(kind, type):
            return node | {"name": clip(f"class {value.__name__}")} | self._named(self._fields(value))
        if issubclass(kind, BaseException):
            arguments = vars(BaseException)["args"].__get__(value)
            said = {"message": arguments[0]} if len(arguments) == 1 else {"args": arguments}
            return node | self._named(said | _attributes(value))
        if "turtle" in sys.modules and issubclass(kind, getattr(sys.modules["turtle"], "Pen", ())):
            own = {k: v for k, v in _attributes(value).items() if k[0] != "_" and k != "screen"}
            x, y = (round(part, 2) for part in vars(value).get("_position", (0, 0)))
            return node | self._named({"x": x, "y": y} | own)
        if self._own(kind) or kind is types.SimpleNamespace:
            fields = vars(value) if kind is types.SimpleNamespace else _attributes(value)
            return node | self._named(fields)
        if kind.__module__.partition(".")[0] in _PRINTABLE:
            return node | {"text": clip(repr(value), 5 * MAX_TEXT)}
        return node

    def _is_import(self, name: str, value: Any) -> bool:
        if type(value) is types.ModuleType:
            return True
        if type(value) is types.MethodType:  # as after `from random import *`
            return not self._own(value) and name == getattr(value, "__name__", "")
        if type(value) in _FUNCTIONS or issubclass(type(value), type):
            # Under a name that the program chose, as in `show = print`, it is a variable.
            home = sys.modules.get(getattr(value, "__module__", None) or "")
            return not self._own(value) and (hasattr(home, name) or name == value.__name__)
        return type(value).__module__ in ("typing", "__future__")

    def frame(self, place: object, about: Node, variables: dict[str, object]) -> int:
        """Add a frame. Its place tells it from the others in the stack."""
        shown = {
            name: value
            for name, value in variables.items()
            if type(name) is str
            and not name.startswith((".", "__"))
            and not (about["kind"] == "globals" and self._is_import(name, value))
        }
        number = self._number(place)
        self._nodes[number] = {"id": number} | about | self._named(shown)
        return number

    def changes(self) -> list[Node]:
        """Finish a step, and return the frames and objects that differ from the step before."""
        while self._waiting:
            number, value = self._waiting.popleft()
            try:
                node = self._describe(value)
            except Exception:  # noqa: BLE001
                node = {"kind": "object", "name": clip(type(value).__name__)}
            self._nodes[number] = {"id": number} | node
        changed = [node for number, node in self._nodes.items() if self._told.get(number) != node]
        self._told = self._nodes
        self._reset()
        return changed
