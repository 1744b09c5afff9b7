"""Whatever comes in, a table or a DataError comes out."""

import io
import os
from contextlib import suppress

import numpy as np
import pandas as pd
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore import DataError
from mlcore.data.design import prepare, suggest_loss
from mlcore.data.reader import read_content
from mlcore.losses import Labels

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "200"))

PIECES = [
    *'0123456789.,;|\t "\n\r-+e#%€$()/:\u00a0\x00é−',
    *["NA", "x", "Total", "inf", "1,234", "1e999", "2020", "2021", "03/04/2026", "2026-01-31"],
    *["mai", "kg", "Source:", "sep=;\n", "\n\n", "T10:30", "\ufeff"],
    *['"NA"', " p", "(p)", "１", "date", "Max", "2020Q1", "in a few words "],
]
pieces = st.sampled_from(PIECES)
cells = st.lists(pieces, max_size=3).map("".join)
soups = st.lists(pieces, max_size=40).map("".join)
grids = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)),
    st.lists(st.lists(cells, min_size=1, max_size=4), max_size=7),
    st.sampled_from(",;\t "),
)
options = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(",;\t |.e\\^]"),
        "decimal": st.sampled_from(".,"),
        "header": st.none() | st.integers(0, 3),
        "first_row": st.integers(0, 4),
        "last_row": st.integers(0, 7),
        "keep": st.lists(st.integers(-1, 8), max_size=2),
    },
)


def read_and_use(content, **chosen):
    with suppress(DataError):
        reading = read_content(content, **chosen)
        table = reading.table
        assert table.size
        assert len(reading.lines) == len(table)
        assert not {reading.header, *(out.line for out in reading.left_out)} & {*reading.lines}
        assert table.columns.is_unique
        for column in reading.columns:
            with suppress(DataError):
                design = prepare(table[[column.name]], np.zeros(len(table)), Labels.REAL)
                assert np.isfinite(design.X).all()
                assert not column.doubt
                suggest_loss(table[column.name])
                prepare(None, table[column.name], Labels.BINARY)


@settings(max_examples=3 * EXAMPLES)
@given(grids | soups | st.text() | st.binary(), options)
def test_any_content(content, chosen):
    read_and_use(content, **chosen)


@settings(max_examples=EXAMPLES // 10)
@given(st.booleans(), st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=20))
def test_damaged_workbooks(old_format, damage):
    file = io.BytesIO()
    if old_format:
        book = xlwt.Workbook()
        sheet = book.add_sheet("A")
        for i in range(200):
            sheet.write(i, 0, i / 2)
        book.save(file)
    else:
        pd.DataFrame({"x": [1.5, 2.5]}).to_excel(file)
    data = bytearray(file.getvalue())
    for place, byte in damage:
        data[int(place * len(data))] = byte
    read_and_use(bytes(data))


@settings(max_examples=EXAMPLES)
@given(
    st.lists(
        st.tuples(*[st.floats(allow_infinity=False, allow_nan=False)] * 2), min_size=1, max_size=8
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (" ", "."), (" ", ",")]),
)
def test_what_pandas_writes_is_read_back_exactly(rows, marks):
    frame = pd.DataFrame([*rows, (0.5, 0.25)], columns=["x", "y"])
    text = frame.to_csv(index=False, sep=marks[0], decimal=marks[1])
    pd.testing.assert_frame_equal(read_content(text).table, frame, check_exact=True)
