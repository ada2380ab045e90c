"""The Lessons menu, and the lesson that is under way."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from explorer.app.actions import Action
from explorer.app.data.clusters import Clusters
from explorer.app.files.workspace import Workspace
from explorer.app.part import Part
from explorer.app.pictures import Pictures
from explorer.asset_folder import ASSETS
from explorer.io.zooms import Zooms
from explorer.teaching.catalog import bundled_titles, find_script
from explorer.teaching.player import LessonPlayer
from explorer.teaching.script import SIDE_VIEWS, TOPIC_SHOWS, Script
from explorer.teaching.staging import Lesson, Slide, stage
from explorer.views.panels.side_views import SideView, ViewWidget
from explorer.views.theme import Style
from explorer.views.widgets.controls import column_in

if TYPE_CHECKING:
    from explorer.views.panels.lesson_bar import LessonBar

# The side view that has the words in a low window. Where it is not offered, choosing it shows the chart.
_PANE = "Lesson"


def _following(script: Script) -> tuple[str, str] | None:
    """The name and title of the next lesson of the course, if this one belongs to it."""
    if script.path is None or not script.path.is_relative_to(ASSETS):
        return None
    return next((after for (name, _), after in pairwise(bundled_titles().items()) if name == script.name), None)


class Lessons(Part):
    """slot: holds the bar, which is built with the first lesson.

    mark_clean: says that what is on screen came from a lesson, so that closing need not ask about it.
    show_lab: shows or hides the plot and its timeline, whose room a slide of words alone takes.
    """

    def __init__(
        self,
        workspace: Workspace,
        pictures: Pictures,
        clusters: Clusters,
        mark_clean: Callable[[], None],
        show_lab: Callable[[bool], None],
    ) -> None:
        self._workspace, self.controller, self.mark_clean = workspace, workspace.controller, mark_clean
        self._pictures, self._show_lab, self._clusters = pictures, show_lab, clusters
        self.player: LessonPlayer | None = None
        self._presenting = self._filling = False
        self._zooms: Zooms = {}
        self._following: tuple[str, str] | None = None
        self.slot = QWidget()
        self.slot.hide()
        pictures.views.add(
            SideView(_PANE, "", self._make_pane, lambda: self.player is not None and self.bar.is_cramped, leads=True)
        )

    def _make_pane(self) -> ViewWidget:
        from explorer.views.panels.lesson_bar import LessonPane

        return LessonPane(self, Style(self._workspace.appearance.theme))

    @cached_property
    def bar(self) -> "LessonBar":
        from explorer.views.panels.lesson_bar import LessonBar

        bar = LessonBar(self, projected=False)
        column_in(self.slot).addWidget(bar)
        return bar

    def actions(self) -> list[Action]:
        def under_way() -> bool:
            return self.player is not None

        return [
            *(
                Action(f"lesson:{name}", f"{number}. {title}", "Lessons/The Course", partial(self.open, name))
                for number, (name, title) in enumerate(bundled_titles().items(), 1)
            ),
            Action("next slide", "Next", "Lessons", self.advance, ("PgDown",), group=3),
            Action("previous slide", "Previous", "Lessons", self.retreat, ("PgUp",), group=3),
            Action("leave lesson", "Leave the Lesson", "Lessons", self.leave, enabled=under_way, group=5),
        ]

    def set_presenting(self, presenting: bool) -> None:
        """While the projector shows the slide, this bar shows the notes."""
        self._presenting = presenting

    def open(self, name: str) -> None:
        self.controller.task("open", "Preparing the lesson", lambda: stage(find_script(name)), self.begin)

    def begin(self, lesson: Lesson) -> None:
        self._following = _following(lesson.script)
        self.player = LessonPlayer(self.controller, lesson, self.show_view)
        self.player.show(0)

    def show_view(self, slide: Slide) -> None:
        """Its data, run, zoom and side view. A zoom made by hand lasts only from a question to its answer."""
        zooms = self._pictures.zooms
        for view in self._zooms if slide.reveals else list(zooms):
            zooms.pop(view, None)
        self._zooms = slide.zooms
        zooms.update(slide.zooms)
        with self.controller.one_announcement():
            places = {slide.document.lab: slide.place}
            self.controller.present(slide.document, "Lesson Step", places, slide.scene.selection)
            if slide.show in TOPIC_SHOWS:
                self._clusters.show_on_stage(TOPIC_SHOWS[slide.show], slide.column)
            else:
                self._pictures.views.choose(SIDE_VIEWS.get(slide.shown, _PANE), enlarged=slide.show == "chart")

    @property
    def arrangement(self) -> str:
        """The `show` that would give the window's present one."""
        views, describing = self._pictures.views, self._clusters.shown
        if views.current is None:
            return "chart" if views.enlarged else "both"
        shows, chosen = (TOPIC_SHOWS, describing.choice.topic) if describing else (SIDE_VIEWS, views.current.title)
        return next((show for show, title in shows.items() if title == chosen), "both")

    @property
    def described_column(self) -> str | None:
        """The `column` that would give the Clusters view as it is on show."""
        if (describing := self._clusters.shown) is None:
            return None
        choice = describing.choice
        column = {"Confusion": describing.against, "Profile": choice.column}.get(choice.topic)
        return column if column in self.controller.document.dataset.table.names() else None

    @property
    def next_lesson(self) -> str:
        return self._following[1] if self._following else ""

    def open_next(self) -> None:
        if self._following:
            self.open(self._following[0])

    def resume(self) -> None:
        if self.player:
            self.player.resume()

    def leave(self) -> None:
        if self.player:
            self.player.leave()
        self.player = None
        self.controller.announce()

    def advance(self) -> None:
        """What a clicker's forward button does: the lesson's next slide or, with no lesson, the next step."""
        if self.player is None:
            self.controller.step_forward()
        elif self.player.walking or self.player.upcoming:
            self.player.advance()
        else:
            self.open_next()

    def retreat(self) -> None:
        if self.player:
            self.player.retreat()
        else:
            self.controller.timeline.step_by(-1)

    def choose(self, index: int) -> None:
        if self.player:
            self.player.choose(index)

    def refresh(self) -> None:
        self.slot.setVisible(self.player is not None)
        if self.player:
            self.player.connect()
            self.bar.restyle(Style(self._workspace.appearance.theme))
            self.bar.refresh(with_notes=self._presenting, under_banner=self.controller.problem is not None)
            if self.player.on_script:
                self.mark_clean()
        filling = self.player is not None and self.bar.fills
        if filling != self._filling:
            self._filling = filling
            self._show_lab(not filling)
            if filling:
                self.bar.setFocus()
            else:
                self.bar.clearFocus()
