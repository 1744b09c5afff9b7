"""read_table on 50 MB, against pandas.read_csv told the right options."""

import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.harness import Row, duration, side_by_side
from mlcore import read_table
from mlcore.data.limits import MAX_BYTES

SLOWEST_RATIO = 2.0
FRENCH = {"sep": ";", "decimal": ",", "encoding": "windows-1252"}


def clean_file(rows: int = 900_000) -> bytes:
    """Measurements, counts and labels, cut to the size limit."""
    random = np.random.RandomState(0)
    columns: dict[str, Any] = {f"x{j}": random.normal(50, 20, rows).round(4) for j in range(6)}
    columns["visites"] = random.poisson(30, rows)
    columns["saison"] = random.choice(["été", "hiver", "automne", "printemps"], rows)
    file = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), file, pyarrow.csv.WriteOptions(quoting_style="none"))
    return whole_lines(file.getvalue())


def french_file(clean: bytes) -> bytes:
    """The same table as a French Excel saves it."""
    text = clean.decode().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    return whole_lines(text.encode("windows-1252"))


def whole_lines(data: bytes) -> bytes:
    return data[: data.rfind(b"\n", 0, MAX_BYTES) + 1]


def _read(reader: Any, data: bytes, **options: str) -> pd.DataFrame:
    return pd.DataFrame(reader(io.BytesIO(data), **options))


def _against_pandas(what: str, data: bytes, **options: str) -> Row:
    jobs = {
        "ours": partial(_read, read_table, data),
        "pandas": partial(_read, pd.read_csv, data, **options),
    }
    pd.testing.assert_frame_equal(jobs["ours"](), jobs["pandas"]())
    seconds = side_by_side(jobs)
    ratio = seconds["ours"] / seconds["pandas"]
    return Row(
        f"`read_table`, 50 MB, {what}",
        duration(seconds["ours"]),
        f"`pandas.read_csv`: {duration(seconds['pandas'])}",
        f"{ratio:.2f}× the time",
        f"at most {SLOWEST_RATIO:g}×",
        ratio <= SLOWEST_RATIO,
    )


def measure() -> list[Row]:
    clean = clean_file()
    return [
        _against_pandas("clean CSV", clean),
        _against_pandas("French CSV", french_file(clean), **FRENCH),
    ]
