"""What the monkey has got to, read from the window and from the files that were written."""

from PySide6.QtWidgets import QApplication, QComboBox, QMenu

from explorer.app.teaching.worked_step import PAPER_KINDS
from explorer.controller.tools.toolbar import TOOLS
from explorer.description.topics import TOPICS
from explorer.export.formats import ALL_FORMATS, REPORT_FORMATS
from explorer.labs.base.titles import LAB_TITLES
from explorer.views.panels.lesson_editor import LessonEditor
from explorer.views.panels.practice_page import PracticePage
from explorer.views.panels.table.editor import Editor
from explorer.views.plot.canvas import Canvas
from tests.monkey.errands import SIDE_VIEWS

EXPORTS = {
    *(f"export {key}" for key in ALL_FORMATS),
    *(f"report {suffix}" for suffix in REPORT_FORMATS),
    *(f"worked solution {suffix}" for suffix in PAPER_KINDS.values()),
    *("worksheet", "answer key", "lesson page", "exercise sheet", "own lesson", "homework"),
}


def states(window, monkey):
    """For each state that the monkey should get the window into, whether it is in it."""
    controller, views, projector = window.controller, window.pictures.views, window.presenter.projector
    document, run, focus = controller.document, controller.run, QApplication.focusWidget()
    data, settings, describing = document.dataset, document.settings.get(document.lab, {}), window.clusters.shown
    view = (current := views.current) and current.title
    page, popup = window.centralWidget().currentWidget(), QApplication.activePopupWidget()
    practicing = window.practice.practicing if isinstance(page, PracticePage) else None
    last_edit = controller.history.past[-1].name if controller.history.past else ""
    return {
        **{lab: lab == document.lab for lab in LAB_TITLES},
        **{f"{count} points": count == len(document.data) for count in range(3)},
        **{title: title == view for title in SIDE_VIEWS},
        **{topic: describing and describing.choice.topic == topic for topic in TOPICS},
        "side view on the stage": views.enlarged and view,
        "chart on the stage": views.enlarged and not view,
        "stale": run.stale,
        "playing": controller.playback.playing,
        "refused": run.error,
        "matrix": data.is_matrix,
        "typing in a table": isinstance(focus, Editor) and not data.is_matrix,
        "typing in a matrix": isinstance(focus, Editor) and data.is_matrix,
        "prepared": last_edit.startswith("Prepare"),
        "names": run.names,
        "typed start": last_edit == "Change Initial centroids",
        "coins": settings.get("family") == "binomial",
        "picture": data.table.picture,
        "lesson": window.lessons.player,
        "exercise": practicing and not practicing.can_resume and practicing.page.question.verdict.text(),
        "your turn": practicing and not any(m.isVisible() for m in page.findChildren(QComboBox)),
        "lesson editor": focus and any(isinstance(each, LessonEditor) for each in _ancestors(focus)),
        "presenting": projector,
        "projector's bar": projector and projector.bar.widget.isVisible(),
        "projector's settings": projector and projector.bar.shows_settings,
        "overview": projector and isinstance(popup, QMenu) and popup.parent() is projector,
        "plot by keys": isinstance(focus, Canvas),
        "carried by keys": isinstance(focus, Canvas) and focus.keyboard.carries,
        "drawn by mouse": monkey.held and controller.dragging and controller.tool is not TOOLS[0],
        "dragged by touch": monkey.is_touching and controller.dragging,
        "text size": controller.problem and controller.problem.message.startswith("The text size"),
    }


def _ancestors(widget):
    while widget := widget.parentWidget():
        yield widget


def exports_in(folder, written):
    """written: the kind of each path that was asked for."""
    made = [kind for path, kind in written.items() if path.is_file() or any(path.glob("*/*"))]
    return made + ["homework" for _ in folder.glob("Homework*/sheets")]
