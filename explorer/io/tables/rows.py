"""Telling rows of data from comments, totals, notes and lines that do not fit."""

import re
from collections import defaultdict
from collections.abc import Sequence

from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import Ambiguity, quoted
from explorer.io.tables.layout import Row, TableLayout, filled, is_blank, is_comment
from explorer.io.tables.numbers import is_number, is_word, read_number
from explorer.model.reading import Reading
from explorer.model.words import counted, listed

# Totals and notes are looked for in so many rows at the end.
FOOTER_ROWS = 32

_MISFITS = "cells that do not fit the columns"

_FOOTNOTE_MARKS = ("*", "†", "‡", "©", "¹", "²", "³", "(")
_TOTALS = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average):?( \(.*\))?")
_STATISTICS = re.compile(r"(?i)(median|min(imum)?|max(imum)?|count|n|sd|std?\.? ?(dev)?|var(iance)?)\.?:?")


def not_a_table(line: str) -> InputError:
    return InputError(f"It is not a table: it holds lines of text, such as {quoted(line, 60)}.")


def _is_totals(row: Row) -> bool:
    return bool(_TOTALS.fullmatch(next(filter(None, row.cells))))


def _ends_in_totals(rows: Sequence[Row]) -> bool:
    """Apart from lines that hold a single cell."""
    return next((_is_totals(row) for row in reversed(rows) if filled(row.cells) > 1), False)


class RowFilter:
    def __init__(self, layout: TableLayout, reading: Reading) -> None:
        self._layout, self._reading = layout, reading
        self._spaced = reading.separator in ("spaces", "aligned")
        self._left_out: dict[str, list[int]] = defaultdict(list)
        self._rows_seen = 0
        self._first_misfit: Row | None = None
        if layout.above:
            self._left_out["text above the table"] += layout.above

    def is_data(self, cells: Sequence[str]) -> bool:
        if self._layout.only_data:
            return True
        if is_blank(cells):
            return False
        if not is_comment(cells):
            return True
        # A name such as #7 or #ff0000 is no comment.
        named = len(cells) == self._layout.width > 1 and 0 not in self._layout.numeric and cells[0][1:2].strip()
        return bool(named and any(map(is_number, cells)))

    def without_footer(self, rows: list[Row]) -> list[Row]:
        numeric, width, end = self._layout.numeric, self._layout.width, len(rows)
        while numeric and end > 1 and not self._layout.only_data:
            line, cells = rows[end - 1]
            label = next(filter(None, cells))
            apart = len(cells) == 1 or cells.index(label) in numeric or line > rows[end - 2].line + 1
            reads_as_note = ":" in label or label.count(" ") > 2 or label.startswith(_FOOTNOTE_MARKS)
            lone = filled(cells) == 1 < width and (apart or reads_as_note or _ends_in_totals(rows[: end - 1]))
            prose = self._spaced and len(cells) != width and 2 * sum(map(is_number, cells)) < len(numeric) + 2
            # Max and SD are also a name and a state, so they count only below a total or a mean.
            near = rows[max(0, end - 6) : end] if _STATISTICS.fullmatch(label) else rows[end - 1 : end]
            summary = any(map(_is_totals, near))
            if summary and not any(label in row.cells for row in rows[: end - 1]):
                self.leave_out_summary(rows[end - 1])
            elif is_word(label) and (lone or prose):
                self._left_out["a note below the table"].append(line)
            else:
                break
            end -= 1
        return rows[:end]

    def leave_out_summary(self, row: Row) -> None:
        self._left_out["a summary row"].append(row.line)

    def fitted(self, row: Row) -> list[str] | None:
        """One cell for each column, if it is safe to tell which is which. None for a row to leave out."""
        layout, (line, cells) = self._layout, row
        self._rows_seen += 1
        if cells == layout.header and any(map(is_word, cells)):
            self._left_out["a repeated header"].append(line)
            return None
        if len(cells) == layout.width or (len(cells) > layout.width and not any(cells[layout.width :])):
            return cells[: layout.width]
        if self._reading.separator == "tab" and len(cells) > filled(cells) == layout.width:
            # Doubled tabs pad the line.
            return list(filter(None, cells))
        if len(cells) < layout.width:
            if len(cells) == 1 and is_word(cells[0]):
                self._left_out["a line of text"].append(line)
                return None
            lacks_words = not self._spaced and (not cells[-1] or all(place < len(cells) for place in layout.numeric))
            # The lower half of a distance matrix stops at its diagonal.
            on_diagonal = len(cells) - is_word(cells[0]) == line - layout.start + 1 and read_number(cells[-1]) == 0
            if lacks_words or on_diagonal:
                return cells + [""] * (layout.width - len(cells))
        self._first_misfit = self._first_misfit or row
        self._left_out[_MISFITS].append(line)
        return None

    def check_fit(self) -> None:
        """Leaving lines out is offered only if they are a few slips, and not a part of the table."""
        if self._first_misfit is None or self._reading.skip_bad_lines:
            return
        (line, cells), misfits = self._first_misfit, len(self._left_out[_MISFITS])
        words = list(filter(is_word, cells))
        spare_words = 0 if any(word.endswith(",") for word in words) else 2
        is_sentence = self._spaced and len(words) > 2 * sum(map(is_number, cells)) + spare_words
        if is_sentence and 2 * misfits >= self._rows_seen:
            raise not_a_table(" ".join(cells))
        fault = (
            f"There {'is' if len(cells) == 1 else 'are'} {counted(len(cells), 'cell')} on line {line}, "
            f"but the table has {counted(self._layout.width, 'column')}: {quoted(' | '.join(cells), 60)}."
        )
        if misfits > 1:
            fault += f" In all, {misfits:,} of {self._rows_seen:,} lines do not fit."
        if misfits > max(1, self._rows_seen / 10) or 2 * misfits >= self._rows_seen:
            raise InputError(f"{fault} Give each line one cell for each column, and quote any that holds a separator.")
        lines = "that line" if misfits == 1 else f"those {misfits:,} lines"
        advice = f"Mend the file, or leave out {lines} with --skip-bad-lines."
        raise Ambiguity(fault, advice, {f"Skip {lines}": {"skip_bad_lines": True}})

    def notes(self) -> list[str]:
        word = self._layout.line_word
        return [
            f"Left out {word if len(lines) == 1 else f'{word}s'} {listed([str(n) for n in sorted(lines)], 4)}: {what}."
            for what, lines in self._left_out.items()
        ]
