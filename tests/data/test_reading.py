"""Text tables, however they were saved, give the table that pandas reads from a clean file."""

import io

import numpy as np
import pandas as pd
import pytest

from mlcore import DataError, read_table
from mlcore.data.reader import read_content, table_bytes

CLEAN = "ville,prix,pièces\nÉvry,1250.5,3\nLe Mans,-980.25,2\nNîmes,12000.0,5\nPau,7.5,1\n"
FRENCH = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace("Le Mans", "Le_Mans").replace(",", " ").replace("Le_Mans", '"Le Mans"')
HEADER, *ROWS = CLEAN.splitlines()


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def quoted(text, old_separator, separator):
    rows = (line.split(old_separator) for line in text.splitlines())
    return lines(*(separator.join(f'"{cell}"' for cell in row) for row in rows))


def prices(*cells):
    return lines(
        "ville;prix;pièces",
        *(
            f"{r.split(',')[0]};{cell};{r.split(',')[2]}"
            for r, cell in zip(ROWS, cells, strict=True)
        ),
    )


SAME_TABLE = {
    "semicolons and decimal commas": FRENCH,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": FRENCH.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": SPACED,
    "spaces and decimal commas": SPACED.replace(".", ","),
    "runs of spaces": "  " + SPACED.replace(" ", " \t  ").replace("\n", " \n  "),
    "windows-1252": FRENCH.encode("cp1252"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "Excel's hint": "sep=;\r\n" + FRENCH,
    "padding": CLEAN.replace(",", " ,\u00a0"),
    "padded quotes": quoted(CLEAN, ",", ", "),
    "quoted decimal commas": quoted(FRENCH, ";", ","),
    "trailing separator": FRENCH.replace("\n", ";\n"),
    "trailing separator below the header": lines(HEADER, *(row + "," for row in ROWS)),
    "empty first column": lines(*("," + line for line in [HEADER, *ROWS])),
    "empty rows": lines("", HEADER, "", ROWS[0], ",,", "  ", *ROWS[1:], "", ""),
    "title": "Loyers\n" + CLEAN,
    "title with commas": "Loyers, en euros, par mois, en 2026, hors charges\r\n\r\n" + CLEAN,
    "padded title": "Loyers;;\n;;\n" + FRENCH,
    "title above spaces": "Les loyers de nos villes\n" + SPACED,
    "metadata": "Année;2026\nSource;INSEE\n\n" + FRENCH,
    "comments": "# one, two, three\n# four\n" + CLEAN,
    "header as a comment": "# " + SPACED,
    "groups above the header": "Lieu,Logement,\n" + CLEAN,
    "units below the header": lines(HEADER, ",€,-", *ROWS),
    "footer": CLEAN + "\nObservatoire des loyers\n",
    "padded footer": FRENCH + "Source : INSEE;;\n",
    "footer with commas": CLEAN + "Enquête, menée, en mai, et juin\n",
    "footer below spaces": SPACED + "Source: INSEE 2026\n",
    "totals": CLEAN + "Total,12277.75,11\nMoyenne,3069.44,2.75\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "write.csv": lines(f'"",{HEADER}', *(f'"{i}",{row}' for i, row in enumerate(ROWS, 1))),
    "write.table": lines(HEADER, *(f'"{i}",{row}' for i, row in enumerate(ROWS, 1))),
    "to_csv": lines(f",{HEADER}", *(f"{i},{row}" for i, row in enumerate(ROWS))),
    "thousands spaces": prices("1 250,5", "-980,25", "12\u202f000", "7,5"),
    "thousands points": prices("1.250,5", "-980,25", "12.000", "7,5"),
    "thousands commas": prices("1,250.5", "-980.25", "12,000", "7.5"),
    "thousands apostrophes": prices("1'250.5", "−980.25", "12’000", "7.5"),
    "euros": prices("1\u00a0250,50\u00a0€", "-980,25 €", "12 000,00 €", "7,5€").encode("cp1252"),
    "dollars": prices("$1,250.50", "($980.25)", "$12,000", "$ 7.50"),
    "per cent": prices("1250,5 %", "-980,25%", "12000 %", "7,5 %"),
    "a unit": prices("1250.5 m²", "980.25-", "1.2E4 m²", "+7.5 m²"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_same_table_as_the_clean_file(form):
    content = SAME_TABLE[form]
    table = read_table(io.BytesIO(content.encode() if isinstance(content, str) else content))
    table["ville"] = table["ville"].str.replace(r"\s+", " ", regex=True)
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(CLEAN)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("prix\n1 500\n2 250\n", {"prix": [1500, 2250]}),
        ("prix moyen\n1.5\n2.5\n", {"prix moyen": [1.5, 2.5]}),
        ("1,5\n2\n3,5\n", {"V1": [1.5, 2, 3.5]}),
        ("x,y\n1,5\n2,25\n", {"x": [1, 2], "y": [5, 25]}),
        ("x y\n1 500\n2 250\n", {"x": [1, 2], "y": [500, 250]}),
        ("x,y\n1,5\n", {"x": [1], "y": [5]}),
        ("1,5\n2,25\n", {"V1": [1, 2], "V2": [5, 25]}),
        ("1,5;2,5\n3,5;4,5\n", {"V1": [1.5, 3.5], "V2": [2.5, 4.5]}),
        ("Title\na,1,2\nb,3,4\n", {"V1": ["a", "b"], "V2": [1, 3], "V3": [2, 4]}),
        ("x,x,x.1,\n1,2,3,4\n", {"x": [1], "x.2": [2], "x.1": [3], "V4": [4]}),
        ("#,x\n1,2.5\n2,3.5\n", {"#": [1, 2], "x": [2.5, 3.5]}),
        ("pays;2020;2021\nA;1;2\nB;3;4\n", {"pays": ["A", "B"], "2020": [1, 3], "2021": [2, 4]}),
        ("pays;2020\nA;1,5\nB;2,5\n", {"pays": ["A", "B"], "2020": [1.5, 2.5]}),
        ("A;2020\nB;950\n", {"V1": ["A", "B"], "V2": [2020, 950]}),
        ("Notes, 2026\nx,ok\n1.5,oui\n", {"x": [1.5], "ok": ["oui"]}),
        ("c,n\n#f00,1\n#0f0,2\n", {"c": ["#f00", "#0f0"], "n": [1, 2]}),
        ("| a | b |\n|---|--:|\n| 1 | 2 |\n", {"a": [1], "b": [2]}),
        (";x\n2020;1\n2021;2\n", {"V1": [2020, 2021], "x": [1, 2]}),
        ('"x"\n"1" 4.5\n"2" 5.5\n', {"x": [4.5, 5.5]}),
        ("a,b\nup,left\ndown,right\n", {"a": ["up", "down"], "b": ["left", "right"]}),
        ("g\th\nA 1\tB 2\nA 3\tB 4\n", {"g": ["A 1", "A 3"], "h": ["B 2", "B 4"]}),
        ("n,tags\n1,a;b\n2,c;d\n", {"n": [1, 2], "tags": ["a;b", "c;d"]}),
        ('a,n\n"x\ny",1\n5" nail,2\n', {"a": ["x\ny", '5" nail'], "n": [1, 2]}),
        ("a,n\n+,1\n-,2\nNone,3\n", {"a": ["+", "-", "None"], "n": [1, 2, 3]}),
        ("firm,n\nAxa,1\nTotal,9\nUbi,2\n", {"firm": ["Axa", "Total", "Ubi"], "n": [1, 9, 2]}),
        ("x\ty\n1.234\t2\n2.345\t3\n", {"x": [1.234, 2.345], "y": [2, 3]}),
        ("x;y\n1,234;2,5\n2,345;3\n", {"x": [1.234, 2.345], "y": [2.5, 3]}),
        ("x;y\n1,234;2.5\n2,345;3\n", {"x": [1234, 2345], "y": [2.5, 3]}),
    ],
)
def test_forms_that_look_alike(text, expected):
    assert read_content(text).table.to_dict("list") == expected


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "?", ".", "-", "#N/A", "#DIV/0!", "NaN", "n.d."])
def test_missing_marks(mark):
    reading = read_content(f"x;y\n{mark};1\n2,5;2\n3;{mark}\n{mark};4\n")
    np.testing.assert_array_equal(reading.table, [[np.nan, 1], [2.5, 2], [3, np.nan], [np.nan, 4]])
    assert [column.missing for column in reading.columns] == [2, 1]


