"""What a reader would see of a picture at rest, worked out with no browser."""

import base64
import html
import re

import numpy as np

from mlcore.text import Translator

_COORDINATES = ("x", "y", "z", "x2", "y2")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", "(),")


def unpacked(array):
    data = np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])
    return data.astype(float).reshape(array["shape"])


def plain(text):
    """A number written in English, as `float` and `Decimal` read it."""
    return text.translate(_PLAIN).replace("×10", "e")


class Shown:
    """`picture` is its JSON, parsed. `inputs` place the clock, and pointers such as `example`."""

    def __init__(self, picture, **inputs):
        self.picture, self._known = picture, {}
        handles = {name: handle["value"] for name, handle in picture["handles"].items()}
        clock, slider = picture.get("clock", {"ticks": 0}), picture.get("slider", {"index": 0})
        opening = clock.get("opens_at", clock["ticks"])
        self._inputs = {"clock": opening, "slider": slider["index"], **handles, **inputs}

    def __getitem__(self, ref):
        if ref not in self._known:
            with np.errstate(all="ignore"):
                self._known[ref] = np.asarray(self._worked_out(self.picture["nodes"][ref]), float)
        return self._known[ref]

    def _worked_out(self, node):
        match node["op"]:
            case "array":
                return unpacked(node["array"])
            case "input":
                return self._inputs.get(node["name"], np.nan)
            case "moving":
                return self[node["args"][1]]
        a, *rest = (self[ref] for ref in node["args"])
        match node["op"], rest:
            case "add", [b]:
                return a + b
            case "scale", [b]:
                return a * b
            case "product", [b]:
                return a @ b
            case "accumulate", []:
                return np.cumsum(a)
            case "column", [j]:
                return a[..., int(j)]
            case "pick", [index]:
                return a[0] * np.nan if np.isnan(index) else a[min(int(index), len(a) - 1)]
            case "curve", [knots, samples, rows]:
                low = np.clip(np.searchsorted(knots, a, side="right") - 1, 0, len(knots) - 2)
                share = (a - knots[low]) / (knots[low + 1] - knots[low])
                below, above = (np.atleast_2d(samples)[rows.astype(int), low + k] for k in (0, 1))
                return np.where(share == 0, below, below + (above - below) * share)
        raise AssertionError(f"{node['op']} is only for previews")

    def text(self, slot):
        t, value = Translator(self.picture["lang"]), float(self[slot["value"]].flat[0])
        digits = self[slot["digits"]]
        if np.isnan(value + digits):
            return "—"
        if slot["form"] == "whole":
            return t.show(int(value))
        return (t.exp if slot["form"] == "exp" else t.number)(value, int(digits))

    def _hidden(self, ref):
        return not abs(self[ref]) > 0

    def markup(self, card):
        """With its slots filled, and without what is hidden."""
        slots = card["slots"]

        def fill(found):
            return f"<live>{self.text(slots[int(found[2])])}</live>"

        filled = re.sub(r'<(\w+) data-slot="(\d+)"></\1>', fill, card["html"])
        return re.sub(
            r'<span data-when="(\d+)">(.*?)</span>',
            lambda found: "" if self._hidden(slots[int(found[1])]["value"]) else found[2],
            filled,
        )

    def words(self, card):
        return html.unescape(re.sub(r"<[^>]*>", "", self.markup(card)))

    def card(self, area=None):
        return next(card for card in self.picture["cards"] if card.get("area") == area)

    def panel(self, area):
        return next(panel for panel in self.picture["panels"] if panel["area"] == area)

    def label(self, mark):
        label = mark.get("label", "")
        for slot in mark["slots"]:
            label = label.replace("{}", self.text(slot), 1)
        return label

    def marks(self, panel):
        """Those in sight: neither hidden, nor waiting for a pointer that is on nothing."""
        return [
            mark
            for mark in panel["marks"]
            if not ("when" in mark and self._hidden(mark["when"]))
            and not any(self._awaits(mark[axis]) for axis in _COORDINATES if axis in mark)
        ]

    def _awaits(self, ref):
        node = self.picture["nodes"][ref]
        if node["op"] == "input":
            return node["name"] not in self._inputs
        return any(map(self._awaits, node["args"]))


def numbers_in(markup):
    """The live numbers of `Shown.markup`, in plain form."""
    return [plain(text) for text in re.findall(r"<live>(.*?)</live>", markup)]


def assert_no_nan(picture):
    """No word, live number or coordinate is missing, whichever step and example are on show."""
    ticks = picture.get("clock", {"ticks": 0})["ticks"]
    for tick in {0, min(1, ticks), ticks // 2, ticks}:
        _assert_whole(Shown(picture, clock=tick))
    if any("target" in panel for panel in picture["panels"]):
        for example in (0, 2):
            _assert_whole(Shown(picture, example=example))


def _assert_whole(shown):
    words = [re.sub(r"<[^>]*>", " ", shown.markup(card)) for card in shown.picture["cards"]]
    if clock := shown.picture.get("clock"):
        words.append(shown.text(clock["reading"]))
    for panel in shown.picture["panels"]:
        words += [panel["title"], *map(shown.label, shown.marks(panel))]
        for part in (*shown.marks(panel), *panel["grips"]):
            for axis in set(_COORDINATES) & part.keys():
                missing = np.isnan(shown[part[axis]])
                assert part.get("gaps") or not missing.any(), (panel["area"], axis, part)
        for trace in panel["figure"]["data"]:
            assert not np.isnan(unpacked({**trace["z"], "shape": -1})).any(), panel["area"]
    found = re.search(r".{0,60}(\bnan\b|\binf\b|—|\{\w+\}).{0,20}", " ".join(words), re.I)
    assert not found, found[0]
