"""What Python tells the player: panels with their marks, cards, and inputs."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

from mlcore.base.arrays import Floats
from mlcore.plots.core.live import CLOCK, Coordinates, Live, live, packed
from mlcore.plots.core.palette import INK, MUTED, Style
from mlcore.text import Translator

Figure: TypeAlias = dict[str, Any]
# What a gesture or a button asks for, as the keys and values of a link. None restores a default.
Changes: TypeAlias = Mapping[str, str | None]
Form: TypeAlias = Literal["number", "whole", "exp", "factor"]

_WORDS = ("play", "pause", "back", "forward", "scrub", "speed", "in", "out", "whole", "save")
_COORDINATES = frozenset({"x", "y", "z", "x2", "y2", "upto", "when", "digits"})


@dataclass(frozen=True)
class Slot:
    """A live number. `exp` shows e to that power, with no underflow; `factor` adds brackets."""

    value: Live
    digits: Coordinates = 4
    form: Form = "number"


@dataclass(frozen=True)
class Mark:
    """Something drawn over a backdrop. Segments, arrows and bars run from (x, y) to (x2, y2)."""

    kind: Literal["path", "points", "segments", "arrow", "bars", "text"]
    x: Coordinates
    y: Coordinates
    x2: "Coordinates | None" = None
    y2: "Coordinates | None" = None
    _: KW_ONLY
    z: "Coordinates | None" = None
    upto: "Coordinates | None" = None  # a path is walked up to this row, and faint beyond it
    when: "Coordinates | None" = None  # hidden while this is 0 or NaN
    color: str = INK
    width: float = 2
    size: float = 0
    opacity: float = 1
    fill: float = 0  # the opacity of a path's inside
    dash: Sequence[float] = ()
    symbol: str | None = None
    length: float | None = None  # in pixels, for an arrow that shows a direction only
    label: str | None = None  # each {} takes the next slot
    slots: Sequence[Slot] = ()
    gaps: bool = False  # its NaNs are meant: they leave a point out, or break a line
    at_edge: bool = False  # points that left the plot are marked at its edge; a lone one always is
    centred: bool = False  # the label sits on the point, not beside it

    @classmethod
    def guide(cls, x: Coordinates, span: Sequence[float], color: str = MUTED, **more: Any) -> Self:
        """A thin upright line over the `span` of a panel."""
        return cls("segments", x, span[0], x, span[1], color=color, width=1, **more)

    @classmethod
    def curve(cls, style: Style, x: Coordinates, y: Coordinates, **more: Any) -> Self:
        return cls("path", x, y, color=style.color, dash=style.dash, **more)

    @classmethod
    def markers(cls, style: Style, x: Coordinates, y: Coordinates, **more: Any) -> Self:
        return cls("points", x, y, color=style.color, symbol=style.symbol, **more)


@dataclass(frozen=True)
class Handle:
    """A point the user moves. On release, each coordinate is sent under its key."""

    keys: Sequence[str | None]
    value: Sequence[float]
    low: Sequence[float | None] = ()
    high: Sequence[float | None] = ()
    live: bool = False  # also ask the server for new pictures during the drag


@dataclass(frozen=True)
class Grip:
    """A knob at (x, y). Moving it by (dx, dy) moves its handle by `gain` @ (dx, dy)."""

    handle: str
    x: Coordinates
    y: Coordinates
    label: str
    z: "Coordinates | None" = None
    gain: Sequence[Sequence[float]] = ((1, 0), (0, 1))
    anywhere: bool = False  # a press anywhere on the panel brings it there
    among: tuple[Live, Live] | None = None  # or takes the nearest of these, as (x, y, index)
    caption: str | None = None
    testid: str = "start"

    @classmethod
    def cursor(cls, handle: str, x: Live, y: Coordinates, label: str, **more: Any) -> Self:
        """A knob that only moves sideways, for a handle with one coordinate."""
        return cls(handle, x, y, label, gain=((1, 0), (0, 0)), anywhere=True, **more)


@dataclass(frozen=True)
class Target:
    """The points that a pointer input can be on. With no x, only height counts."""

    pointer: str
    y: Coordinates
    x: "Coordinates | None" = None


@dataclass(frozen=True)
class Panel:
    area: str
    title: str
    figure: Figure
    marks: Sequence[Mark] = ()
    grips: Sequence[Grip] = ()
    target: Target | None = None
    zoomable: bool = False
    window: str | None = None  # the key under which a zoom is sent, to be sampled again


@dataclass(frozen=True)
class Card:
    """Markup from `markup`: on the stage if it has an area, else below the controls."""

    html: str
    slots: Sequence[Slot] = ()
    area: str | None = None
    late: Callable[[], str] | None = None  # slow markup, which replaces `html` after the picture
    follows_slider: bool = False  # if not, it stands back while another value is previewed


@dataclass(frozen=True)
class Clock:
    ticks: int
    caption: str  # {} takes the reading
    reading: Slot
    opens_at: int | None = None  # by default the end, so that whole paths show

    @classmethod
    def of_updates(cls, t: Translator, ticks: int, opens_at: int | None = None) -> Self:
        return cls(ticks, t("clock.updates", count="{}"), Slot(CLOCK, form="whole"), opens_at)


@dataclass(frozen=True)
class SliderLimit:
    at: float  # a fractional index into the values
    label: str
    sharp: bool


@dataclass(frozen=True)
class Slider:
    key: str
    label: str
    values: Sequence[float]
    index: int
    color: str = INK
    preview: str | None = None  # a late array; until it arrives, moving asks the server
    limit: SliderLimit | None = None


@dataclass(frozen=True, eq=False)
class Picture:
    t: Translator
    panels: Sequence[Panel]
    areas: Sequence[str]  # with `columns` and `rows`, a CSS grid
    columns: str = "1fr"
    rows: str = "1fr"
    cards: Sequence[Card] = ()
    footer_lines: float = 0  # the room to keep on the screen for cards below the controls
    clock: Clock | None = None
    slider: Slider | None = None
    handles: Mapping[str, Handle] = field(default_factory=dict)
    private: bool = False  # it shows uploaded data, and its exports must say so
    late: Callable[[], "Late"] | None = None  # computed only once the picture is on its way

    @property
    def file_name(self) -> str:
        return self.t("share.private_name") if self.private else "descent-lab"

    @property
    def caveat(self) -> str:
        return self.t("share.private_export") if self.private else ""

    def to_json(self, scale: float = 1) -> str:
        """The picture as the player reads it. `scale` enlarges type and lines."""
        return f'{{"scale":{scale},"id":"{self._id}",{self._json[1:]}'

    def settled(self) -> "Picture":
        """With every card's late markup in place."""
        cards = [replace(c, html=c.late(), late=None) if c.late else c for c in self.cards]
        return replace(self, cards=cards)

    def late_cards_json(self) -> str:
        """The late markup, card by card, and the picture that it belongs to."""
        markup = [card.late and card.late() for card in self.cards]
        return _dumps({"picture": self._id, "markup": markup})

    @cached_property
    def _id(self) -> str:
        return hashlib.sha256(self._json.encode()).hexdigest()[:16]

    @cached_property
    def _json(self) -> str:
        nodes: list[dict[str, Any]] = []
        known: dict[Live | tuple[Any, ...], int] = {}

        def reference(value: Live) -> int:
            if value not in known:
                args = [reference(arg) for arg in value.args]
                array = value.array and (value.array["bdata"], *value.array["shape"])
                content = (value.op, value.name, value.smooth, array, *args)
                if content not in known:
                    known[content] = len(nodes)
                    nodes.append({**_given(value), "args": args})
                known[value] = known[content]
            return known[value]

        def encode(part: Any) -> Any:
            if isinstance(part, Live):
                return reference(part)
            if isinstance(part, Card):
                return {**_given(part), "late": bool(part.late)}
            return {k: live(v) if k in _COORDINATES else v for k, v in _given(part).items()}

        fields = {k: v for k, v in _given(self).items() if k not in ("t", "late")}
        words = {word: self.t(f"player.{word}") for word in _WORDS}
        words |= {"file": self.file_name, "caveat": self.caveat}
        body = _dumps({**fields, "lang": self.t.lang, "words": words}, default=encode)
        return f'{{"nodes":{_dumps(nodes)},{body[1:]}'


@dataclass(frozen=True, eq=False)
class Late:
    """The arrays behind `live.late`."""

    arrays: Mapping[str, Floats]

    @cached_property
    def json(self) -> str:
        return _dumps({name: packed(array, rough=True) for name, array in self.arrays.items()})


def _given(part: object) -> dict[str, Any]:
    return {name: value for name, value in vars(part).items() if value is not None}


def _dumps(content: object, default: Callable[[Any], Any] | None = None) -> str:
    return json.dumps(content, default=default, separators=(",", ":"), allow_nan=False)
