"""`python -m benchmarks [name ...]` prints one table. The soak runs only when it is named."""

import importlib
import sys

USUAL = ("browser", "hall", "fitting", "surfaces", "reading", "formulas")

print("| What | Ours | Compared with | Result | Target | Met |\n|---|---|---|---|---|---|")
for name in sys.argv[1:] or USUAL:
    for row in importlib.import_module(f"benchmarks.{name}").measure():
        cells = row.what, row.ours, row.compared_with, row.result, row.target
        print("|", " | ".join(cells), "| yes |" if row.met else "| **no** |", flush=True)
