"""How large a table may be."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import Ambiguity

MOST_ROWS = 2_000_000
MOST_COLUMNS = 25_000
MOST_BYTES = 500_000_000
# Parsed JSON takes up to thirty times its size.
MOST_JSON_CHARACTERS = 30_000_000
# A cell takes 8 bytes once it is read, however few it took in the file.
MOST_CELLS = MOST_BYTES // 8
# Titles and notes that a quick count of lines may include.
SPARE_LINES = 1000


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"It unpacks to {-(-size // 10**6):,} MB, and the limit is {MOST_BYTES // 10**6:,} MB.")


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"It has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")
    if rows > MOST_ROWS:
        advice = "The window can open a sample of them."
        raise Ambiguity(
            f"It has more rows than the limit of {MOST_ROWS:,}.", advice, {"Open a sample": {"sample": True}}
        )
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"It has {rows:,} rows of {columns:,} cells, which unpack to more than the limit of "
            f"{MOST_BYTES // 10**6:,} MB ({MOST_CELLS:,} cells)."
        )


class Sampler:
    """Draws as many of `rows` as the limits allow, evenly and with a fixed seed, while they go by."""

    def __init__(self, rows: int, columns: int) -> None:
        self._left = rows
        self._wanted = min(rows, MOST_ROWS, MOST_CELLS // columns)
        self._rng = np.random.default_rng(0)

    def among(self, count: int) -> Ints:
        """Which of the next `count` rows to keep."""
        count = min(count, self._left)
        taken = int(self._rng.hypergeometric(self._wanted, self._left - self._wanted, count))
        self._left -= count
        self._wanted -= taken
        return np.sort(self._rng.choice(count, taken, replace=False))
