"""The tab that chooses the plot's axes, which is there when more than two columns are clustered."""

from explorer.controller.controller import Controller
from explorer.views.appearance import Appearance
from explorer.views.panels.side_views import SideView, ViewWidget
from explorer.views.theme import Style


def axes_tab(controller: Controller, appearance: Appearance) -> SideView:
    def make() -> ViewWidget:
        from explorer.views.panels.axes_view import AxesView

        return AxesView(controller, Style(appearance.theme))

    def available() -> bool:
        document = controller.document
        return len(document.data.coordinates) > 2 and controller.lab.plots_the_data(document)

    return SideView("Axes", "Principal components, their loadings, and other views of the columns", make, available)
