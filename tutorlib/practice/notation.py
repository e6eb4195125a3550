"""Numbers and points as they are written by hand."""

from collections.abc import Iterable
from fractions import Fraction
from math import isclose

MAX_DENOMINATOR = 2000


def find_fraction(value: float) -> Fraction | None:
    """Return the fraction that equals `value` up to rounding error, if there is one."""
    fraction = Fraction(float(value)).limit_denominator(MAX_DENOMINATOR)
    return fraction if isclose(fraction, value, rel_tol=0, abs_tol=1e-11) else None


def format_number(value: float) -> str:
    """Return `value` as a short decimal, else as a fraction, else to four decimals."""
    fraction = find_fraction(value)
    if fraction is None:
        text = f"{value:.4f}"
    else:
        is_short_decimal = 10_000 % fraction.denominator == 0
        text = f"{float(fraction):.10g}" if is_short_decimal else str(fraction)
    return text.replace("-", "−")


def format_equation(value: float, working: str = "") -> tuple[str, str]:
    """Return "`working` = `value`" in two parts: the text before the result, and the result.

    An approximation has the two decimals that a paper asks for, so it is rounded once.
    """
    approximation = f"{value:.2f}".replace("-", "−")
    if find_fraction(value) is None:
        return f"{working} ≈ ".lstrip(), approximation
    text = format_number(value)
    is_redundant = working.replace(" ", "") in ("", text)
    result = f"{text} ≈ {approximation}" if "/" in text else text
    return "" if is_redundant else f"{working} = ", result


def join_sentences(sentences: Iterable[str]) -> str:
    """Join `sentences` with spaces, except after an ideographic full stop."""
    return " ".join(sentences).replace("。 ", "。")


def format_formula(template: str, *values: float) -> str:
    """Fill `template` with `values`; negative numbers and fractions get parentheses."""
    texts = map(format_number, values)
    return template.format(*(f"({t})" if "−" in t or "/" in t else t for t in texts))


def format_sum(values: Iterable[float], term: str = "{}") -> str:
    """Return the sum of `values`, each formatted by the template `term`."""
    return " + ".join(format_formula(term, value) for value in values)


def format_mean(values: Iterable[float]) -> str:
    """Return the formula for the mean of `values`."""
    terms = list(values)
    if len(terms) == 1:
        return format_number(terms[0])
    return f"({format_sum(terms)}) / {len(terms)}"


def format_vector(values: Iterable[float]) -> str:
    """Return `values` as coordinates, such as "(1, 2.5)"."""
    return f"({', '.join(map(format_number, values))})"


def format_point(index: int) -> str:
    """Return the name of row `index`. Players number their points likewise."""
    return f"P{index}"
