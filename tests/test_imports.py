import subprocess
import sys

JOB = """
import sys
import numpy as np
import mlcore

heavy = {"pandas", "pyarrow", "bs4", "plotly", "streamlit"}
for X, y in ([1, 2, 3, 4], [0, 1, 0, 1]), (np.eye(4)[:, :2], np.array([0, 1, 0, 1])):
    for loss in "squared", "logistic", "poisson":
        mlcore.minimize(mlcore.Cost(X, y, loss), "newton")
mlcore.fit([1, 2, 3, np.nan], [2, 3, 5, 7])
assert not heavy & set(sys.modules), heavy & set(sys.modules)

from mlcore import read_table

assert read_table is mlcore.read_table is mlcore.data.reader.read_table
"""


def test_the_engine_on_plain_numbers_loads_no_table_or_page_library():
    subprocess.run([sys.executable, "-c", JOB], check=True)
