"""Colours, as CSS `light-dark(a, b)` so that the player follows the theme with no rerun."""

from dataclasses import dataclass

from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS


def _both(light: str, dark: str) -> str:
    return f"light-dark(#{light}, #{dark})"


INK = _both("1d2733", "e8ecf1")
MUTED = _both("5b6675", "a3adbb")
RULE = _both("c5ced9", "465262")
GRID = _both("eef1f5", "222a35")
PAPER = _both("ffffff", "14181f")
DOTS = _both("7d8b9c", "8593a5")
VALLEY = _both("b9cde2", "3a5675")
HILL = _both("f8fafd", "171d26")
CONTOUR = _both("9db3cb", "4a6485")

# Okabe and Ito's colours first, then Paul Tol's, darkened or lightened to read as text.
BLUE = _both("0067a5", "56b4e9")
ORANGE = _both("c75300", "ff9a52")
GREEN = _both("00805c", "2ed3a0")
GOLD = _both("946c00", "f0c94a")
PURPLE = _both("a23f91", "e59ad8")
RED = _both("b3261e", "ff8a80")


@dataclass(frozen=True)
class Style:
    """A colour, backed by a marker shape and a dash for readers who cannot tell it apart."""

    color: str
    symbol: str
    glyph: str
    dash: tuple[float, ...]


_COLORS = (
    *(BLUE, ORANGE, GOLD, GREEN, PURPLE, _both("555555", "c4c4c4"), _both("882255", "f27ca5")),
    *(_both("332288", "a79bf5"), _both("647200", "c5d44a"), _both("087c88", "5fdce6"), RED),
)
_SHAPES = (("circle", "●"), ("triangle", "▲"), ("wedge", "▼"), ("square", "■"), ("diamond", "◆"))
_DASHES = ((), (3, 3), (9, 3, 2, 3), (9, 5), (14, 4), (2, 5))


def nth_style(rank: int, colors: tuple[str, ...] = _COLORS) -> Style:
    color, shape = colors[rank % len(colors)], _SHAPES[rank % len(_SHAPES)]
    return Style(color, *shape, _DASHES[rank % len(_DASHES)])


def method_style(name: str) -> Style:
    """Newton's tangents look like Newton, and a student's own iterates like no method."""
    if name == "given":
        return Style(PURPLE, "diamond", "◆", (2, 5))
    return nth_style(list(OPTIMISERS).index("newton" if name == "tangents" else name))


def loss_style(name: str) -> Style:
    colors = (BLUE, ORANGE, GREEN, GOLD, PURPLE, INK, RED, *_COLORS[6:])
    return nth_style(list(LOSSES).index(name), colors)
