"""Rounding to significant digits, so that a value chosen by hand or by rule reads as it is stored."""


def rounded(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")
