"""Names that this computer cannot print."""

from collections.abc import Sequence

from PySide6.QtGui import QTextLayout

from explorer.model.words import listed
from explorer.teaching.homework.students import Student, labels_of
from explorer.views.theme import THEMES, Style


def _has_letters(text: str) -> bool:
    """Laying it out brings in every installed font. Glyph 0 is the box."""
    layout = QTextLayout(text, Style(THEMES["light"]).font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def font_warning(title: str, students: Sequence[Student]) -> str:
    """Empty if the sheets show every name. There must be a QGuiApplication."""
    texts = [title, *labels_of(students)]
    # The window cannot show these letters either, so a name's place in the list tells whose it is.
    places = [f"student {n} ({text})" if n else "the title" for n, text in enumerate(texts) if not _has_letters(text)]
    if not places:
        return ""
    return (
        f"No installed font has the letters of {listed(places, 4)}, so the PDFs show boxes there. "
        "Install such a font or spell it in other letters, and make the set again."
    )
