"""Which files some data was made from, so that nothing made from it replaces them."""

from pathlib import Path

from explorer.io.sources import Opened
from explorer.model.table import Table


def file_of(table: Table) -> set[Path]:
    return {table.origin.source} if table.origin and isinstance(table.origin.source, Path) else set()


def files_behind(opened: Opened) -> set[Path]:
    """A session stores no path, but its data's title names the table, which often lies beside it."""
    if opened.path is None:
        return file_of(opened.dataset.table)
    title = opened.dataset.table.title
    if opened.whole and title.isprintable():
        return {opened.path, opened.path.parent / Path(title).name}
    return {opened.path}