def test_a_lone_dot_is_not_a_decimal_point():
    reading = read_content("x;y\n.;1,234\n2;2,345\n")
    assert reading.decimal is None
    assert [column.doubt and column.doubt.cell for column in reading.columns] == [None, "1,234"]


def test_a_column_may_contradict_the_rest_of_the_file():
    text = "x;y\n0,5;2133\n1;2,050\n2;2,302\n3;1,899\n"
    assert read_content(text).columns[1].doubt.code == "ambiguous_number"
    assert read_content(text, decimal=".").table["y"].tolist() == [2133, 2050, 2302, 1899]


def test_one_marked_number_among_hundreds_is_in_doubt():
    assert read_content("x;y\n0,5;850\n1;1,200\n2;975\n").columns[1].doubt.cell == "1,200"
    assert read_content("x;y\n0,5;2\n1;1,125\n2;3\n").table["y"].tolist() == [2, 1.125, 3]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12 pts", "1 pt", "7,5 pts"], [12, 1, 7.5]),
        (["3mois", "6mois", "12 mois"], [3, 6, 12]),
        (["120 g/L", "80 g/L", "95 g/L"], [120, 80, 95]),
        (["1 room", "2 rooms", "studio"], None),
        (["1A", "2A", "3A"], None),
        (["4ème", "5ème", "6ème"], None),
        (["1 rue Haute", "2 rue Haute", "3 rue Haute"], None),
    ],
)
def test_a_word_after_every_number_is_a_unit(cells, expected):
    table = read_content(lines("n;x", *(f"1;{cell}" for cell in cells))).table
    assert table["x"].tolist() == (expected or cells)


