"""Actions are data: menus, toolbars and the list of shortcuts all come from these tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from explorer.controller.history import Moment
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import LAB_TITLES
from explorer.views.theme import THEMES

if TYPE_CHECKING:
    from explorer.app.window import MainWindow

MENUS = ("File", "Edit", "Data", "Run", "View", "Lessons", "Help")


@dataclass(frozen=True)
class Action:
    """menu: its title, or "Menu/Submenu". group: orders a menu; a line separates one group from the next.

    keys: shortcuts in Qt's portable spelling, in which Ctrl is ⌘ on macOS.
    """

    name: str
    text: str | Callable[[], str]
    menu: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str | Callable[[], str] = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    group: int = 0


def _naming(verb: str, moments: list[Moment]) -> str:
    return f"{verb} {moments[-1].name}" if moments else verb


def edit_actions(window: "MainWindow") -> list[Action]:
    controller, history = window.controller, window.controller.history
    return [
        Action("undo", lambda: _naming("Undo", history.past), "Edit", partial(controller.travel, back=True),
               ("Ctrl+Z",), "undo", lambda: bool(history.past)),
        Action("redo", lambda: _naming("Redo", history.future), "Edit", partial(controller.travel, back=False),
               ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda: bool(history.future)),
        *(
            Action(tool.name, tool.title, "Edit", partial(controller.choose_tool, tool), (tool.shortcut,), tool.name,
                   checked=partial(lambda tool: controller.tool is tool, tool), group=5)
            for tool in TOOLS
        ),
    ]  # fmt: skip


def run_actions(window: "MainWindow") -> list[Action]:
    controller, timeline = window.controller, window.controller.timeline
    return [
        Action("forward", "Step Forward", "Run", partial(timeline.step_by, 1), ("Right",), "forward",
               lambda: timeline.has_next),
        Action("back", "Step Back", "Run", partial(timeline.step_by, -1), ("Left",), "back",
               lambda: timeline.has_previous),
        Action("play", lambda: "Pause" if controller.playback.playing else "Play", "Run", timeline.toggle_play,
               ("Space",), lambda: "pause" if controller.playback.playing else "play",
               lambda: timeline.has_next or timeline.has_previous),
        Action("first", "Go to Start", "Run", partial(timeline.jump, to_end=False), ("Home",), "first",
               lambda: timeline.has_previous),
        Action("last", "Go to End", "Run", partial(timeline.jump, to_end=True), ("End",), "last",
               lambda: timeline.has_next),
        *(
            Action(name, title, "Run", partial(controller.choose_lab, name), (f"Ctrl+{index + 1}",),
                   checked=partial(lambda name: controller.document.lab == name, name), group=1)
            for index, (name, title) in enumerate(LAB_TITLES.items())
        ),
    ]  # fmt: skip


def view_actions(window: "MainWindow") -> list[Action]:
    playback = window.controller.playback
    return [
        Action("fit", "Fit the Data", "View", window.fit, ("F",), "fit"),
        Action("zoom in", "Zoom In", "View", partial(window.stage.zoom, 1.3), ("Ctrl++", "Ctrl+=")),
        Action("zoom out", "Zoom Out", "View", partial(window.stage.zoom, 1 / 1.3), ("Ctrl+-",)),
        Action("motion", "Animate Steps", "View", lambda: setattr(playback, "motion", not playback.motion),
               checked=lambda: playback.motion, group=2),
        *(
            Action(name, theme.title, "View", partial(window.set_theme, name),
                   checked=partial(lambda name: window.theme_name == name, name), group=3)
            for name, theme in THEMES.items()
        ),
    ]  # fmt: skip
