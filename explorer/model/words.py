"""Numbers, names and lists as a teacher would write them."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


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
        text = f"{mantissa.rstrip('0').rstrip('.')}×{power_of_ten(int(exponent))}"
    return text.replace("-", "−")


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with enough digits to show that they differ, if they do."""
    digits = next((d for d in range(4, 13) if number(first, d) != number(second, d)), 4)
    return number(first, digits), number(second, digits)


def change(subject: str, old: float, new: float) -> str:
    """Such as "The error fell from 80 to 40"."""
    was, became = told_apart(old, new)
    if was == became:
        return f"The {subject} stays at {became}"
    return f"The {subject} {'rose' if new > old else 'fell'} from {was} to {became}"


def out_of_100(share: float, digits: int = 3) -> str:
    """Only the whole, give or take rounding, is called 100."""
    highest = 100 - 10.0 ** (2 - digits) if share < 1 - 1e-12 else math.inf
    return number(min(100 * share, highest), digits)


def percent(share: float, digits: int = 3) -> str:
    return out_of_100(share, digits) + "%"


def position(coordinates: Iterable[float], digits: int = 4, most: int | None = None) -> str:
    """Such as "(1, 2.5)", ending in "…" after `most` coordinates."""
    texts = [number(value, digits) for value in coordinates]
    return f"({', '.join(texts if most is None or len(texts) <= most else [*texts[:most], '…'])})"


def shortened(name: str, letters: int = 20) -> str:
    """With room for only one letter, that letter says more than an ellipsis."""
    if len(name) <= letters:
        return name
    return name[: letters - 1].rstrip() + "…" if letters > 1 else name[:1]


def point_called(name: str) -> str:
    """A letter or a number needs the noun: "point a" and "point #7", but "Paris"."""
    return name if len(name) > 1 and name[0].isalpha() else f"point {name}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 6) -> str:
    """A list in a sentence: "a, b and c", ending in "and 7 more" if it is long."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def free_name(name: str, is_taken: Callable[[str], bool], pattern: str = "{} ({})", first: int = 2) -> str:
    """The name itself, or else the first of "name (2)", "name (3)", … that is free."""
    candidates = chain([name], (pattern.format(name, number) for number in count(first)))
    return next(candidate for candidate in candidates if not is_taken(candidate))
