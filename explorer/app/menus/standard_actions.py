"""The Edit, Run and View menus."""

from collections.abc import Callable
from functools import partial

from explorer.app.actions import Action
from explorer.controller.controller import Controller
from explorer.controller.history import Snapshot
from explorer.controller.playback import Playback
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import TABS
from explorer.views.appearance import Appearance
from explorer.views.panels.lab_tabs import LabTabs
from explorer.views.plot.canvas import Canvas
from explorer.views.theme import THEMES


def _naming(verb: str, moments: list[Snapshot]) -> str:
    return f"{verb} {moments[-1].name}" if moments else verb


def edit_actions(controller: Controller) -> list[Action]:
    history = controller.history
    return [
        Action("undo", lambda: _naming("Undo", history.past), "Edit", controller.undo,
               ("Ctrl+Z",), "undo", lambda: bool(history.past)),
        Action("redo", lambda: _naming("Redo", history.future), "Edit", controller.redo,
               ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", lambda: bool(history.future)),
        *(
            Action(tool.name, tool.title, "Edit/Tool", partial(controller.choose_tool, tool), (tool.shortcut,),
                   tool.name, checked=partial(lambda tool: controller.tool is tool, tool), group=5)
            for tool in TOOLS
        ),
    ]  # fmt: skip


def run_actions(controller: Controller, tabs: LabTabs) -> list[Action]:
    timeline = controller.timeline
    return [
        Action("forward", "Step Forward", "Run", controller.step_forward, ("Right",), "forward",
               lambda: timeline.has_next or controller.sequel is not None),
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
            Action(name, title, "Run", partial(tabs.choose, name), (f"Ctrl+{number}",),
                   checked=partial(tabs.is_current, name), group=1)
            for number, (name, title) in enumerate(TABS.items(), 1)
        ),
    ]  # fmt: skip


def view_actions(playback: Playback, appearance: Appearance, stage: Canvas, fit: Callable[[], None]) -> list[Action]:
    return [
        Action("fit", "Fit the Data", "View", fit, ("F",), "fit"),
        Action("zoom in", "Zoom In", "View", partial(stage.zoom, 1.3), ("Ctrl++", "Ctrl+=")),
        Action("zoom out", "Zoom Out", "View", partial(stage.zoom, 1 / 1.3), ("Ctrl+-",)),
        Action("motion", "Animate Steps", "View", playback.toggle_motion,
               checked=lambda: playback.motion, group=2),
        *(
            Action(name, theme.title, "View", partial(appearance.choose, name),
                   checked=partial(lambda name: appearance.theme_name == name, name), group=3)
            for name, theme in THEMES.items()
        ),
    ]  # fmt: skip
