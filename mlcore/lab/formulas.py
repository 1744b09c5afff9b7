"""Typed functions and typed losses, as a link or the formula box gives them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlcore.function import Function

Constants = tuple[tuple[str, float], ...]

USUAL_LOSS = "(y-(a*x+b))^2"
# Each is a link's keys and values, which choosing it applies.
PRESETS: dict[str, dict[str, str]] = {
    "two_minima": {"f": "a^4-5*a^2+a+10", "theta0": "2.2", "alpha.gd": "0.02", "steps": "20"},
    "flat_point": {"f": "a^4-2*a^3+4", "theta0": "-1", "alpha.gd": "0.05", "steps": "100"},
    "kink": {"f": "abs(a)+a^2/8", "theta0": "2.5", "alpha.gd": "0.4", "steps": "20"},
}
SURFACES = {
    "bowl": "(θ0^2+{condition:g}*θ1^2)/2",
    "rosenbrock": "(1-θ0)^2+100*(θ1-θ0^2)^2",
    "saddle": "θ0^2/2+(θ1^2-1)^2/4",
    "himmelblau": "(θ0^2+θ1-11)^2+(θ0+θ1^2-7)^2",
}


def function(
    text: str,
    data: Mapping[str, Any] | None,
    constants: Constants = (),
    mean: bool = False,
    maximise: bool = False,
    link: bool = False,
) -> "Function":
    """Constants that the formula no longer names are left out."""
    # Here, so that pages with no formula load neither Lark nor SymPy.
    from mlcore.formulas.reading import read
    from mlcore.function import Function

    names = read(text, list(data or ()), [name for name, _ in constants], link).names
    held = {name: value for name, value in constants if name in names}
    return Function(text, data=data, constants=held, mean=mean, maximise=maximise, link=link)


def outline(text: str, columns: Sequence[str], constants: Constants, link: bool) -> "Function":
    """On one made-up row: enough to check a formula, and to learn its names."""
    return function(text, {name: [1.0] for name in columns} or None, constants, link=link)
