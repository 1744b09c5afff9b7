"""The model inside a typed loss, where the formula tells it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats
from mlcore.base.seeds import random_stream
from mlcore.formulas.code import Program
from mlcore.formulas.lowering import lowered
from mlcore.formulas.names import key
from mlcore.formulas.tree import Node, apply, joined, signed_terms
from mlcore.formulas.typed import Typed

_Model = Callable[[list[Any]], Any]  # from the values of all the names, in the programs' order


@dataclass(frozen=True, eq=False)
class Prediction:
    """A "value" is the target at which the loss is at rest. A "score" is only z."""

    kind: Literal["value", "score"]
    target: str | None
    inputs: tuple[str, ...]
    _model: _Model
    _typed: Typed
    _constants: Floats

    def __repr__(self) -> str:
        return f"<{self.kind} of {self.target} from {', '.join(self.inputs) or 'θ'}>"

    @np.errstate(all="ignore")
    def __call__(self, theta: ArrayLike, *inputs: ArrayLike) -> Floats:
        """For θ of shape (..., n) and p values of each input, of shape (..., p)."""
        given = dict(zip(self.inputs, inputs, strict=True))
        columns = [np.asarray(given.get(name, 1.0), dtype=float) for name in self._typed.columns]
        thetas = np.moveaxis(np.asarray(theta, dtype=float), -1, 0)[..., None]
        found = self._model([*thetas, *self._constants, *columns])
        return np.asarray(np.broadcast_arrays(found, thetas[0], *columns)[0])


@np.errstate(all="ignore")
def prediction_of(typed: Typed, constants: Floats) -> Prediction | None:
    def described(
        kind: Any, target: str | None, names: frozenset[str], model: _Model
    ) -> Prediction:
        inputs = tuple(name for name in typed.columns if key(name) in names and name != target)
        return Prediction(kind, target, inputs, model, typed, constants)

    probes = _probes(typed, constants)
    for finder in _from_residual, _from_gradient:
        found = {
            target: described("value", target, *model)
            for target in typed.columns
            if (model := finder(typed, typed.keys.index(key(target)), probes))
        }
        if "y" in found or len(found) == 1:
            return found.get("y") or next(iter(found.values()))
    if typed.score is None:
        return None
    target = "y" if "y" in typed.columns else None
    return described("score", target, typed.score.names, _model_of(typed.score, typed))


def _probes(typed: Typed, constants: Floats) -> list[Any]:
    """Values of every name at which to try a reading: θ of many sizes, and a few examples."""
    sizes = np.repeat(10.0 ** np.arange(-3, 4), 6)[:, None]
    thetas = sizes * random_stream(0).uniform(-0.5, 1, (len(typed.variables), len(sizes), 1))
    return [*thetas, *constants, *typed.table[:, :: 1 + typed.table.shape[1] // 8]]


def _model_of(tree: Node, typed: Typed) -> _Model:
    program = Program([lowered(tree)], typed.keys)
    return lambda values: program.on_arrays(*values)[0]


def _at(program: Program, values: list[Any], slot: int, target: Any) -> Floats:
    results = program.on_arrays(*values[:slot], target, *values[slot + 1 :])
    return np.array(np.broadcast_arrays(*results, *values)[: len(results)])


def _from_residual(
    typed: Typed, slot: int, probes: list[Any]
) -> tuple[frozenset[str], _Model] | None:
    """h, if y only appears in y − h and the loss is lowest at y = h."""
    trees = set(_subtracted(typed.tree, typed.keys[slot]))
    tree = trees.pop() if len(trees) == 1 else None
    if tree is None or tree.names.isdisjoint(map(key, typed.variables)):
        return None
    model, loss = _model_of(tree, typed), typed.code.programs[0]
    h = model(probes)
    lowest = _at(loss, probes, slot, h)
    beside = np.array([_at(loss, probes, slot, h + d * (1 + abs(h))) for d in (-1, -0.01, 0.01, 1)])
    margin = 1e-9 * np.abs(lowest)
    is_lowest = (beside > lowest + margin).any() and not (beside < lowest - margin).any()
    return (tree.names, model) if is_lowest else None


def _subtracted(node: Node, target: str) -> Iterator[Node | None]:
    """For each use of the target, what is taken from it. None for any other use."""
    terms = list(signed_terms(node))
    holding = [(sign, term) for sign, term in terms if target in term.names]
    if len(holding) == 1 and holding[0][1].op == "name":
        rest = [(sign, term) for sign, term in terms if target not in term.names]
        signed = [apply("neg", term) if sign == holding[0][0] else term for sign, term in rest]
        yield joined("add", signed) if rest else None
        return
    for _, term in holding:
        if not term.args:
            yield None
        for arg in term.args:
            yield from _subtracted(arg, target)


def _from_gradient(
    typed: Typed, slot: int, probes: list[Any]
) -> tuple[frozenset[str], _Model] | None:
    """h, if the gradient is (h − y) times something, as with cross-entropy and Poisson."""
    slopes, gradient = typed.code.derivatives.gradient, typed.code.programs[1]
    if max(slope.degree([typed.keys[slot]]) for slope in slopes) != 1:
        return None

    def model(values: list[Any]) -> Floats:
        at_zero = _at(gradient, values, slot, np.float64(0))
        weights = at_zero - _at(gradient, values, slot, np.float64(1))
        best = np.abs(weights).argmax(axis=0)[None]
        return np.asarray(np.take_along_axis(at_zero / weights, best, axis=0)[0])

    h = model(probes)
    left, scale = (np.abs(_at(gradient, probes, slot, y)) for y in (h, h + 1 + np.abs(h)))
    usable = (np.abs(h) < 1e4) & (scale.max(axis=0) > 1e-6)
    if not usable.any() or np.ptp(h[usable]) < 1e-6:
        return None
    at_rest = (left.max(axis=0) <= 1e-6 * scale.max(axis=0))[usable].all()
    return (typed.tree.names, model) if at_rest else None
