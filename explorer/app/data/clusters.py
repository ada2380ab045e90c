"""The Clusters view's place in the window, and the commands that name clusters and color points."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from explorer.app.actions import Action, Listed
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.controller.controller import Controller
from explorer.description.keys import COLOR_BY, CONTINUE, DESCRIPTION, DISTRIBUTION, GO_TO_END, NAME
from explorer.labs.base.titles import ALGORITHMS
from explorer.model.document import Edit
from explorer.model.frame import Gesture
from explorer.model.words import shortened
from explorer.views.appearance import Appearance
from explorer.views.panels.side_views import SideView, SideViews
from explorer.views.theme import Style

if TYPE_CHECKING:
    from explorer.controller.describing import Describing
    from explorer.views.panels.clusters_view import ClustersView

_TITLE = "Clusters"
_MOST_IN_MENU = 300


class Clusters(Part):
    """ask_for_report: is given the column chosen for the confusion table. view: None until it is first shown."""

    def __init__(
        self,
        controller: Controller,
        appearance: Appearance,
        menus: Menus,
        views: SideViews,
        ask_for_report: Callable[[str | None], None],
    ) -> None:
        self._controller, self._appearance, self._menus = controller, appearance, menus
        self._views, self._ask_for_report = views, ask_for_report
        self.view: ClustersView | None = None
        tip = "What each cluster is, its name, and how far it can be trusted"
        views.add(SideView(_TITLE, tip, self._made_view, self._is_available))
        controller.on_gesture[DESCRIPTION] = self._react

    def _is_available(self) -> bool:
        return self._controller.document.lab in ALGORITHMS

    def _has_run(self) -> bool:
        return self._is_available() and self._controller.run.scene is not None

    def _made_view(self) -> "ClustersView":
        from explorer.views.panels.clusters_view import ClustersView

        self.view = self.view or ClustersView(
            self._controller, Style(self._appearance.theme), self._color_by, self._report
        )
        return self.view

    def actions(self) -> list[Action]:
        return [
            Action("report", "Report…", "File", self._report, ("Ctrl+R",), enabled=self._has_run, group=2),
            Action("name clusters", "Name Clusters", "Edit", self._name_clusters, ("Ctrl+Shift+N",),
                   enabled=self._has_run, group=6),
        ]  # fmt: skip

    def start(self) -> None:
        self._menus.add_list("View/Color Points By", 0, self._colorings)

    def _colorings(self) -> Iterator[Listed]:
        document = self._controller.document
        table = document.dataset.table
        names = () if document.dataset.is_matrix else table.names("category") + table.names("number")
        for name in (None, *names[:_MOST_IN_MENU]):
            text = "Cluster" if name is None else shortened(name, 40)
            yield Listed(text, partial(self._color_by, name), name == document.annotations.color_by)

    def _color_by(self, column: str | None) -> None:
        annotations = replace(self._controller.document.annotations, color_by=column)
        self._controller.edit(Edit("Color Points", annotations=annotations))

    @property
    def shown(self) -> "Describing | None":
        """The state of the view, if it is the one on show."""
        current = self._views.current
        return self._made_view().describing if current and current.title == _TITLE else None

    def show_on_stage(self, topic: str, column: str | None = None) -> None:
        """column: for the confusion table, or the profile's open distribution."""
        self._views.choose(_TITLE, enlarged=True)
        self._made_view().describing.choose(
            topic=topic, column=column if topic == "Profile" else None, against=column if topic == "Confusion" else None
        )

    def _report(self) -> None:
        self._ask_for_report(self.view.describing.choice.against if self.view else None)

    def _name_clusters(self) -> None:
        view = self._made_view()
        view.editor.begin_with_first()
        self._views.choose(_TITLE, enlarged=self._views.enlarged)
        view.describing.choose(topic="Summary")

    def _react(self, gesture: Gesture) -> None:
        kind, details = gesture.key[:2], gesture.key[2:]
        if kind == COLOR_BY:
            self._color_by(*details)
        elif kind == GO_TO_END:
            self._controller.timeline.jump(to_end=True)
        elif kind == CONTINUE:
            self._made_view().describing.resume()
        elif kind == DISTRIBUTION:
            self._made_view().describing.choose(topic="Profile", column=details[0])
        elif kind == NAME:
            self._made_view().editor.begin(*details)
