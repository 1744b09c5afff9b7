"""Results that are kept from one rerun to the next, within a number of bytes."""

import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar, cast
from weakref import ref

from mlcore.data.builtin import Dataset
from mlcore.data.limits import MEGABYTE
from mlcore.lab.memory import budget
from mlcore.lab.memory.weighing import Weight, weigh
from mlcore.plots.panels.spaces import Names

T = TypeVar("T")
# Whose result it is, or None if it is everyone's; and what it answers.
Key: TypeAlias = tuple[ref[Any] | None, Hashable]

_LEAST, _MOST = 16 * MEGABYTE, 48 * MEGABYTE


class CountedElsewhere:
    """An owner of results. What it holds itself is not part of their weight."""


@dataclass(frozen=True, eq=False)
class OwnData(CountedElsewhere):
    """One feature and the target from a visitor's table."""

    dataset: Dataset
    names: Names
    code: tuple[str, ...]  # lines of Python that read the file again, as x and y


@dataclass(eq=False)
class _Entry:
    value: Any
    weight: Weight
    spared_until: float


class Store:
    """What was used longest ago goes first."""

    def __init__(self, limit: Callable[[], int]) -> None:
        self.limit, self.size = limit, 0
        self._entries: OrderedDict[Key, _Entry] = OrderedDict()
        self._holders: Counter[int] = Counter()  # of each large array
        self._lock = threading.RLock()

    def __getitem__(self, key: Key) -> Any:
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key].value

    def put(self, key: Key, value: object, spared_seconds: float = 0) -> None:
        """While it is spared, it goes only after all that is not."""
        entry = _Entry(value, _weight(key, value), time.monotonic() + spared_seconds)
        with self._lock:
            self.discard(key)
            self._entries[key] = entry
            self._count(entry.weight, 1)
            self.trim()

    def weigh_again(self, key: Key) -> None:
        if entry := self._entries.get(key):
            weight = _weight(key, entry.value)
            with self._lock:
                if self._entries.get(key) is entry:
                    self._count(entry.weight, -1)
                    self._count(weight, 1)
                    entry.weight = weight

    def discard(self, key: Key) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._count(entry.weight, -1)

    def forget(self, owner: object = None) -> None:
        """Drop the results of `owner`; with none, those of the owners that no longer exist."""
        with self._lock:
            for key in [key for key in self._entries if key[0] and key[0]() is owner]:
                self.discard(key)

    def trim(self) -> None:
        limit, now = self.limit(), time.monotonic()
        with self._lock:
            while self.size > limit:
                unspared = (key for key, held in self._entries.items() if held.spared_until <= now)
                self.discard(next(unspared, next(iter(self._entries))))

    def _count(self, weight: Weight, sign: int) -> None:
        self.size += sign * weight.loose
        for identity, array in weight.arrays.items():
            was_held = identity in self._holders
            self._holders[identity] += sign
            if not self._holders[identity]:
                del self._holders[identity]
            self.size += array.nbytes * ((identity in self._holders) - was_held)


RESULTS = Store(lambda: min(max(budget.DATA.free, _LEAST), _MOST))
_used: ContextVar[set[Key]] = ContextVar("used")


def remember(owner: object, function: Callable[..., T], *arguments: Hashable) -> T:
    """`function(*arguments)`, kept for `owner` alone, or for everyone if that is None."""
    key = None if owner is None else ref(owner), (function, *arguments)
    _used.get(set()).add(key)
    with suppress(KeyError):
        return cast(T, RESULTS[key])
    result = function(*arguments)
    RESULTS.put(key, result)
    return result


@contextmanager
def weighed_afterwards() -> Iterator[None]:
    """Results grow as their cached properties are read, so those used here are weighed again."""
    token = _used.set(set())
    try:
        yield
    finally:
        for key in _used.get():
            RESULTS.weigh_again(key)
        _used.reset(token)
        RESULTS.forget()
        RESULTS.trim()


def _weight(key: Key, value: object) -> Weight:
    weight = weigh((key[1], value), without=(CountedElsewhere,))
    owner = key[0] and key[0]()
    if isinstance(owner, OwnData):
        for column in (owner.dataset.x, owner.dataset.y):
            weight.arrays.pop(id(column), None)
    return weight
