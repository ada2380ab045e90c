"""Each cluster's name and size, what sets it apart, and its most typical and most doubtful members."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Ints
from explorer.description.clustering import MOST_FOR_TYPICAL
from explorer.description.figures.subject import Subject
from explorer.description.keys import NAME
from explorer.description.lab_clustering import Group
from explorer.model.prose import Block, Cell, Row, Sheet, note
from explorer.model.words import percent, shortened

_MEMBERS_SHOWN = 3


def _name(subject: Subject, group: Group) -> Cell:
    if group.cluster < 0 or not subject.live:
        return subject.heading(group)
    invitation = f"{group.title} Add a name".replace(" ", "\N{NO-BREAK SPACE}")
    cell = (
        Cell(group.title.replace(" ", "\N{NO-BREAK SPACE}", 1), bold=True) if group.name else Cell(invitation, "accent")
    )
    return replace(cell, swatch=group.ink, key=(*NAME, group.cluster), rows=group.rows, tip="Click to type a name")


def _members(subject: Subject, rows: Ints) -> Cell:
    names = (shortened(subject.clustering.data.name_of(row), 18) for row in rows.tolist())
    return Cell(", ".join(names) or "–", rows=rows, tip="Click to select them" if len(rows) else "")


def _extremes(subject: Subject, group: Group) -> Row:
    """No member is called both."""
    if group.cluster < 0:
        return ["", ""]
    clustering, count = subject.clustering, min(_MEMBERS_SHOWN, max(1, len(group.rows) // 2))
    typical = clustering.by_centrality[group.index][:count]
    scored = np.setdiff1d(group.rows[~np.isnan(clustering.silhouettes[group.rows])], typical)
    doubtful = scored[np.argsort(clustering.silhouettes[scored], kind="stable")[:count]]
    return [_members(subject, typical), _members(subject, doubtful)]


def summary(subject: Subject, *, with_members: bool = True) -> list[Block]:
    clustering, groups = subject.clustering, subject.groups
    total, profile = len(clustering.data), clustering.profile
    rows: list[Row] = [["Cluster", "Points", *(["What sets it apart"] if profile.columns else [])]]
    for group in groups:
        size = Cell(f"{len(group.rows):,}\N{NO-BREAK SPACE}({percent(len(group.rows) / total, 2)})", rows=group.rows)
        sentence = profile.sentence(group.index) if len(group.rows) < total else "it holds every point"
        rows.append([_name(subject, group), size, *([sentence] if profile.columns else [])])
    if not with_members:
        return [Sheet(rows, "l"), *subject.coverage()]
    extremes: list[Row] = [
        ["Most typical", "Most doubtful"],
        *(_extremes(subject, group) for group in groups),
    ]
    if subject.wide:
        sheets = [Sheet([[*row, *more] for row, more in zip(rows, extremes, strict=True)], "l")]
    else:
        headings: Row = ["Cluster", *map(subject.heading, subject.clusters)]
        sheets = [Sheet(rows, "l"), Sheet([[h, *more] for h, more in zip(headings, extremes, strict=False)], "l")]
    meaning = "Typical: the least summed distance to the other members. Doubtful: the lowest silhouette."
    if clustering.is_estimated or clustering.sizes.max() > MOST_FOR_TYPICAL:
        meaning += " In large clusters they are found in a sample."
    return [*sheets, *subject.coverage(), note(meaning)]
