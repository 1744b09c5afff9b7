"""From what is typed in a box to a link's changes, and back. A mistake raises `DataError`."""

import re
from collections.abc import Sequence

import numpy as np

from mlcore.base.errors import DataError
from mlcore.data.reader import read_content
from mlcore.lab import formulas
from mlcore.lab.experiment import FUNCTION, KINDS, MOST_POINTS, theta_key
from mlcore.lab.kinds import written
from mlcore.lab.lab import Lab
from mlcore.plots.core.picture import Changes
from mlcore.run import rule_named


def formula_text(lab: Lab) -> str:
    e = lab.experiment
    return e.f or formulas.SURFACES.get(e.data, "").format(condition=e.condition)


def formula(lab: Lab, text: str) -> Changes:
    """The start and the kept runs outlive an edit, and so a slip, unless no variable is left."""
    e = lab.experiment
    new = formulas.outline(text, e.columns, e.constants, link=False)
    changes: dict[str, str | None] = {"f": new.text, **({} if e.columns else {"data": FUNCTION})}
    old = formulas.outline(formula_text(lab), e.columns, e.constants, link=False)
    if set(new.variables).isdisjoint(old.variables):
        return _afresh(lab) | changes
    if new.variables != old.variables:
        changes["window"] = None
    return changes | {theta_key(j): written(value) for j, value in enumerate(lab.theta.tolist())}


def holding(lab: Lab, names: Sequence[str]) -> Changes:
    """A name that becomes a constant keeps its value, and the others keep their start."""
    e = lab.experiment
    values = dict(zip(lab.problem.cost.symbols, lab.theta.tolist(), strict=True)) | dict(
        e.constants
    )
    held = tuple((name, values[name]) for name in names)
    free = formulas.outline(formula_text(lab), e.columns, held, link=False).variables
    changes = _afresh(lab) | {f"const.{name}": None for name, _ in e.constants}
    changes |= {f"const.{name}": written(value) for name, value in held}
    return changes | {theta_key(j): written(values[name]) for j, name in enumerate(free)}


def _afresh(lab: Lab) -> dict[str, str | None]:
    named = (key for key, _ in lab.experiment.named if not key.startswith("const."))
    return dict.fromkeys([*named, theta_key(0), theta_key(1), "window"])


def rule_text(lab: Lab) -> str:
    return written(lab.experiment["rule"] or "")


def schedule(lab: Lab) -> str:
    """One to begin editing from."""
    return f"{next((run.alpha for run in lab.runs if run.alpha), 0.1):g}/sqrt(k+1)"


def rule(lab: Lab, text: str) -> Changes:
    return {"rule": written(rule_named(text)) if text.strip() else None}


def points_text(lab: Lab) -> str:
    e = lab.experiment
    rows = zip(*(e[name] for name in e.columns), strict=True)
    lines = ["  ".join(e.columns), *("  ".join(_number(lab, n) for n in row) for row in rows)]
    return "\n".join(lines)


def points(lab: Lab, text: str) -> Changes:
    """Two columns are x and y. Three are x, x2 and y. A header can give another order."""
    reading = read_content(text)
    table = reading.table
    numeric = all(dtype.kind in "iuf" for dtype in table.dtypes)
    whole = table.shape[1] in (2, 3) and not reading.left_out_count
    if not (numeric and whole and (np.abs(table.to_numpy(float)) <= 1e15).all()):
        raise DataError("points_not_numbers")
    if len(table) > MOST_POINTS:
        raise DataError("too_many_points", found=len(table), most=MOST_POINTS)
    names = ("x", "y") if table.shape[1] == 2 else ("x", "x2", "y")
    if reading.header is not None:
        table = table.rename(columns=str.lower)
        if set(table.columns) != set(names):  # a loss would take the other names for parameters
            raise DataError("points_misnamed", names=list(names))
        table = table[list(names)]
    columns = (written(tuple(column)) for column in table.to_numpy(float).T.tolist())
    return {"x2": None, **dict(zip(names, columns, strict=True))}


def window_text(lab: Lab) -> str:
    return "  ".join(_number(lab, end) for end in lab.experiment.window or ())


def window(lab: Lab, text: str) -> Changes:
    ends = " ".join(re.split(r"[;\s]+|, ", text.strip()))
    try:
        return {"window": written(KINDS["window"].read(ends)) if ends else None}
    except ValueError:
        raise DataError("not_a_window") from None


def _number(lab: Lab, value: float) -> str:
    return written(value).replace(".", "," if lab.t.lang == "fr" else ".")
