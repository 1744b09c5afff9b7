"""The words of a formula: functions, Greek letters, and the many spellings of one name."""

import re
import unicodedata

# Each function, then what else it is called in Python, R, MATLAB, LaTeX or French.
_FUNCTIONS = """
    exp | ln | log | log2 | log10 | log1p | expm1 | sqrt racine | cbrt | square | pow power
    sin | cos | tan tg | cot cotan | sec | csc cosec | asin arcsin | acos arccos
    atan arctan arctg | sinh sh | cosh ch | tanh th | asinh arcsinh arsinh argsh argsinh
    acosh arccosh arcosh argch argcosh | atanh arctanh artanh argth argtanh
    abs fabs absolute | sign sgn signe | max maximum fmax pmax | min minimum fmin pmin | relu
    sigmoid sigmoide sigmoïde expit logistic plogis | softplus | logaddexp | hypot | erf
    gamma | lgamma gammaln loggamma | factorial factorielle | choose comb binom nchoosek
"""
FUNCTIONS = {
    spelling: group.split()[0]
    for group in re.split(r"[|\n]", _FUNCTIONS)
    for spelling in group.split()
}
# The least and the most arguments, where that is not one.
ARGUMENTS = {"max": (2, 20), "min": (2, 20), "log": (1, 2)} | dict.fromkeys(
    ("pow", "logaddexp", "hypot", "choose"), (2, 2)
)

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_LOWER += " upsilon phi chi psi omega"
_UPPER = "Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega"
GREEK = dict(zip(_LOWER.split(), "αβγδεζηθικλμνξπρστυφχψω", strict=True))
GREEK |= dict(zip(_UPPER.split(), "ΓΔΘΛΞΣΦΨΩ", strict=True))
_SPELT = {letter: word for word, letter in GREEK.items()}
_SPELT |= {f"var{word}": word for word in ("epsilon", "theta", "phi", "rho")}
GREEK_WORDS = (*GREEK, *(word for word in _SPELT if len(word) > 1))

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᶿᵝ"
_SUBSCRIPTS = "ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
LETTER = r"[A-Za-zÀ-ÖØ-öø-ÿŒœΑ-Ωα-ω]"
# Atomic, or a long run of digits could be tried in exponentially many ways.
INDEX = (
    rf"(?>[0-9]+|[₀-₉]+|[{_SUBSCRIPTS}]+|_[0-9]+|_{LETTER}+|_\{{ *(?:{LETTER}|[0-9])+ *\}}"
    r"|\[ *[0-9]+ *\]|\[\[[0-9]+\]\])"
)
NAME = re.compile(rf"\\?({LETTER}+)({INDEX}*)")
_SIGNS = dict(zip("−–—‐‑×·⋅∙•∗÷⁄∕∣‖ˆ", "-----******///||^", strict=True))


def plain(text: str) -> str:
    """With one form for each sign and letter, and every character still in its place."""

    def usual(character: str) -> str:
        if unicodedata.category(character) == "Cf":  # invisible, and comes with pasted text
            return " "
        raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
        simple = unicodedata.normalize("NFKC", character)
        return _SIGNS.get(character, character if raised or len(simple) > 1 else simple)

    return text if text.isascii() else "".join(map(usual, text))


def parts(name: str) -> tuple[str, str] | None:
    """The stem and the index, however they are spelt. None for a name such as `price (€)`."""
    if not (match := NAME.fullmatch(plain(name))):
        return None
    index = re.findall(rf"(?:{LETTER}|[0-9])+", unicodedata.normalize("NFKC", match[2]))
    return _SPELT.get(match[1], match[1]), "_".join(index)


def key(name: str) -> str:
    """What θ₁, theta1, theta[1] and \\theta_{1} have in common."""
    split = parts(name)
    return "_".join(filter(None, split)) if split else plain(name)


def alphabetical(name: str) -> tuple[object, ...]:
    """For sorting: x2 before x10, and Greek letters in their own order after the Latin ones."""
    stem, index = parts(name) or (name, "")
    stem = GREEK.get(stem, stem)
    return stem.lower(), stem, len(index), index
