"""The user's say in how a file is read."""

from collections.abc import Collection
from typing import Literal, TypedDict

from mlcore.base.errors import DataError
from mlcore.data.numerals import DECIMAL_MARKS


class Options(TypedDict, total=False):
    """Lines are counted from 0, empty ones included."""

    sheet: str | int | None
    separator: str | None
    decimal: str | None  # with `day_first`, settles the columns that could be read in two ways
    day_first: bool | None
    header: int | Literal["auto"] | None  # the line of column names, or None if there is none
    first_row: int | None
    last_row: int | None
    keep: Collection[int]  # lines that are data, whatever they look like


def check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    separator = options.get("separator")
    if separator is not None and not (
        len(separator) == 1 and separator.isascii() and separator not in '"\r\n\0'
    ):
        raise DataError("bad_separator", value=separator)
    if options.get("decimal") not in (None, *DECIMAL_MARKS):
        raise DataError("bad_decimal", value=options["decimal"])
    for name in ("header", "first_row", "last_row"):
        line = options.get(name)
        whole = type(line) is int and line >= 0
        if not (whole or line is None or (name, line) == ("header", "auto")):
            raise DataError("not_whole", name=name, least=0, value=line)
