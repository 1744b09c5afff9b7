"""A step size typed as a formula in k."""

import math
from dataclasses import dataclass, field

import numpy as np

from mlcore.base.errors import DataError
from mlcore.formulas.code import Program
from mlcore.formulas.lowering import lowered
from mlcore.formulas.reading import read
from mlcore.formulas.writing import Latex
from mlcore.optimisers.step_sizes import Step

_MOST_CHECKED = 100_000


@dataclass(frozen=True, repr=False)
class Schedule:
    """A step-size rule. Two spellings of one formula are equal."""

    text: str
    spaces_were_pluses: bool = field(compare=False)
    _program: Program = field(compare=False)

    def __repr__(self) -> str:
        return repr(self.text)

    def __call__(self, step: Step) -> float:
        """A trial may run past the steps that were checked: it then stands still."""
        with np.errstate(all="ignore"):
            size = float(self._program.on_arrays(np.float64(step.k))[0])
        return size if 0 <= size < math.inf else 0.0

    @np.errstate(all="ignore")
    def first(self, steps: int) -> float:
        """α₀, once every α of these steps is known to be finite, and not negative."""
        sizes = self._program.on_arrays(np.arange(float(min(max(steps, 1), _MOST_CHECKED))))[0]
        if len(wrong := np.flatnonzero(~(np.isfinite(sizes) & (sizes >= 0)))):
            raise DataError("schedule_not_positive", k=int(wrong[0]), value=float(sizes[wrong[0]]))
        return float(sizes[0])

    def latex(self, decimal_comma: bool = False) -> str:
        return Latex({}, decimal_comma)(read(self.text).tree)


def schedule(text: str, link: bool = False) -> Schedule:
    formula = read(text, link=link)
    if formula.names != ("k",) or "k" not in formula.tree.names:
        raise formula.error("formula_not_in_k", next((n for n in formula.names if n != "k"), ""))
    program = Program([lowered(formula.tree)], ["k"])
    return Schedule(formula.text, formula.spaces_were_pluses, program)
