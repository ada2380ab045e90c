"""Problems and progress, shown without blocking anything."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from explorer.controller.controller import Controller
from explorer.views.widgets.controls import Growing, box, button, icon_button, label, literal

_MOST_CURES = 3


class Banner:
    """Names a problem's cause and offers its cure."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.message = label(wrap=True)
        self.message.setAccessibleName("Problem")
        self._cures: list[tuple[str, Callable[[], None]]] = []
        self._buttons = [button("Cure", partial(self._apply_cure, index)) for index in range(_MOST_CURES)]
        close = icon_button("close", "Dismiss", controller.dismiss)
        self.widget = box(Growing(self.message), *self._buttons, close, look="banner", margins=(12, 6))
        self.widget.hide()

    def _apply_cure(self, index: int) -> None:
        self._cures[index][1]()

    def refresh(self) -> None:
        # The banner moves the plot, which must not happen under the pointer.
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

    def refresh(self) -> None:
        job = next((job for job in reversed(self._controller.runner.jobs.values()) if job.title), None)
        if job is None:
            self._delay.stop()
            self.widget.hide()
            return
        self._title.setText(f"{job.title}…")
        self._bar.setMaximum(0 if job.fraction is None else 100)
        self._bar.setValue(round(100 * (job.fraction or 0)))
        if self.widget.isHidden() and not self._delay.isActive():
            self._delay.start()
