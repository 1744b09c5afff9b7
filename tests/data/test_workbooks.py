import datetime
import io

import openpyxl
import pandas as pd
import pytest
import xlwt

from mlcore import DataError
from mlcore.data.reader import read_content
from mlcore.data.workbooks import sheet_names

TABLE = pd.DataFrame(
    {
        "nom": ["Zoé", "Léa, dite\nLili", "Max"],
        "note": [1.234, 2.345, float("nan")],
        "n": [1, 2, 3],
        "jour": pd.to_datetime(["2026-04-03", "2026-05-06", "2026-07-08"]).as_unit("us"),
    }
)


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def saved_as(extension):
    file = io.BytesIO()
    if extension != "xls":
        engine = {"xlsx": "openpyxl", "ods": "odf"}[extension]
        TABLE.to_excel(file, index=False, startrow=2, startcol=1, engine=engine)
        return file.getvalue()
    book = xlwt.Workbook()
    sheet, date = book.add_sheet("Sheet1"), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    for i, row in enumerate([list(TABLE), *TABLE.itertuples(index=False)], 2):
        for j, value in enumerate(row, 1):
            if pd.notna(value):
                sheet.write(i, j, value, *[date] * isinstance(value, datetime.date))
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_each_format_gives_the_table_that_was_saved(extension):
    reading = read_content(saved_as(extension))
    pd.testing.assert_frame_equal(reading.table, TABLE)
    assert (reading.sheets, reading.header, reading.separator) == (("Sheet1",), 2, None)


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_a_workbook_cut_short(extension):
    data = saved_as(extension)
    with pytest.raises(DataError, match="cut short"):
        read_content(data[: len(data) // 2])


def test_choice_of_sheet():
    data = xlsx(Notes=[["Read me"], ["first"]], A=[["x", "y"], [1, 2]], B=[["z"], [3]], C=[])
    assert read_content(data).sheet == "A"
    assert (
        list(read_content(data, sheet="B").table)
        == list(read_content(data, sheet=2).table)
        == ["z"]
    )
    with pytest.raises(DataError, match="Notes, A, B, C"):
        read_content(data, sheet="D")
    with pytest.raises(DataError, match="no data"):
        read_content(data, sheet="C")


def test_a_sheet_of_notes_gives_way_to_the_data():
    notes = [["Auteur", "secrétariat"], ["Année", 2026], ["Version", 2]]
    assert read_content(xlsx(Notes=notes, A=[["x", "y"], [1, 2], [3, 4]])).sheet == "A"
    small, large = ([["x", "y"], *[[1, 2]] * rows] for rows in (6, 60))
    assert read_content(xlsx(Notes=notes, A=small, B=large)).sheet == "A"


def test_an_empty_sheet_leaves_the_others_in_reach():
    data = xlsx(Vide=[], A=[["x"], [1]])
    with pytest.raises(DataError, match="“Vide” has no data"):
        read_content(data, sheet="Vide")
    assert sheet_names(data) == ("Vide", "A")
    assert read_content(data).sheet == "A"


def test_numbers_stored_as_text_are_not_settled_by_true_numbers():
    reading = read_content(xlsx(A=[["x", "y", "ok"], [0.5, "1,234", True], [1.5, "2,345", False]]))
    assert reading.columns[1].doubt.code == "ambiguous_number"
    assert reading.table["ok"].tolist() == ["TRUE", "FALSE"]
