"""The clusters against the levels of a column."""

import numpy as np

from explorer.core.agreement import adjusted_rand_index
from explorer.core.group_statistics import rows_by_group
from explorer.description.columns import levels_of
from explorer.description.figures.subject import Subject
from explorer.model.prose import Block, Cell, Row, Text, note
from explorer.model.words import counted, number, percent, shortened

_MOST_ACROSS_ON_PAPER = 12


def confusion_table(subject: Subject, column: str) -> list[Block]:
    """Raises TooManyLevels."""
    clustering = subject.clustering
    levels = levels_of(clustering.data, column)
    known = levels.codes >= 0
    if not known.any():
        return [note(f'Column "{column}" has no values.')]
    width = len(levels.titles)
    by_level = rows_by_group(levels.codes + 1, width + 1)[1:]
    headings = (
        Cell(shortened(title, 14), bold=True, rows=rows, tip=title)
        for title, rows in zip(levels.titles, by_level, strict=True)
    )
    table: list[Row] = [["Cluster", *headings]]
    for group in subject.groups:
        parts = [group.rows[places] for places in rows_by_group(levels.codes[group.rows] + 1, width + 1)[1:]]
        total = sum(map(len, parts))
        cells = (
            Cell(f"{len(rows):,}", tint="accent", rows=rows, strength=0.06 + 0.44 * len(rows) / total,
                 tip=f"{percent(len(rows) / total)} of this cluster is {title}")
            if len(rows) else Cell("0", "muted")
            for title, rows in zip(levels.titles, parts, strict=True)
        )  # fmt: skip
        table.append([subject.heading(group), *cells])
    heading = f"Clusters against {shortened(column, 40)}"
    if known.sum() > 1:
        heading += f": adjusted Rand index {number(round(adjusted_rand_index(clustering.labels, levels.codes), 3))}"
    sentences = ["The index is 1 for the same groups and about 0 for chance."]
    if gaps := int(np.count_nonzero(~known)):
        sentences.append(f"It and the table leave out {counted(gaps, 'row')} with no value.")
    if subject.live:
        sentences.append("Click a cell to select its points.")
    sheets = subject.sheets(table, "lc", _MOST_ACROSS_ON_PAPER)
    return [Text(heading, bold=True), *sheets, *subject.coverage(), note(" ".join(sentences))]
