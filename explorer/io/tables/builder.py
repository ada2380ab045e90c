"""From rows of cells to columns: what is data, what is left out, and what kind each column is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from shlex import quote

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.columns import Numbers, Words, is_id
from explorer.io.tables.decimals import find_decimals
from explorer.io.tables.doubts import Doubt, quoted
from explorer.io.tables.layout import Layout, Row, filled, is_blank, is_comment
from explorer.io.tables.limits import check_shape
from explorer.io.tables.numbers import is_number, is_word
from explorer.model.reading import ColumnKind, Reading
from explorer.model.table import Column
from explorer.model.words import counted, listed

_TOTALS = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average)\b:?( \(.*\))?")


class FoundWords(Exception):
    """Columns that began with numbers hold categories after all, so the rows must be read again."""

    def __init__(self, places: set[int]) -> None:
        self.places = places


class Builder:
    """Takes the rows below a header, block by block. `words`: the places of columns known to hold categories."""

    def __init__(self, layout: Layout, head: Sequence[Row], reading: Reading, words: set[int]) -> None:
        self.layout, self._reading, self._names = layout, reading, layout.names()
        for name in reading.kinds.keys() - self._names:
            raise InputError(f"There is no column {quoted(name)}. The columns are {listed(self._names, 12)}.")
        asked = {place: reading.kinds[name] for place, name in enumerate(self._names) if name in reading.kinds}
        self._kinds: dict[int, ColumnKind] = layout.declared | asked
        self._asked = asked.keys()
        self._left_out: dict[str, list[int]] = defaultdict(list)
        self.notes: list[str] = []
        body = [row for row in head[:1000] if row.line >= layout.start and len(row.cells) >= layout.width - 1]
        numeric = {place: name for place, name in enumerate(self._names) if self._takes_numbers(place, body, words)}
        marks = dict.fromkeys(numeric, reading.decimal or "")
        if not reading.decimal:
            marks = find_decimals([row for row in body if self._is_data(row.cells)], numeric, reading.separator)
        self.columns = [Numbers(marks[place]) if place in marks else Words() for place in range(layout.width)]
        self.decimal = reading.decimal or ("comma" if "comma" in marks.values() else "point")

    def _takes_numbers(self, place: int, body: Sequence[Row], words: set[int]) -> bool:
        if (kind := self._kinds.get(place)) in ("number", "category") or place in words:
            return kind == "number" and place not in words
        return place in self.layout.numeric or not any(is_word(c) for _, cells in body for c in cells[place:][:1])

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def _is_data(self, cells: Sequence[str]) -> bool:
        if is_blank(cells):
            return False
        # A name such as #7 or #ff0000 is no comment.
        named = len(cells) == self.layout.width > 1 and 0 not in self.layout.numeric and cells[0][1:2].strip()
        return not is_comment(cells) or bool(named and any(map(is_number, cells)))

    def has_other_rows(self, columns: Sequence[Sequence[str]]) -> bool:
        """Whether any row of these full columns is blank, a comment or the header again."""
        first = columns[0]
        header = self.layout.header or [""]
        odd = {cell for cell in set(first) if not cell.strip()[:1].isalnum() or cell.strip() == header[0]}
        rows = ([cells[row].strip() for cells in columns] for row, cell in enumerate(first) if cell in odd)
        return any(cells == header or not self._is_data(cells) for cells in rows)

    def _without_footer(self, rows: list[Row]) -> list[Row]:
        numeric, end = self.layout.numeric, len(rows)
        while numeric and end > 1 and len(rows) - end < 20:
            line, cells = rows[end - 1]
            label = next(filter(None, cells))
            spaced_out = self._reading.separator == "spaces" and len(cells) != self.layout.width
            lone = filled(cells) == 1 < self.layout.width and (
                len(cells) == 1 or cells.index(label) in numeric or " " in label or line > rows[end - 2].line + 1
            )
            if _TOTALS.fullmatch(label) and not any(label in row.cells for row in rows[: end - 1]):
                self._left_out["a summary row"].append(line)
            elif is_word(label) and (lone or (spaced_out and 2 * sum(map(is_number, cells)) < len(numeric) + 2)):
                self._left_out["a note below the table"].append(line)
            else:
                break
            end -= 1
        return rows[:end]

    def _fitted(self, row: Row) -> list[str] | None:
        """The cells of a row that is too long or too short, if it is safe to tell which column each is in."""
        width, (line, cells) = self.layout.width, row
        if len(cells) > width and not any(cells[width:]):
            return cells[:width]
        if len(cells) < width and self._reading.separator not in ("spaces", "aligned"):
            if filled(cells) == 1 and is_word(cells[0]):
                self._left_out["a line of text"].append(line)
                return None
            if not any(place >= len(cells) for place in self.layout.numeric) or not cells[-1]:
                return cells + [""] * (width - len(cells))
        if not self._reading.skip_bad_lines:
            raise Doubt(
                f"There {'is' if len(cells) == 1 else 'are'} {counted(len(cells), 'cell')} on line {line}, "
                f"but the table has {counted(width, 'column')}: {quoted(' | '.join(cells), 60)}.",
                "Mend the line, or leave such lines out with --skip-bad-lines.",
                {"Skip such lines": {"skip_bad_lines": True}},
            )
        self._left_out["cells that do not fit the columns"].append(line)
        return None

    def add_rows(self, rows: Sequence[Row], *, last: bool) -> None:
        layout, lines, kept = self.layout, [], []
        data = [row for row in rows if row.line >= layout.start and self._is_data(row.cells)]
        for row in self._without_footer(data) if last else data:
            if row.cells == layout.header and any(map(is_word, row.cells)):
                self._left_out["a repeated header"].append(row.line)
            elif cells := row.cells if len(row.cells) == layout.width else self._fitted(row):
                lines.append(row.line)
                kept.append(cells)
        if kept:
            self.add_columns(list(zip(*kept, strict=True)), lines)

    def add_columns(self, columns: Sequence[Sequence[str] | Floats], lines: Sequence[int]) -> None:
        check_shape(len(self) + len(lines), self.layout.width)
        for column, cells in zip(self.columns, columns, strict=True):
            if isinstance(column, Words):
                assert not isinstance(cells, np.ndarray)
                column.add(cells)
            elif isinstance(cells, np.ndarray):
                column.add_values(cells)
            else:
                column.add(cells, lines)

    def _judge_strays(self) -> None:
        """A few words among numbers are slips or categories. It matters enough to ask if the column would be an axis."""
        words, axes = set(), 0
        for place, (name, column) in enumerate(zip(self._names, self.columns, strict=True)):
            if isinstance(column, Words) or not (column.strays or axes < 2):
                continue
            numbers = int(np.isfinite(column.values).sum())
            axis = numbers > 0 and self._kind(place, column.column(name)) == "number"
            line, cell = column.first_stray
            stray = f"{quoted(cell)} on line {line}, in column {quoted(name)}, is not a number"
            if column.strays and place in self._asked and self._kinds[place] == "number":
                self.notes.append(f"{stray}. {counted(column.strays, 'such cell')} counted as missing.")
            elif column.strays and axis and axes < 2 and numbers >= min(4 * column.strays, 2 * column.strays**2):
                kinds = dict(self._reading.kinds)
                raise Doubt(
                    f"{stray}, though {counted(numbers, 'other')} there {'is' if numbers == 1 else 'are'}.",
                    f"Mend it, count it as missing with --kind {quote(f'{name}=number')}, "
                    f"or use --kind {quote(f'{name}=category')}.",
                    {
                        "Count it as missing": {"kinds": kinds | {name: "number"}},
                        "Read as categories": {"kinds": kinds | {name: "category"}},
                    },
                )
            elif column.strays:
                words.add(place)
                continue
            axes += axis
        if words:
            raise FoundWords(words)

    def _kind(self, place: int, column: Column) -> ColumnKind:
        if place in self._kinds:
            return self._kinds[place]
        header, numeric = self.layout.header, self.layout.numeric
        unnamed = not place and header is not None and not header[0] and len(header) > 1
        counts = not place and len(numeric) > 2
        return "id" if is_id(column, unnamed_first=unnamed, may_count_rows=counts) else column.kind

    def finish(self) -> tuple[Column, ...]:
        if not len(self):
            raise InputError("It has no rows of data.")
        self._judge_strays()
        columns = []
        for place, (name, gathered) in enumerate(zip(self._names, self.columns, strict=True)):
            checkpoint()
            column = gathered.column(name)
            if not np.isnan(column.values).all():
                columns.append(replace(column, kind=self._kind(place, column)))
            elif self.layout.header and self.layout.header[place]:
                # An empty column must not become an axis, which would skip every row.
                columns.append(replace(column, kind="category", levels=()))
        if not columns:
            raise InputError("It has no data: every cell is empty or missing.")
        for what, lines in self._left_out.items():
            places = listed([str(line) for line in sorted(lines)], 4)
            self.notes.append(f"Left out {'line' if len(lines) == 1 else 'lines'} {places}: {what}.")
        return tuple(columns)
