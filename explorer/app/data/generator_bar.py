"""The bar that makes up a shape, and makes it again whenever its count, noise or seed changes."""

from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from explorer.controller.controller import Controller
from explorer.core.shapes import SHAPES
from explorer.io.examples import Example, example_named
from explorer.io.sources import Opened, open_example
from explorer.io.tables.limits import MOST_ROWS
from explorer.labs.base.kinds import Choice, Real, Whole
from explorer.labs.base.settings import SEED, Setting
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.table import Table
from explorer.views.panels.fields import field_for
from explorer.views.widgets.controls import Growing, box, icon_button, label

_MOST_AT_ONCE = 50_000


class GeneratorBar:
    """Each shape starts as the example of its name."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._shapes = {name: example_named(name) for name in SHAPES}
        # Undo brings a table back, and with it the values that made it.
        self._made: WeakKeyDictionary[Table, Example] = WeakKeyDictionary()
        self._current, self._lineage = self._shapes["blobs"], -1
        titles = {name: example.title for name, example in self._shapes.items()}
        settings = (
            Setting("shape", None, Choice(titles), "Shape", "What to generate"),
            Setting("count", 200, Whole(1, MOST_ROWS, lambda _: (2, 1_000)), "Points", "Type a number for more"),
            Setting("noise", 1.0, Real(0, 100, span=lambda _: (0, 4)), "Noise", "1 is the shape's usual scatter"),
            replace(SEED, label="Shape seed", help="The same seed gives the same points"),
        )
        self._fields = {s.name: field_for(s, controller, partial(self._change, s.name)) for s in settings}
        self._fields["shape"].widget.setMinimumWidth(140)
        self._fields["seed"].widget.setFixedWidth(124)
        shape, count, noise, seed = (
            box(label(s.label, "muted"), Growing(self._fields[s.name].widget)) for s in settings
        )
        close = icon_button("close", "Close the generator", lambda: self.widget.hide())
        self.widget = box(shape, Growing(count), Growing(noise), seed, close, look="header", margins=(12, 5), gap=18)
        self.widget.hide()

    def open(self) -> None:
        table = self._controller.document.dataset.table
        alike = next((example for example in self._shapes.values() if example.title == table.title), self._current)
        self._start(self._made.get(table, alike))

    def refresh(self) -> None:
        table = self._controller.document.dataset.table
        if self._made.get(table) and "open" not in self._controller.runner.jobs:
            self._current, self._lineage = self._made[table], table.lineage
        if table.lineage != self._lineage:
            self.widget.hide()
        if not self.widget.isHidden():
            values = {"noise": 1.0, "seed": 0, **(self._current.generate or {})}
            for name, field in self._fields.items():
                field.show(values[name])

    def _start(self, example: Example) -> None:
        def adopt(opened: Opened) -> None:
            self._made[opened.dataset.table] = example
            self.widget.show()
            self._controller.adopt(opened)

        self._controller.task("open", "Generating", partial(open_example, example), adopt)

    def _change(self, name: str, value: Any) -> None:
        if name == "shape":
            self._start(self._shapes[value])
            return
        recipe = {**(self._current.generate or {}), name: value}
        example = self._current = replace(self._current, generate=recipe)
        standardize = self._controller.document.dataset.standardize

        def swap(fresh: Dataset) -> None:
            # With the same lineage, the view and the centers placed by hand stay where they are.
            table = replace(fresh.table, lineage=self._lineage)
            self._made[table] = example
            self._controller.edit(Edit("Generate Points", dataset=fresh.choose(table=table, standardize=standardize)))

        if recipe["count"] > _MOST_AT_ONCE:
            self._controller.task("open", "Generating", example.dataset, swap)
        else:
            self._controller.runner.cancel("open")
            swap(example.dataset())
