"""The bundled examples: one TOML file each in assets/examples, beside its data if it is not generated."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from explorer.assets import ASSETS
from explorer.core.errors import InputError
from explorer.core.shapes import SHAPES, generate
from explorer.io.tables import read_table
from explorer.model.dataset import Dataset
from explorer.model.document import Values
from explorer.model.table import Column, Table

_FOLDER = ASSETS / "examples"


@dataclass(frozen=True)
class Example:
    """generate: the arguments of `shapes.generate`; without them the data is NAME.csv.
    data: the choices of a Dataset, such as `columns` and `truth`.
    lab: the lab to open, for an example made for one.
    settings: for each lab, settings that suit this data.
    """

    name: str
    title: str
    teaches: str
    order: int
    credit: str = ""
    generate: Mapping[str, Any] | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    lab: str | None = None
    settings: Mapping[str, Values] = field(default_factory=dict)

    def dataset(self) -> Dataset:
        choices = {name: tuple(value) if isinstance(value, list) else value for name, value in self.data.items()}
        if self.generate is None:
            dataset = Dataset.of(read_table(_FOLDER / f"{self.name}.csv"))
        else:
            dataset = generated(**self.generate)
        return dataset.choose(table=replace(dataset.table, title=self.title, credit=self.credit), **choices)


def generated(shape: str, count: int, noise: float = 1.0, seed: int = 0) -> Dataset:
    """A made-up shape, with its groups as the known classes if it has any."""
    points, classes = generate(shape, count, noise, seed)
    table = Table.of_points(points, title=SHAPES[shape].title)
    if not classes.any():
        return Dataset.of(table)
    levels = tuple(f"group {index + 1}" for index in range(classes.max() + 1))
    return Dataset(
        table.with_column(Column("class", "category", classes.astype(float), levels)), ("x", "y"), truth="class"
    )


def _names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def example_named(name: str) -> Example:
    if name not in _names():
        raise InputError(f'There is no example "{name}". The examples are {", ".join(_names())}.')
    return Example(name, **tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")))


def examples() -> list[Example]:
    return sorted(map(example_named, _names()), key=lambda example: example.order)
