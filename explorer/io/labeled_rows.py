"""The original rows as CSV, with each one's cluster."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import BinaryIO

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.progress import checkpoint
from explorer.model.dataset import Dataset
from explorer.model.table import Column
from explorer.model.words import free_name

# What a spreadsheet would take for a formula. A signed number or a bare sign is none.
_FORMULA = re.compile(r"[\t\r\n]|\s*(?![+-](?:\d+,)?[\d.]*(?:(?<=\d)[eE][+-]?\d+)?\Z)[=+@-]")
# Digits on both sides of a space make no formula, so a spreadsheet leaves such a phone number as text.
_SPACED_PHONE = re.compile(r"\+\d+ \(?\d[\d ()/.-]*")
_DECIMAL = re.compile(r"-?\d+\.\d+(?:e[-+]\d+)?")
_LIKE_A_THOUSAND = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_CELLS_AT_ONCE = 8_000


def inert_in_spreadsheets(word: str) -> str:
    """With an apostrophe before it, if it would be run as a formula."""
    return f"'{word}" if _FORMULA.match(word) and not _SPACED_PHONE.fullmatch(word) else word


def with_decimal_comma(cell: str) -> str:
    """Anything but a decimal number stays as it is. 1.234 becomes 1,2340, which nobody reads as a thousand."""
    if not _DECIMAL.fullmatch(cell):
        return cell
    return cell.replace(".", ",") + ("0" if _LIKE_A_THOUSAND.fullmatch(cell) else "")


def _cells(column: Column, rows: slice, decimal_comma: bool) -> list[str]:
    cells = column.written(rows)
    if column.levels is not None or column.spellings is not None:
        cells = list(map(inert_in_spreadsheets, cells))
    return list(map(with_decimal_comma, cells)) if decimal_comma and column.levels is None else cells


def _added_columns(data: Dataset, labels: Ints, shares: Floats | None, names: Mapping[int, str]) -> Iterator[Column]:
    taken = set(data.table.names())

    def column(name: str, values: Floats, levels: tuple[str, ...] | None = None) -> Column:
        everywhere = np.full(len(data.table), np.nan)
        everywhere[data.rows] = values
        return Column(free_name(name, taken.__contains__), "category" if levels else "number", everywhere, levels)

    yield column("cluster", np.where(labels < 0, np.nan, labels + 1))
    if names:
        codes = np.full(len(labels), np.nan)
        for code, cluster in enumerate(names):
            codes[labels == cluster] = code
        yield column("cluster name", codes, tuple(names.values()))
    if shares is not None:
        yield from (column(f"responsibility {cluster}", share) for cluster, share in enumerate(shares.T, 1))


def write_labeled_rows(
    file: BinaryIO,
    data: Dataset,
    labels: Ints,
    shares: Floats | None,
    names: Mapping[int, str] | None = None,
    *,
    decimal_comma: bool = False,
) -> None:
    """Clusters count from 1, as on screen. A row that was skipped, not sampled or not yet assigned has none."""
    columns = [*data.table.columns, *_added_columns(data, labels, shares, names or {})]
    write_columns(file, columns, decimal_comma=decimal_comma)


def write_columns(
    file: BinaryIO,
    columns: Sequence[Column],
    separator: str | None = None,
    *,
    with_header: bool = True,
    decimal_comma: bool = False,
) -> None:
    """separator: by default a comma, or with decimal commas a semicolon, as spreadsheets expect."""
    count = len(columns[0].values)
    # Without the byte order mark, Excel misreads accents.
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    writer = csv.writer(text, delimiter=separator or (";" if decimal_comma else ","))
    try:
        if with_header:
            writer.writerow(inert_in_spreadsheets(column.name) for column in columns)
        for rows in blocks(count, _CELLS_AT_ONCE // len(columns) + 1):
            checkpoint(rows.start / count)
            writer.writerows(zip(*(_cells(column, rows, decimal_comma) for column in columns), strict=True))
    finally:
        text.detach()
