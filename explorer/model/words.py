"""Numbers as a teacher would write them."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 4) -> str:
    """About `digits` significant digits, with no trailing zeros and a true minus sign."""
    if not math.isfinite(value):
        return {math.inf: "∞", -math.inf: "−∞"}.get(value, "undefined")
    if value == 0:
        return "0"
    power = math.floor(math.log10(abs(value)))
    if -4 <= power < max(7, digits):
        text = f"{value:,.{max(0, digits - 1 - power)}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        mantissa, exponent = f"{value:.{max(1, digits - 2)}e}".split("e")
        raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        text = f"{mantissa.rstrip('0').rstrip('.')}×10{raised}"
    return text.replace("-", "−")


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with enough digits to show that they differ, if they do."""
    digits = next((d for d in range(4, 13) if number(first, d) != number(second, d)), 4)
    return number(first, digits), number(second, digits)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 6) -> str:
    """A list in a sentence: "a, b and c", ending in "and 7 more" if it is long."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
