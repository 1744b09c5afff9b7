"""A tree written out, as text for a link or as LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlcore.formulas.names import GREEK, parts
from mlcore.formulas.tree import Node

_SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(5)
_BINDING = {"add": _SUM, "neg": _SIGNED, "mul": _PRODUCT, "div": _PRODUCT, "pow": _POWER}
_COMMANDS = {name: name for name in ("ln", "sin", "cos", "tan", "cot", "sec", "csc")}
_COMMANDS |= {name: name for name in ("sinh", "cosh", "tanh", "max", "min")}
_COMMANDS |= {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "base_ln": "ln"}
_COMMANDS |= {"gamma": "Gamma", "sigmoid": "sigma", "digamma": "psi"}
_FORMS = {
    "div": r"\frac{#0}{#1}",
    "sqrt": r"\sqrt{#0}",
    "cbrt": r"\sqrt[3]{#0}",
    "abs": r"\left| #0 \right|",
    "log": r"\log_{#1}\left( #0 \right)",
    "relu": r"\max\left( 0 ;\, #0 \right)",
    "lgamma": r"\ln\left| \Gamma\left( #0 \right) \right|",
    "trigamma": r"\psi^{\prime}\left( #0 \right)",
    "choose": r"\binom{#0}{#1}",
    "step": r"\mathbf{1}_{#0 \gt 0}",
}


def text(node: Node, spellings: Mapping[str, str]) -> str:
    """With every product explicit, and no space."""

    def write(part: Node, least: int = _SUM) -> str:
        written = bare(part)
        return f"({written})" if _BINDING.get(part.op, _ATOM) < least else written

    def bare(part: Node) -> str:
        match part:
            case Node("number"):
                return repr(part.number).removesuffix(".0").replace("e+", "e")
            case Node("name"):
                name = spellings[part.name]
                return name if parts(name) or "`" in name else f"`{name}`"
            case Node("pi" | "e"):  # a column may have taken the plain name
                return f"np.{part.op}" if part.op in spellings else part.op
            case Node("add", (first, *rest)):
                return write(first, _SIGNED) + "".join(
                    f"-{write(term.args[0], _PRODUCT)}"
                    if term.op == "neg"
                    else f"+{write(term, _PRODUCT)}"
                    for term in rest
                )
            case Node("neg", (inner,)):
                return f"-{write(inner, _POWER)}"
            case Node("mul" | "div", (first, *rest)):
                left = write(first, _SIGNED)
                left = f"({left})" if part.op == "div" and left.endswith("^1") else left
                factors = [left, *(write(factor, _POWER) for factor in rest)]
                return ("*" if part.op == "mul" else "/").join(factors)
            case Node("pow", (base, exponent)):
                return f"{write(base, _ATOM)}^{write(exponent, _ATOM)}"
        shadowed = "np." * (part.op in spellings)
        return f"{shadowed}{part.op}({';'.join(map(write, part.args))})"

    return write(node)


@dataclass(frozen=True)
class Latex:
    """Of a name, only letters and digits get through, so no typed text is ever a command."""

    spellings: Mapping[str, str]
    decimal_comma: bool = False

    def __call__(self, node: Node) -> str:
        match node:
            case Node("number"):
                return self._number(node.number)
            case Node("name"):
                return symbol(self.spellings.get(node.name, node.name))
            case Node("pi" | "e"):
                return r"\pi" if node.op == "pi" else r"\mathrm{e}"
            case Node("add", (first, *rest)):
                terms = [self._within(term, _SIGNED) for term in rest]
                signed = (f" - {t[1:]}" if t.startswith("-") else f" + {t}" for t in terms)
                return self(first) + "".join(signed)
            case Node("neg", (inner,)):
                written = self._within(inner, _PRODUCT)
                return f"-{_bracketed(written) if written.startswith('-') else written}"
            case Node("mul", factors):
                return self._product(factors)
            case Node("pow", (base, exponent)):
                return f"{{{self._atom(base)}}}^{{{self(exponent)}}}"
            case Node("factorial", (inner,)):
                return f"{self._atom(inner)}!"
            case Node("exp", (inner,)) if all(part.op != "div" for part in inner):
                return rf"\mathrm{{e}}^{{{self(inner)}}}"
        arguments = [self(arg) for arg in node.args]
        separator = r" ;\, " if self.decimal_comma else r",\, "
        if form := _FORMS.get(node.op):
            form = form.replace(r" ;\, ", separator)
            for i, argument in enumerate(arguments):
                form = form.replace(f"#{i}", argument)
            return form
        command = _COMMANDS.get(node.op)
        name = f"\\{command}" if command else rf"\operatorname{{{node.op}}}"
        return name + _bracketed(separator.join(arguments))

    def matrix(self, rows: Sequence[Sequence[Node]]) -> str:
        if len(rows) == len(rows[0]) == 1:
            return self(rows[0][0])
        lines = r" \\ ".join(" & ".join(map(self, row)) for row in rows)
        return rf"\begin{{bmatrix}} {lines} \end{{bmatrix}}"

    def _within(self, node: Node, least: int) -> str:
        return _bracketed(self(node)) if _BINDING.get(node.op, _ATOM) < least else self(node)

    def _atom(self, node: Node) -> str:
        written = self(node)
        loose = node.op in (*_BINDING, "exp", "factorial", "step") or r"\times" in written[:24]
        return _bracketed(written) if loose else written

    def _product(self, factors: Sequence[Node]) -> str:
        written = self._within(factors[0], _SIGNED)
        for factor in factors[1:]:
            after = self._within(factor, _PRODUCT)
            after = _bracketed(after) if after.startswith("-") else after
            numeral = after.removeprefix(r"\frac").lstrip("{")[0].isdigit()
            written += (r" \cdot " if numeral else r" \, ") + after
        return written

    def _number(self, value: float) -> str:
        mantissa, _, exponent = f"{value:.15g}".partition("e")
        mantissa = mantissa.replace(".", "{,}") if self.decimal_comma else mantissa
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def symbol(name: str) -> str:
    """A name in LaTeX."""
    stem, index = parts(name) or (name, "")
    written = f"\\{stem}" if stem in GREEK else _word(stem)
    return f"{written}_{{{_word(index)}}}" if index else written


def _word(word: str) -> str:
    kept = "".join(c if c.isalnum() else " " for c in word).strip() or "?"
    return kept if kept.isascii() and (len(kept) == 1 or kept.isdigit()) else rf"\text{{{kept}}}"


def _bracketed(latex: str) -> str:
    return rf"\left( {latex} \right)"
