"""The items of a canvas's scene: one for each plot and page of its figure, reused from one frame to the next."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QGraphicsScene

from explorer.model.frame import Figure, plots_in
from explorer.views.plot.arrangement import Address, Placed
from explorer.views.plot.content import ViewState
from explorer.views.plot.items import PageItem
from explorer.views.plot.pane import PlotPane
from explorer.views.plot.pointer import Pointer
from explorer.views.prose.laid_out import LaidOut
from explorer.views.prose.scrolling import Scrolled


class FigureItems:
    def __init__(self, scene: QGraphicsScene, pointer: Pointer, state: ViewState) -> None:
        self._scene, self._pointer, self._state = scene, pointer, state
        self.panes: dict[Address, PlotPane] = {}
        self.pages: dict[Address, PageItem] = {}
        # A PlotItem takes milliseconds to make, so one that falls out of use waits here.
        self._spare_panes: list[PlotPane] = []
        self._spare_pages: list[PageItem] = []

    def show(self, parts: Sequence[Placed], *, new_step: bool) -> None:
        self._retire({each.address for each in parts if each.plot}, pages={each.address for each in parts})
        for each in parts:
            page, rect = each.page, each.rect
            if each.plot is None:
                self._show_page(each.address, page, rect)
                continue
            self._show_page(each.address, page, QRectF(rect.x(), rect.y(), page.width, page.height))
            pane = self.panes.pop(each.address, None) or self._fresh_pane()
            self.panes[each.address] = pane
            pane.content.show(each.plot, new_step=new_step)
            pane.place(rect.adjusted(0, page.height, 0, 0))

    @property
    def _editable(self) -> list[PlotPane]:
        return [pane for pane in self.panes.values() if pane.content.plot.editable]

    def editable_region(self) -> QRegion:
        region = QRegion()
        for pane in self._editable:
            region += pane.viewport.rect.toAlignedRect()
        return region

    def show_editable(self, figure: Figure | None) -> list[PlotPane]:
        """Give those panes the figure's plots, with nothing moved. None of them, if the figure has other ones."""
        panes, plots = self._editable, [plot for plot in plots_in(figure) if plot.editable]
        if [pane.content.plot.view for pane in panes] != [plot.view for plot in plots]:
            return []
        for pane, plot in zip(panes, plots, strict=True):
            pane.content.show(plot, new_step=False)
        return panes

    def _retire(self, plots: set[Address], pages: set[Address]) -> None:
        """Put away the items at any other address."""
        for address in self.panes.keys() - plots:
            pane = self.panes.pop(address)
            pane.release()
            self._spare_panes.append(pane)
        for address in self.pages.keys() - pages:
            page = self.pages.pop(address)
            page.hide()
            self._spare_pages.append(page)

    def _fresh_pane(self) -> PlotPane:
        if self._spare_panes:
            pane = self._spare_panes.pop()
            pane.show()
        else:
            pane = PlotPane(self._pointer, self._state)
            self._scene.addItem(pane)
        return pane

    def _show_page(self, address: Address, laid: LaidOut, rect: QRectF) -> None:
        item = self.pages.get(address)
        page = Scrolled(laid, rect, self._state.style, item.page.offset if item else QPointF())
        if item is None and self._spare_pages:
            item = self._spare_pages.pop()
            item.show()
        elif item is None:
            item = PageItem(self._pointer, page)
            self._scene.addItem(item)
        self.pages[address] = item
        item.show_page(page)
