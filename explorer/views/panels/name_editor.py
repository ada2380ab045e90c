"""A field over a cluster's name in the summary. Enter keeps what was typed, Tab goes on, and Escape gives up."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from explorer.controller.describing import Describing
from explorer.description.figures.subject import Subject
from explorer.description.keys import NAME
from explorer.model.annotations import LONGEST_NAME
from explorer.views.plot.canvas import Canvas
from explorer.views.widgets.controls import named

_LEAST_WIDTH = 180


class NameEditor(QLineEdit):
    def __init__(self, canvas: Canvas, describing: Describing) -> None:
        super().__init__(canvas, maxLength=LONGEST_NAME)
        named(self, "Cluster name")
        self._canvas, self._describing = canvas, describing
        self._editing: tuple[Subject, int] | None = None
        self._waiting = self._names_all = False
        self.hide()

    def begin_with_first(self) -> None:
        """As soon as the summary is there. Enter then goes on too, or the next name would be typed as shortcuts."""
        self._waiting = self._names_all = True

    def begin(self, cluster: int) -> None:
        self._keep()
        subject = self._describing.subject
        if not (subject and cluster in subject.clustering.listed):
            self._close()
        else:
            self._editing = subject, cluster
            self.setText(subject.names.get(cluster, ""))
            index = next(group.index for group in subject.clusters if group.cluster == cluster)
            self.setPlaceholderText(f"Cluster {cluster + 1}: {subject.clustering.profile.sentence(index)}")
            self.selectAll()
            self._place(cluster)
            self.show()
            self.setFocus()

    def refresh(self) -> None:
        subject = self._describing.subject
        if self._waiting and subject and self._describing.is_current:
            self._waiting = False
            if subject.clustering.has_clusters:
                self.begin(subject.clusters[0].cluster)
        elif self._editing and subject and subject.clustering.lab is self._editing[0].clustering.lab:
            self._place(self._editing[1])
        elif self._editing:
            self._close()

    def _place(self, cluster: int) -> None:
        """Over the cluster's cell. If that is scrolled out of sight, wide enough to say which cluster is meant."""
        canvas, height = self._canvas, self.sizeHint().height()
        cells = (target.rect for target in canvas.targets() if target.key == (*NAME, cluster))
        if cell := next((rect.toRect() for rect in cells if not rect.isEmpty()), None):
            width = min(max(cell.width(), _LEAST_WIDTH), canvas.width() - cell.left())
            self.setGeometry(cell.left(), cell.center().y() - height // 2, width, height)
        else:
            self.setGeometry(0, canvas.height() - height, canvas.width(), height)

    def _keep(self) -> None:
        editing, self._editing = self._editing, None
        if editing and self.text() != editing[0].names.get(editing[1], ""):
            self._describing.rename(*editing, self.text())

    def _close(self) -> None:
        self._keep()
        self._names_all = False
        # Or hiding would pass the focus to the next control, which would keep the arrow keys from the timeline.
        self.clearFocus()
        self.hide()

    def _go_on(self, steps: int) -> None:
        assert self._editing
        subject, cluster = self._editing
        clusters = [group.cluster for group in subject.clusters]
        place = clusters.index(cluster) + steps
        if 0 <= place < len(clusters):
            self.begin(clusters[place])
        else:
            self._close()

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and self._editing):
            return super().event(event)
        is_press = event.type() == QEvent.Type.KeyPress
        match event.key():
            case Qt.Key.Key_Escape if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
            case Qt.Key.Key_Escape if is_press:
                self._editing = None
                self._close()
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if is_press and self._names_all:
                self._go_on(1)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if is_press:
                self._close()
            case Qt.Key.Key_Tab | Qt.Key.Key_Backtab if is_press:
                self._go_on(1 if event.key() == Qt.Key.Key_Tab else -1)
            case _ if event.type() == QEvent.Type.ShortcutOverride and event.matches(QKeySequence.StandardKey.Save):
                # What is being typed is part of what is saved.
                self._close()
            case _:
                return super().event(event)
        return True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._editing and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._close()