def test_a_stray_word_among_numbers_with_a_unit_is_in_doubt():
    text = lines("n;x", *(f"1;{i} pts" for i in range(9)), "1;oubli")
    assert read_content(text).columns[1].doubt.cell == "oubli"


def test_eight_digits_are_dates_only_if_all_of_them_can_be():
    days = ["20260403", "20251231", "NA", "20240229", "20260101"]
    dates = read_content(lines("n,x", *(f"1,{day}" for day in days))).table["x"]
    assert dates.dt.strftime("%Y%m%d").fillna("NA").tolist() == days
    for numbers in ([*days, "20260231"], days[:2]):
        text = lines("n,x", *(f"1,{number}" for number in numbers))
        assert read_content(text).table["x"][0] == 20260403


def test_an_invisible_column_name_is_no_name():
    assert list(read_content("x,\u200b,x\u200b\n1,2,3\n").table) == ["x", "V2", "x.1"]


def test_named_rows_become_the_index():
    table = read_content('"","mpg"\n"Fiat 128",32.4\n"Volvo 142E",21.4\n').table
    assert table["mpg"].to_dict() == {"Fiat 128": 32.4, "Volvo 142E": 21.4}


def test_every_line_is_accounted_for():
    reading = read_content("Title\n\nx;y;z\n1;2,5;a\n\n3;4\n5;6;b\nNA;NA;NA\n\nSource: us\n")
    assert (reading.separator, reading.decimal, reading.header) == (";", ",", 2)
    assert [(out.line, out.reason) for out in reading.left_out] == [(0, "title"), (9, "note")]
    assert (len(reading.table), reading.empty_lines, reading.short_lines) == (4, 3, 1)
    assert list(reading.table.attrs.values()) == [1, 1, 3, 1, 0]
    assert [column.kind for column in reading.columns] == ["number", "number", "text"]


def test_overrides():
    text = "a;b\n1,234;03/04/2026\n"
    assert [c.doubt.code for c in read_content(text).columns] == [
        "ambiguous_number",
        "ambiguous_date",
    ]
    french = read_content(text, decimal=",", day_first=True).table
    american = read_content(text, decimal=".", day_first=False).table
    assert french.iloc[0].tolist() == [1.234, pd.Timestamp(2026, 4, 3)]
    assert american.iloc[0].tolist() == [1234, pd.Timestamp(2026, 3, 4)]
    assert read_content("a:b\n1:2\n", separator=":").table.shape == (1, 2)
    assert read_content("1,5\n2,5\n", decimal=",").table["V1"].tolist() == [1.5, 2.5]
    assert read_content("a,b\nc,d\n", header=None).table.shape == (2, 2)
    assert list(read_content("a,b\n\n1,2\n3,4\n", header=2).table) == ["1", "2"]


