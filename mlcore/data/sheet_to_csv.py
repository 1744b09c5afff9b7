"""A program that reads a workbook on standard input and writes one of its sheets as CSV.

It runs apart, under a memory cap, because calamine stores a sheet as a full rectangle and ends the
whole process when that does not fit. It imports nothing from mlcore, so that it starts quickly.
"""

import csv
import datetime
import io
import json
import re
import sys
from contextlib import suppress
from itertools import islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_FIGURE = re.compile(r"-?\d[-\d.,:/ ]*")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the data to disk
        with suppress(ValueError):  # a lower cap is already set, or macOS refuses any
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def as_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # One more zero keeps the number 1.234 from being read as 1234.
        return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.timedelta):
        return as_text(value / datetime.timedelta(days=1))
    return str(value).replace("\r", "")


def first_table(workbook: CalamineWorkbook, names: list[str]) -> str:
    """The first visible sheet with a dozen figures, or else the one most like a table."""
    hidden = {s.name for s in workbook.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
    ranks = {}
    for name in [name for name in names if name not in hidden] or names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        top = (cell for row in islice(sheet.iter_rows(), 100) for cell in row) if sheet.end else ()
        figures = sum(_FIGURE.fullmatch(str(cell)) is not None for cell in top)
        if figures >= 12 and sheet.width > 1:
            return name
        ranks[name] = min(sheet.height, sheet.width) > 1, figures, sheet.height * sheet.width
    return max(ranks, key=ranks.__getitem__)


def convert(wanted: str | int | None, memory: int, most_cells: int, most_bytes: int) -> None:
    """Writes a line of JSON that describes the workbook, then the sheet if there is one."""
    cap_memory(memory)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        wanted = first_table(workbook, names)
    elif isinstance(wanted, int) and 0 <= wanted < len(names):
        wanted = names[wanted]
    sheet = workbook.get_sheet_by_name(wanted, load_merged_cells=False) if wanted in names else None
    width = sheet.width if sheet else 0
    output = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", errors="replace", newline="")
    print(json.dumps({"sheets": names, "sheet": wanted, "width": width}), file=output)
    if sheet and sheet.end:
        if (sheet.end[0] + 1) * width > most_cells:
            raise MemoryError
        writer = csv.writer(output, lineterminator="\n")
        for row in sheet.iter_rows():
            most_bytes -= writer.writerow(map(as_text, row))
            if most_bytes < 0:
                break  # the caller sees that there is too much
    output.flush()


if __name__ == "__main__":
    convert(*json.loads(sys.argv[1]))
