"""Short forms of long names that can still be told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix

_SHORTEST = 8


def abbreviated(names: Iterable[str], width: int = 40) -> dict[str, str]:
    """Each name cut to about `width`. Those that start alike keep the place where they differ."""
    short = _shortened(list(dict.fromkeys(names)), width)
    taken: set[str] = set()
    for rank, (name, text) in enumerate(short.items(), 1):
        while text in taken:
            text = short[name] = f"{text} ({rank})"
        taken.add(text)
    return short


def _shortened(names: list[str], width: int) -> dict[str, str]:
    alike = defaultdict(list)
    for name in names:
        alike[name[: width - _SHORTEST // 2]].append(name)
    short: dict[str, str] = {}
    for group in alike.values():
        if len(group) == 1 or max(map(len, group)) <= width:
            short |= {name: name if len(name) <= width else name[:width] + "…" for name in group}
            continue
        shared = commonprefix(group)  # noqa: RUF071, as these are not paths
        word = re.search(rf"(?<![^\W_])[^\W_]{{0,{_SHORTEST - 1}}}$", shared)
        cut = max(word.start() if word else len(shared) - 2, 1)
        head = shared[: min(width // 3, cut)].rstrip() if width > 2 * _SHORTEST else ""
        rests = _shortened([name[cut:] for name in group], max(width - len(head), 2 * _SHORTEST))
        short |= {name: f"{head}…{rests[name[cut:]].removeprefix('…')}" for name in group}
    return {name: short[name] for name in names}
