"""How many bytes each kind of work needs while it runs, known before it starts.

The coefficients are measured bounds. `python -m benchmarks memory` checks what they add up to.
"""

from mlcore.data.limits import APP_LIMITS, MAX_COLUMNS, MEGABYTE
from mlcore.data.workbooks import is_workbook, unpacked_size
from mlcore.fitting import working_bytes
from mlcore.losses import LOSSES

TO_MAKE_A_DOWNLOAD = 40 * MEGABYTE  # the offline page, as text and then as bytes

_CONVERTER = 40 * MEGABYTE  # the process that opens a workbook
_MOST_TO_READ = 225 * MEGABYTE  # the limits on a table's size come first


def to_draw(steps: int) -> int:
    """Any page, with every method, on built-in data or a sample."""
    return 3 * MEGABYTE + 7_000 * steps


def to_read(content: bytes | str) -> int:
    """The table included, but not the content."""
    if is_workbook(content):
        if (size := unpacked_size(content)) is None:
            size = 4 * len(content)  # an xls file, whose cells are that much denser than XML
        return min(_CONVERTER + 3 * size, _MOST_TO_READ)
    text = content.encode() if isinstance(content, str) else content
    lines = max(text.count(b"\n"), text.count(b"\r")) + 1
    # The separator is not known yet, so it is taken to be the commonest.
    cells = lines + max(text.count(mark) for mark in (b",", b";", b"\t", b" ", b"|"))
    columns = min(cells // lines, MAX_COLUMNS)
    return min(MEGABYTE + 2 * len(text) + 11 * cells + 40 * lines + 70_000 * columns, _MOST_TO_READ)


def to_prepare(rows: int, parameters: int) -> int:
    """A design, and the columns that it is made from."""
    return 8 * rows * (_allowed(rows, parameters) + 4)


def to_fit(rows: int, parameters: int, loss: str) -> int:
    """The design included."""
    size = _allowed(rows, parameters)
    return 8 * rows * (size + 1) + working_bytes(rows, size, LOSSES[loss])


def _allowed(rows: int, parameters: int) -> int:
    """A model past the limits is refused before its design is made."""
    return min(parameters, APP_LIMITS.parameters, APP_LIMITS.cells // rows)
