"""How large a file, a table and a model may be. docs/data.md has the memory they lead to."""

from dataclasses import dataclass

from mlcore.base.errors import DataError

MEGABYTE = 2**20

MAX_BYTES = 50 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000

MAX_UNPACKED_BYTES = 150 * MEGABYTE
MAX_SHEET_CELLS = 2_000_000
MAX_WORKBOOK_MEMORY = 320 * MEGABYTE
MAX_WORKBOOK_SECONDS = 60

# These two always apply: a column of identifiers would otherwise make an m × m matrix.
MAX_LEVELS = 1_000
MAX_INDICATOR_CELLS = 25_000_000


@dataclass(frozen=True)
class ModelLimits:
    parameters: int
    cells: int  # rows × parameters

    def check(self, rows: int, parameters: int) -> None:
        if parameters > self.parameters:
            raise DataError("too_many_parameters", found=parameters, limit=self.parameters)
        if rows * parameters > self.cells:
            raise DataError("model_too_large", rows=rows, parameters=parameters, limit=self.cells)


APP_LIMITS = ModelLimits(parameters=200, cells=5_000_000)
MAX_MAGNITUDE = 1e50


def check_table_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise DataError("too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise DataError("too_many_columns", limit=MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise DataError("too_many_cells", limit=MAX_CELLS)


def check_magnitude(column: str, largest: float) -> None:
    """For the app, whose pictures hold squares of the values and of their ratios."""
    if largest and not 1 / MAX_MAGNITUDE <= largest <= MAX_MAGNITUDE:
        raise DataError("out_of_scale", column=column, value=float(largest))


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError("file_too_large", limit=MAX_BYTES // MEGABYTE)
