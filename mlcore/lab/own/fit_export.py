"""The fit on /data, to take away: as a table, and as lines of Python that make it again."""

import csv
import io
import math

from mlcore.lab.exports import arguments
from mlcore.lab.own.upload import Model, Upload
from mlcore.losses import LOSSES
from mlcore.plots.panels.fitted import Fitted, term_names
from mlcore.text import Translator

_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel takes UTF-8 for its own encoding


def fit_csv(t: Translator, fitted: Fitted) -> str:
    """In the data's units, as that language's spreadsheets expect it. What is unknown is blank."""
    separator, decimal = (";", ",") if t.lang == "fr" else (",", ".")
    text = io.StringIO()
    # Quoted throughout, so that no name can begin a cell of its own under another separator.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerow(["term", "theta", "stderr", "low_95", "high_95"])
    for name, row in zip(term_names(t, fitted.terms), fitted.coefficients.tolist(), strict=True):
        figures = ("" if math.isnan(n) else repr(n).replace(".", decimal) for n in row)
        writer.writerow(["'" * name.lstrip(" ").startswith(_FORMULA_STARTS) + name, *figures])
    return _BYTE_ORDER_MARK + text.getvalue()


def reading_code(t: Translator, upload: Upload, model: Model) -> list[str]:
    """Lines that define `design`. Text that came from no file is written into them."""
    options = f", {arguments(**upload.options)}" if upload.options else ""
    imports = ["from mlcore.data.design import prepare", "from mlcore.losses import Labels"]
    if isinstance(upload.content, str):
        imports.insert(1, "from mlcore.data.reader import read_content")
        lines = (f"    {line!r}" for line in upload.content.splitlines(keepends=True))
        reading = ["\n".join(["text = (", *lines, ")"])]
        reading.append(f"table = read_content(text{options}).table")
    else:
        reading = [f"# {t('own.script.file')}"]
        reading.append(f"table = mlcore.read_table({upload.name!r}{options})")
    columns = f"table[{list(model.features)!r}], table[{model.target!r}]"
    loss, positive = LOSSES[model.loss], model.chosen_class
    coding = {"positive": positive.item() if hasattr(positive, "item") else positive}
    coding |= {"fractions": True} if upload.has_fractions(model) else {}
    design = f"design = prepare({columns}, Labels.{loss.labels.name}, {arguments(**coding)})"
    return [*imports, "", *reading, design]


def fitting_code(t: Translator, fitted: Fitted, l2: float, delta: float) -> list[str]:
    """Lines that fit `design`, and print what the page's table shows."""
    options = arguments(l2=l2, delta=delta)
    lines = ["", f"fit = fit_design(design, {fitted.loss.name!r}, {options})"]
    if not fitted.has_optimum:
        return [*lines, f"print({t('own.script.no_fit')!r})"]
    with_errors = fitted.fit.stderr is not None and not fitted.exact
    heading = t("own.script.fit_with_errors" if with_errors else "own.script.fit")
    figures = "fit.theta[j], fit.stderr[j]" if with_errors else "fit.theta[j]"
    return [
        *lines,
        f"print({heading!r})",
        "for j, name in enumerate(fit.names):",
        "    if j and name in fit.dropped:",
        f"        print(name, {t('own.left_out')!r}, sep='\\t')",
        "    else:",
        f"        print(name, {figures}, sep='\\t')",
    ]