def test_one_date_column_settles_another():
    table = read_content("a,b\n03/04/2026,25/04/2026\n").table
    assert table.iloc[0].tolist() == [pd.Timestamp(2026, 4, 3), pd.Timestamp(2026, 4, 25)]


def test_a_long_file_with_surprises_far_from_the_top():
    rows = [f"{i};{i},5;a" for i in range(60_000)]
    rows[40_001], rows[50_003] = "40001;1 234,5", 'oops;NA;"b;\nc"'
    reading = read_content(lines("Title", "n;x;label", *rows, "", "The end"))
    expected = np.arange(60_000) + 0.5
    expected[[40_001, 50_003]] = 1234.5, np.nan
    np.testing.assert_array_equal(reading.table["x"], expected)
    assert (reading.columns[0].doubt.cell, reading.columns[0].doubt.row) == ("oops", 50_004)
    assert reading.table["label"][50_003] == "b;\nc"
    assert table_bytes(reading.table) == reading.table.memory_usage(deep=True).sum()


@pytest.mark.parametrize(
    ("content", "options", "code", "details"),
    [
        (b"", {}, "empty_file", {}),
        ("\u00a0", {}, "empty_file", {}),
        (" \n;;\n", {}, "empty_file", {}),
        ("x,y\n", {}, "header_only", {}),
        ("Title\nx;y;z\n\n", {}, "header_only", {}),
        (np.random.RandomState(0).bytes(4000), {}, "not_a_table", {}),
        (b"%PDF-1.4\n1 0 obj\n", {}, "not_a_table", {}),
        ('[{"x": 1, "y": 2}]', {}, "not_a_table", {}),
        ("x,y,z\n1,2,3\n4,5,6\n7,8", {}, "truncated_file", {"line": 4}),
        ("a,y,z\nab,2,3\ncd,5,6\ne", {}, "truncated_file", {"line": 4}),
        ('x,a\n1,"b"\n2,"c\n3,d\n', {}, "unclosed_quote", {"line": 3}),
        ('x,a\n1,"b\n2,c\n3,"d\n4,e\n', {}, "unclosed_quote", {"line": 2}),
        ("x,y\n1,2\n3,4,5\n6,7\n", {}, "uneven_line", {"line": 3, "found": 3, "expected": 2}),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", {}, "uneven_line", {"line": 3}),
        ("body mass age\n1.5 2\n3.5 4\n", {}, "uneven_line", {"line": 2}),
        ("x" * 200_000, {}, "line_too_long", {}),
        ("x\n1\n", {"header": 5}, "no_such_header", {"line": 6}),
        ("x\n1\n", {"header": -1}, "not_whole", {}),
        ("x\n1\n", {"separator": ";;"}, "bad_separator", {}),
        ("x\n1\n", {"decimal": ";"}, "bad_decimal", {}),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_their_cause(content, options, code, details):
    with pytest.raises(DataError) as raised:
        read_content(content, **options)
    assert raised.value.code == code
    assert details.items() <= raised.value.details.items()
    assert "{" not in str(raised.value)


def test_a_path_that_does_not_exist(tmp_path):
    with pytest.raises(DataError, match=r"nowhere\.csv"):
        read_table(tmp_path / "nowhere.csv")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0,56 160\n0,22 150\n1,7 175", [[0.56, 160], [0.22, 150], [1.7, 175]]),
        ("0,5 3\n0,25 150\n1,75 175", [[0.5, 3], [0.25, 150], [1.75, 175]]),
        ("160 0,56\n150 0,22\n175 1,7", [[160, 0.56], [150, 0.22], [175, 1.7]]),
        ("0, 56\n1, 22\n2, 7", [[0, 56], [1, 22], [2, 7]]),
    ],
)
def test_decimal_commas_between_spaces_need_no_header(text, rows):
    assert read_content(text).table.to_numpy().tolist() == rows
