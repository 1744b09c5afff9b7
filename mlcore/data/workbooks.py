"""xlsx, xls and ods files."""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from mlcore.base.errors import DataError
from mlcore.data import limits
from mlcore.data.grid import Grid, split

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CONVERTER = Path(__file__).with_name("sheet_to_csv.py")
_NO_SHEET = -1
# As Python, Rust and calamine each say it.
_OUT_OF_MEMORY = (b"MemoryError", b"memory allocation", b"Cell limit exceeded")


def is_workbook(data: bytes | str) -> TypeGuard[bytes]:
    return isinstance(data, bytes) and data.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(data: bytes) -> tuple[str, ...]:
    return tuple(_convert(data, _NO_SHEET)[0]["sheets"])


def read_sheet(data: bytes, wanted: str | int | None) -> Grid:
    found, text = _convert(data, wanted)
    sheet, sheets = found["sheet"], found["sheets"]
    if sheet not in sheets:
        raise DataError("unknown_sheet", sheet=str(wanted), sheets=sheets)
    limits.check_bytes(len(text))
    if not text:
        raise DataError("empty_sheet", sheet=sheet)
    grid = split(text, ",", found["width"])
    return replace(grid, separator="", sheets=tuple(sheets), sheet=sheet)


def unpacked_size(data: bytes) -> int | None:
    """None if it is not a sound zip archive."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None


def _convert(data: bytes, sheet: str | int | None) -> tuple[dict[str, Any], bytes]:
    """A description of the workbook, and the sheet as CSV."""
    size = unpacked_size(data) if data.startswith(_ZIP) else 0
    if size is None:
        raise DataError("broken_workbook")
    if size > limits.MAX_UNPACKED_BYTES:
        raise DataError("workbook_too_large", limit=limits.MAX_UNPACKED_BYTES // limits.MEGABYTE)
    request = [sheet, limits.MAX_WORKBOOK_MEMORY, limits.MAX_SHEET_CELLS, limits.MAX_BYTES]
    command = [sys.executable, "-P", str(_CONVERTER), json.dumps(request)]
    seconds = limits.MAX_WORKBOOK_SECONDS
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise DataError("workbook_too_slow", limit=seconds) from None
    if not done.returncode:
        description, _, text = done.stdout.partition(b"\n")
        return json.loads(description), text
    if any(sign in done.stderr for sign in _OUT_OF_MEMORY):
        raise DataError("sheet_too_large", limit=limits.MAX_SHEET_CELLS)
    raise DataError("broken_workbook")
