"""Any function of θ: a formula, one example's loss summed over data, or Python code."""

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats, Indices
from mlcore.base.errors import DataError
from mlcore.formulas.callables import Callables, Code
from mlcore.formulas.evaluation import summed
from mlcore.formulas.names import key
from mlcore.formulas.prediction import Prediction, prediction_of
from mlcore.formulas.reading import Formula
from mlcore.formulas.typed import Typed, bind, checked_names, constant_values
from mlcore.objective import Objective, checked_theta, undefined

_ROWS_FOR_CURVATURE = 100


class Function(Objective):
    """J(θ), where θ lists `variables`. With `maximise`, J is the opposite of what was given."""

    size: int

    def __init__(
        self,
        formula: str | Code,
        variables: Sequence[str] | None = None,
        *,
        data: Any = None,
        mean: bool = False,
        features: Sequence[str] | None = None,
        constants: Mapping[str, float] | None = None,
        maximise: bool = False,
        link: bool = False,
        gradient: Code | None = None,
        hessian: Code | None = None,
    ) -> None:
        self.mean, self.maximise = mean, maximise
        self.constants = constant_values(constants or {})
        self._held = np.array(list(self.constants.values()))
        self._source: Typed | Callables
        self.columns: tuple[str, ...] = ()
        self.smooth = self._straight = self._on_floats = False
        if isinstance(variables, str):
            variables = variables.replace(",", " ").split()
        if isinstance(formula, str) and gradient is None and hessian is None:
            typed = bind(formula, variables, list(self.constants), data, features, link)
            self._source, self.columns, self._on_floats = typed, typed.columns, data is None
            self.m = 0 if data is None else typed.table.shape[1]
            self.smooth, self.quadratic = typed.code.smooth, typed.code.quadratic
            self._straight = typed.code.straight
            names = enumerate(typed.variables)
            self.unused = tuple(j for j, name in names if key(name) not in typed.tree.names)
        elif callable(formula) and variables is not None and data is None and not constants:
            if not (listed := checked_names(list(variables))):
                raise DataError("not_a_function")
            self._source = Callables(listed, formula, gradient, hessian)
        else:
            raise DataError("not_a_function")
        self.variables = tuple(self._source.variables)
        self.size = len(self.variables)

    def __repr__(self) -> str:
        text = self.formula.in_brief if self.formula else "Python code"
        names = self.variables if self.size <= 4 else (self.variables[0], "…", self.variables[-1])
        notes = f", m = {self.m}" * bool(self.m) + ", maximised" * self.maximise
        return f"<Function of {', '.join(names)}: {text}{notes}>"

    def value(self, theta: ArrayLike) -> Floats:
        return self._derivative(0, theta)[..., 0][()]

    def gradient(self, theta: ArrayLike) -> Floats:
        return self._derivative(1, theta)

    def hessian(self, theta: ArrayLike) -> Floats:
        entries = self._derivative(2, theta)
        return entries.reshape(*entries.shape[:-1], self.size, self.size)

    @np.errstate(all="ignore")
    def batch_gradient(self, theta: Floats, rows: Indices) -> Floats:
        return self._over(rows, 1, checked_theta(theta, self.size))

    def undefined_at(self, theta: Floats) -> bool:
        return undefined(lambda: self._over(slice(None), 0, theta)) or undefined(
            lambda: self._over(slice(None), 1, theta)
        )

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.variables

    @property
    def straight(self) -> bool:
        return self._straight

    @property
    def reads(self) -> int:
        if isinstance(self._source, Callables):
            return 1_000 * self.size  # one θ at a time, in Python
        return max(self.m, 1) * (1 + self._source.code.programs[1].length // 8)

    @np.errstate(all="ignore")
    def curvature(self, thetas: Floats, batch: int = 0) -> float:
        if batch:
            rows = range(0, self.m, 1 + self.m // _ROWS_FOR_CURVATURE)
            each = np.array([self._over(slice(i, i + 1), 2, thetas) for i in rows])
            hessians = each.reshape(-1, self.size, self.size) * (1 if self.mean else batch)
        else:
            hessians = self.hessian(thetas)
        finite = hessians[np.isfinite(hessians).all(axis=(1, 2))]
        return float(np.abs(np.linalg.eigvalsh(finite)).max(initial=0))

    def curvature_bound(self) -> float | None:
        """Only of a bowl: where a quadratic curves downwards, no α is stable."""
        hessian = self.hessian(np.zeros(self.size)) if self.quadratic else np.array(np.nan)
        if not np.isfinite(hessian).all():
            return None
        bends = np.linalg.eigvalsh(hessian)
        return float(bends[-1]) if bends[0] >= -1e-14 * bends[-1] else None

    def with_constants(self, values: Mapping[str, float]) -> Self:
        """The same function with other values for some constants. Nothing is parsed again."""
        names = {key(name): name for name in self.constants}
        other = self._copy()
        for name, value in constant_values(values).items():
            if key(name) not in names:
                raise DataError("not_a_constant", name=name)
            other.constants = other.constants | {names[key(name)]: value}
        other._held = np.array(list(other.constants.values()))
        return other

    def __neg__(self) -> Self:
        other = self._copy()
        other.maximise = not self.maximise
        return other

    @property
    def formula(self) -> Formula | None:
        """What was read. None for Python code."""
        return self._source.formula if isinstance(self._source, Typed) else None

    @property
    def text(self) -> str:
        """With the same data and constants, this reads back to the same function and variables."""
        return self._source.text if isinstance(self._source, Typed) else ""

    def latex(self, order: int = 0, decimal_comma: bool = False) -> str:
        """The formula as typed (0), its gradient (1) or its Hessian (2). Empty for Python code."""
        return self._source.latex(order, decimal_comma) if isinstance(self._source, Typed) else ""

    @cached_property
    def prediction(self) -> Prediction | None:
        typed = self._source
        return prediction_of(typed, self._held) if isinstance(typed, Typed) and self.m else None

    def _copy(self) -> Self:
        other = copy.copy(self)
        vars(other).pop("prediction", None)
        return other

    def _derivative(self, order: int, theta: ArrayLike) -> Floats:
        point = checked_theta(theta, self.size)
        source: Any = self._source
        if self._on_floats and point.ndim == 1:
            try:
                program = source.code.programs[order]
                found = np.array(program.on_floats(*point.tolist(), *self.constants.values()))
                return -found if self.maximise else found
            except (ArithmeticError, ValueError):
                pass  # NumPy will say whether that is inf or nan
        with np.errstate(all="ignore"):
            return self._over(slice(None), order, point)

    def _over(self, rows: Indices | slice, order: int, theta: Floats) -> Floats:
        """The derivative of that order, of these examples' share."""
        if isinstance(self._source, Callables):
            total = self._source.at(order, theta)
        else:
            table = self._source.table[:, rows if self.m else slice(None)]
            total = summed(self._source.code.programs[order], theta, self._held, table)
            total = total / table.shape[1] if self.mean else total
        return -total if self.maximise else total
