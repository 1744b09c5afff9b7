"""xlsx, xls and ods files."""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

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
    return tuple(json.loads(_convert(data, _NO_SHEET))["sheets"])


def read_sheet(data: bytes, sheet: str | int | None) -> tuple[Grid, tuple[str, ...], str]:
    """The cells of one sheet, the names of all the sheets, and the name of this one."""
    description, _, text = _convert(data, sheet).partition(b"\n")
    found = json.loads(description)
    if found["sheet"] not in found["sheets"]:
        raise DataError("unknown_sheet", sheet=str(sheet), sheets=found["sheets"])
    limits.check_bytes(len(text))
    if not text:
        raise DataError("empty_sheet", sheet=found["sheet"])
    return (
        replace(split(text, ",", found["width"]), separator=""),
        tuple(found["sheets"]),
        found["sheet"],
    )


def _check_unpacked_size(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise DataError("broken_workbook") from None
    if size > limits.MAX_UNPACKED_BYTES:
        raise DataError("workbook_too_large", limit=limits.MAX_UNPACKED_BYTES // limits.MEGABYTE)


def _convert(data: bytes, sheet: str | int | None) -> bytes:
    if data.startswith(_ZIP):
        _check_unpacked_size(data)
    request = {
        "sheet": sheet,
        "memory": limits.MAX_WORKBOOK_MEMORY,
        "cells": limits.MAX_SHEET_CELLS,
        "bytes": limits.MAX_BYTES,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", _CONVERTER, json.dumps(request)],
            input=data,
            capture_output=True,
            timeout=limits.MAX_WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise DataError("workbook_too_slow", limit=limits.MAX_WORKBOOK_SECONDS) from None
    if not done.returncode:
        return done.stdout
    if any(sign in done.stderr for sign in _OUT_OF_MEMORY):
        raise DataError("sheet_too_large", limit=limits.MAX_SHEET_CELLS)
    raise DataError("broken_workbook")
