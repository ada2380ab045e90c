"""The Worked step tab, and copying and exporting what it shows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QFrame

from explorer.app.actions import Action
from explorer.app.dialogs import file_stem
from explorer.app.files.workspace import Workspace
from explorer.app.part import Part
from explorer.model.calculation import Calculation
from explorer.model.frame import Frame, Page
from explorer.model.prose import Block, Text
from explorer.views.panels.side_views import SideView
from explorer.views.plot.canvas import Canvas
from explorer.views.plot.scrolling_canvas import ScrollingCanvas
from explorer.views.theme import Style
from explorer.views.widgets.controls import Spacer, box, button, column_in

PAPER_KINDS = {"PDF": ".pdf", "LaTeX": ".tex", "Web page": ".html"}


class _Tab(QFrame):
    def __init__(self, page: ScrollingCanvas, commands: QFrame) -> None:
        super().__init__()
        self.page = page
        layout = column_in(self)
        layout.addWidget(page, 1)
        layout.addWidget(commands)

    def refresh(self) -> None:
        self.page.refresh()

    def restyle(self, style: Style) -> None:
        self.page.restyle(style)


class WorkedStep(Part):
    def __init__(
        self, workspace: Workspace, add_view: Callable[[SideView], None], take_turn: Callable[[], None]
    ) -> None:
        self._workspace, self._controller, self._take_turn = workspace, workspace.controller, take_turn
        self._known: tuple[object, Calculation | None] = None, None
        add_view(
            SideView("Worked step", "This step as you would write it on paper", self._make_tab, self._is_available)
        )

    def actions(self) -> list[Action]:
        enabled = self._is_available
        return [
            Action("copy worked", "Copy Worked Step", "Edit", self._copy, enabled=enabled, group=3),
            Action("export worked", "Export Worked Solution…", "File", self._ask_to_export, enabled=enabled, group=2),
        ]

    def _calculation(self) -> Calculation | None:
        """Kept for as long as the frame is, since the menus and the tabs ask at every refresh."""
        controller, scene = self._controller, self._controller.run.scene
        if self._known[0] is not controller.frame:
            self._known = controller.frame, controller.lab.calculation(scene) if scene else None
        return self._known[1]

    def _is_available(self) -> bool:
        return self._calculation() is not None

    def _blocks(self) -> list[Block]:
        calculation = self._calculation()
        return [Text(calculation.title, bold=True), *calculation.working()] if calculation else []

    def _page(self, _frame: Frame) -> Page:
        return Page(self._blocks())

    def _make_tab(self) -> _Tab:
        canvas = Canvas(self._controller, self._page, Style(self._workspace.appearance.theme), "Worked step by hand")
        self._controller.on_motion.append(canvas.redraw)
        commands = (
            button("Your turn", self._take_turn, "Do the next step yourself", "link"),
            Spacer(),
            button("Copy", self._copy, "Copy this step's tables", "link"),
            button("Export…", self._ask_to_export, "The whole run as a worked solution, in PDF or LaTeX", "link"),
        )
        return _Tab(ScrollingCanvas(canvas), box(*commands, look="paper", margins=(8, 2)))

    def _copy(self) -> None:
        from explorer.export.html_blocks import blocks_html
        from explorer.teaching.paper_text import blocks_text

        content, blocks = QMimeData(), self._blocks()
        content.setText(blocks_text(blocks))
        content.setHtml(blocks_html(blocks))
        QApplication.clipboard().setMimeData(content)
        self._workspace.say("Copied the worked step")

    def _ask_to_export(self) -> None:
        from explorer.export.papers import write_paper
        from explorer.teaching.worked_solution import worked_solution

        document, lab = self._controller.document, self._controller.lab

        def write(path: Path) -> str:
            return write_paper(path, worked_solution(document.lab, lab.scene(document)))

        self._workspace.ask_to_export(PAPER_KINDS, f"{file_stem(document.dataset.table.title)} worked", write)
