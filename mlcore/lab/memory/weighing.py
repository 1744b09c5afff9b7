"""How many bytes an object keeps alive."""

import gc
import sys
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LEAVES = (str, bytes, int, float, type(None))
_SHARED_BY_ALL = (type, ModuleType)
_WORTH_SHARING = 4096  # bytes; smaller arrays are counted again by each of their holders


@dataclass(frozen=True)
class Weight:
    """Large arrays are listed apart, so that one held by many objects can be counted once."""

    loose: int
    arrays: dict[int, NDArray[Any]]  # by identity

    @property
    def total(self) -> int:
        return self.loose + sum(array.nbytes for array in self.arrays.values())


def weigh(root: object, without: tuple[type, ...] = ()) -> Weight:
    """Everything that `root` leads to, short of code and of objects of the types in `without`."""
    loose, arrays, seen, waiting = 0, {}, set(), [root]
    passed_over = _SHARED_BY_ALL + without
    while waiting:
        item = waiting.pop()
        if isinstance(item, _LEAVES):
            loose += sys.getsizeof(item)
        elif id(item) not in seen and not isinstance(item, passed_over):
            seen.add(id(item))
            if isinstance(item, np.ndarray) and item.base is None and item.nbytes > _WORTH_SHARING:
                arrays[id(item)] = item
            else:
                loose += sys.getsizeof(item)
                waiting += _held_by(item)
    return Weight(loose, arrays)


def _held_by(item: object) -> list[object]:
    if isinstance(item, np.ndarray):
        return [item.base]  # a view keeps the whole of its base
    if isinstance(item, FunctionType):
        return list(item.__closure__ or ())  # and not its module's globals
    return gc.get_referents(item)
