"""Results that are kept from one rerun to the next."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from mlcore.data.builtin import Dataset
from mlcore.plots.spaces import Names

T = TypeVar("T")
Memory: TypeAlias = Callable[..., Any]


def new_memory(entries: int) -> Memory:
    """A bounded store of results: `memory(function, *arguments)`."""
    return lru_cache(maxsize=entries)(lambda function, *arguments: function(*arguments))


_SHARED = new_memory(512)  # all visitors share it, so it only ever sees built-in data


@dataclass(frozen=True, eq=False)
class OwnData:
    """One feature and the target from a visitor's table, with a memory of their own."""

    dataset: Dataset
    names: Names
    code: tuple[str, ...]  # lines of Python that read the file again, as x and y
    memory: Memory = field(default_factory=lambda: new_memory(24))
    # A problem holds a copy of the rows, so few are kept.
    problems: Memory = field(default_factory=lambda: new_memory(2))


def remember(owner: OwnData | None, function: Callable[..., T], *arguments: Hashable) -> T:
    """`function(*arguments)`, kept for `owner` alone, or for everyone if there is none."""
    result: T = (owner.memory if owner else _SHARED)(function, *arguments)
    return result


def remember_rows(owner: OwnData | None, function: Callable[..., T], *arguments: Hashable) -> T:
    """The same, for a result that goes through every row of the data and keeps a copy."""
    result: T = (owner.problems if owner else _SHARED)(function, *arguments)
    return result
