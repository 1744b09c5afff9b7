"""Oversized input is refused, and the largest job runs, in a process that may not pass 600 MB."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import psutil
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

from mlcore.data import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")

CAP = 600 * limits.MEGABYTE

# Prints one outcome per file, then the peak memory of this process in kB.
JOB = """
import sys
from pathlib import Path
import mlcore
from mlcore.data.design import prepare
from mlcore.data.limits import APP_LIMITS
from mlcore.data.reader import read_content
from mlcore.losses import Labels

for path in map(Path, sys.argv[1:]):
    try:
        upload = path.read_bytes()
        table = read_content(upload).table
        X, y = table.iloc[:, 1:5], table.iloc[:, 0]
        prepare(X, y, Labels.BINARY, limits=None if "unlimited" in path.name else APP_LIMITS)
        fit = mlcore.fit(X, y, loss="logistic")
        print(f"{fit.rows_used}x{len(fit.theta)}")
    except mlcore.DataError as error:
        print(error.code)
    upload = table = X = y = None
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def outcomes(folder, files):
    """Runs JOB and checks its peak memory. A runaway is ended, to spare the machine."""
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-c", JOB, *(folder / name for name in files)]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        while job.poll() is None:
            try:
                if sum(p.memory_info().rss for p in [job, *job.children()]) > 2 * CAP:
                    job.kill()
                job.wait(0.02)
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
        *results, peak = job.stdout.read().split()
    assert int(peak) * 1024 < CAP
    return dict(zip(files, results, strict=True))


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def far_cell_xlsx():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    return saved(book.save)


def far_cell_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    sheet.write(0, 0, 1)
    sheet.write(65_535, 255, 1)
    return saved(book.save)


def repeated_rows_ods():
    book, sheet = OpenDocumentSpreadsheet(), Table(name="A")
    row = TableRow(numberrowsrepeated=100_000)
    row.addElement(TableCell(valuetype="float", value=1, numbercolumnsrepeated=900))
    sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


def swollen_zip(file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))


def labelled(rows, levels):
    return b"y,label\n" + b"".join(b"%d,g%d\n" % (i % 7 < 3, i % levels) for i in range(rows))


def test_refusals(tmp_path):
    cases = {
        "bytes": (b"1" * (limits.MAX_BYTES + 1), "file_too_large"),
        "rows": (b"x\n" + b"1\n" * (limits.MAX_ROWS + 1), "too_many_rows"),
        "blank lines": (b"x,y\n1,2\n" + b"\n" * 40_000_000, "too_many_rows"),
        "columns": ((b"1," * limits.MAX_COLUMNS + b"1\n") * 2, "too_many_columns"),
        "one long line": (b"1," * 20_000_000, "too_many_columns"),
        "cells": ((b"1," * 24 + b"1\n") * 900_000, "too_many_cells"),
        "one wide row": (b"x,y\n" + b"1,2\n" * 900_000 + b"1," * 900 + b"\n", "too_many_cells"),
        "unpacked": (saved(swollen_zip), "workbook_too_large"),
        "xlsx": (far_cell_xlsx(), "sheet_too_large"),
        "xls": (far_cell_xls(), "sheet_too_large"),
        "ods": (repeated_rows_ods(), "sheet_too_large"),
        "parameters": (labelled(1000, 201), "too_many_parameters"),
        "model": (labelled(100_000, 150), "model_too_large"),
        "unlimited identifiers": (labelled(100_000, 100_000), "too_many_levels"),
        "unlimited indicators": (labelled(100_000, 900), "too_many_indicators"),
    }
    found = outcomes(tmp_path, {name: content for name, (content, _) in cases.items()})
    assert found == {name: code for name, (_, code) in cases.items()}


def test_the_largest_job(tmp_path):
    """Nearly 50 MB, with as many rows, cells and values in X as the app accepts."""
    rows = (
        f"{i % 7 < 3:d};"
        + ";".join(f"{(i * i * j + i) % 997 / 10:.1f}" for j in range(3, 12))
        + "\r\n"
        for i in range(1000)
    )
    text = "réussi;" + ";".join("abcdefghi") + "\r\n" + "".join(rows).replace(".", ",") * 1000
    assert outcomes(tmp_path, {"big": text.encode("cp1252")}) == {"big": "1000000x5"}
