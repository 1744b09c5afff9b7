"""The HTML and MathML of the player's cards. Text is escaped here, once, on its way in."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from latex2mathml.converter import convert

from mlcore.plots.core.live import Coordinates, live
from mlcore.plots.core.palette import Style
from mlcore.plots.core.picture import Card, Changes, Form, Slot

_SLOT = re.compile(r"<mtext>@(\d+)@</mtext>")
_MATRIX = re.compile(r"<mo[^>]*>(?:&#x0005B;|\[)</mo><mtable(.*?)</mtable><mo[^>]*>[^<]*</mo>")
_CASES = re.compile(r"<mo[^>]*>&#x0007B;</mo><mtable")
_BAR = re.compile(r"<mo[^>]*>&#x0007C;</mo>")


class Html(str):
    """Markup that is already safe. Any other string is text."""


def escaped(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else html.escape(part) for part in parts))


def tag(name: str, *content: str, **attributes: str) -> Html:
    """An element. In attribute names, `_` stands for `-`; write `class_` for `class`."""
    pairs = "".join(
        f' {key.strip("_").replace("_", "-")}="{html.escape(value)}"'
        for key, value in attributes.items()
    )
    return Html(f"<{name}{pairs}>{escaped(*content)}</{name}>")


@lru_cache(maxsize=1024)
def math(latex: str) -> Html:
    """Our own LaTeX as MathML. Never pass it a user's text."""
    markup = _SLOT.sub(r'<mn data-slot="\1"></mn>', convert(latex))
    markup = re.sub(r"<m[io]>(log|max)</m[io]>", r'<mi class="dl-function">\1</mi>', markup)
    # Brackets drawn in CSS stretch even where the reader has no mathematics font.
    markup = _BAR.sub(
        '<mi mathvariant="normal">|</mi>', _CASES.sub('<mtable class="dl-cases"', markup)
    )
    return Html(_MATRIX.sub(r'<mtable class="dl-matrix"\1</mtable>', markup))


def line(*latex: str) -> Html:
    """A formula that may wrap between its pieces."""
    return tag("div", *map(math, latex), class_="dl-line")


def matrix(rows: Iterable[Iterable[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], **attributes: str) -> Html:
    head = tag("tr", *(tag("th" if cell else "td", cell) for cell in header))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", head if header else "", *body, **attributes)


def glyph(style: Style) -> Html:
    color = f"--color: {style.color}"
    return tag("span", style.glyph, class_="dl-glyph", style=color, aria_hidden="true")


def legend(style: Style, label: str) -> Html:
    return tag("b", glyph(style), label)


def note(*content: str) -> Html:
    return tag("p", *content, class_="dl-muted")


def button(label: str, changes: Changes, kind: str = "dl-cure", **attributes: str) -> Html:
    asked = json.dumps(changes)
    return tag("button", label, type="button", class_=kind, data_changes=asked, **attributes)


class Slots:
    """Collects the live numbers of one card while its markup is written."""

    def __init__(self) -> None:
        self._slots: list[Slot] = []

    def text(self, value: Coordinates, digits: Coordinates = 4, form: Form = "number") -> Html:
        return tag("span", data_slot=self._add(value, digits, form))

    def latex(self, value: Coordinates, digits: Coordinates = 4, form: Form = "number") -> str:
        return rf"\text{{@{self._add(value, digits, form)}@}}"

    def when(self, condition: Coordinates, *content: str) -> Html:
        """Markup that is hidden while `condition` is 0 or NaN."""
        return tag("span", *content, data_when=self._add(condition, 0, "number"))

    def card(self, *content: str, area: str | None = None) -> Card:
        return Card(escaped(*content), self._slots, area)

    def _add(self, value: Coordinates, digits: Coordinates, form: Form) -> str:
        self._slots.append(Slot(live(value), digits, form))
        return str(len(self._slots) - 1)


def filled(sentence: str, **parts: str) -> Html:
    """A catalogue sentence whose remaining {placeholders} take markup, such as slots."""
    pieces = re.split(r"\{(\w+)\}", sentence)
    return escaped(*(parts[piece] if i % 2 else piece for i, piece in enumerate(pieces)))
