"""How large a table may be."""

from explorer.core.errors import InputError
from explorer.io.tables.doubts import Doubt

MOST_ROWS = 2_000_000
MOST_COLUMNS = 5_000
MOST_BYTES = 500_000_000
# A cell takes 8 bytes once it is read, however few it took in the file.
MOST_CELLS = MOST_BYTES // 8


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"It unpacks to {-(-size // 10**6):,} MB, and the limit is {MOST_BYTES // 10**6:,} MB.")


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"It has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")
    if rows > MOST_ROWS:
        raise Doubt(f"It has more rows than the limit of {MOST_ROWS:,}.", "", {"Open a sample": {"sample": True}})
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"It has {rows:,} rows of {columns:,} cells, which unpack to more than the limit of "
            f"{MOST_BYTES // 10**6:,} MB ({MOST_CELLS:,} cells)."
        )
