"""Problems and progress, shown without blocking anything."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QProgressBar

from explorer.controller.controller import Controller
from explorer.views.widgets.controls import Growing, box, button, icon_button, label, literal

_MOST_CURES = 3
_LEAST_MESSAGE_WIDTH = 340


class Banner:
    """Names a problem's cause and offers its cure."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.message = label(wrap=True)
        self.message.setAccessibleDescription("Problem")
        self._cures: list[tuple[str, Callable[[], None]]] = []
        self._buttons = [button("Cure", partial(self._apply_cure, index)) for index in range(_MOST_CURES)]
        close = icon_button("close", "Dismiss", controller.dismiss)
        self._words_and_cures = box(Growing(self.message), *self._buttons, gap=4)
        self.widget = box(Growing(self._words_and_cures), close, look="banner", margins=(12, 6))
        self.widget.hide()

    def place(self, top: int, width: int) -> None:
        """Across its parent. The buttons go under the words where they would leave those too little room."""
        taken = sum(made.sizeHint().width() for made in self._buttons if not made.isHidden())
        layout, directions = self._words_and_cures.layout(), QBoxLayout.Direction
        assert isinstance(layout, QBoxLayout)
        layout.setDirection(directions.LeftToRight if width - taken > _LEAST_MESSAGE_WIDTH else directions.TopToBottom)
        self._words_and_cures.updateGeometry()
        self.widget.setGeometry(0, top, width, self.widget.heightForWidth(width))
        self.widget.raise_()

    def _apply_cure(self, index: int) -> None:
        self._cures[index][1]()

    def refresh(self) -> None:
        # It must not appear under the pointer.
        if self._controller.dragging:
            return
        problem = self._controller.problem
        self.widget.setVisible(problem is not None)
        if problem:
            self.message.setText(problem.message)
            self._cures = [(problem.cure_label, problem.cure), *problem.others] if problem.cure else []
            for made, (text, _) in zip(self._buttons, self._cures, strict=False):
                made.setText(literal(text))
                made.setAccessibleName(text)
            for index, made in enumerate(self._buttons):
                made.setVisible(index < len(self._cures))


class Progress:
    """Appears only for work that lasts, so that a quick run causes no flicker."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._title = label(look="muted")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(70)
        self._bar.setAccessibleName("Progress")
        self.widget = box(self._title, self._bar, icon_button("close", "Cancel", controller.cancel_work), gap=6)
        self.widget.hide()
        self._delay = QTimer(self.widget, singleShot=True, interval=300)
        self._delay.timeout.connect(self.widget.show)
        self._job: object = None

    def refresh(self) -> None:
        job = next((job for job in reversed(self._controller.runner.jobs.values()) if job.title), None)
        # A drag is a stream of short runs. Each change of a visible bar would also paint the window once more.
        if job is None or (self._controller.dragging and job is not self._job):
            self._delay.stop()
            self.widget.hide()
        self._job = job
        if job is None:
            return
        self._title.setText(f"{job.title}…")
        self._bar.setMaximum(0 if job.fraction is None else 100)
        self._bar.setValue(round(100 * (job.fraction or 0)))
        if self.widget.isHidden() and not self._delay.isActive():
            self._delay.start()
