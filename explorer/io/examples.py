"""The bundled examples: one TOML file each in assets/examples, beside its data if it is not generated."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from explorer.asset_folder import ASSETS
from explorer.core.errors import InputError
from explorer.core.shapes import generate
from explorer.io.tables.reader import read_table
from explorer.labs.base.titles import LAB_TITLES
from explorer.model.dataset import Dataset
from explorer.model.default_columns import NEEDLESS_COLUMNS
from explorer.model.document import Values
from explorer.model.table import Column, Table

_FOLDER = ASSETS / "examples"
_LABS_WITH_K = ("kmeans", "linkage", "em", "kmedoids", "spectral", "axioms")


@dataclass(frozen=True)
class Example:
    """generate: the arguments of `shapes.generate`; without them the data is the file NAME with `suffix`.
    needless_columns: add a column of noise and a copy of the first generated one, for Features to weed out.
    data: the choices of a Dataset, such as `columns` and `truth`.
    lab: the lab to open, for an example made for one.
    settings: for each lab, settings that suit this data. In the file, `k = 2` gives that to every lab with a k.
    samples: for a lab that is clearer on few points, how many it uses.
    """

    name: str
    title: str
    teaches: str
    order: int
    credit: str = ""
    generate: Mapping[str, Any] | None = None
    suffix: str = ".csv"
    needless_columns: bool = False
    data: Mapping[str, Any] = field(default_factory=dict)
    lab: str | None = None
    settings: Mapping[str, Values] = field(default_factory=dict)
    samples: Mapping[str, int] = field(default_factory=dict)

    def dataset(self) -> Dataset:
        choices = {name: tuple(value) if isinstance(value, list) else value for name, value in self.data.items()}
        if self.generate is None:
            table = read_table(_FOLDER / f"{self.name}{self.suffix}")
        else:
            points, classes = generate(**self.generate)
            table = Table.of_points(points)
            if self.needless_columns:
                table = _with_needless_columns(table)
            if classes.any():
                levels = tuple(f"group {index + 1}" for index in range(classes.max() + 1))
                table = table.with_column(Column("class", "category", classes.astype(float), levels))
                choices = {"truth": "class"} | choices
        return Dataset.of(replace(table, title=self.title, credit=self.credit)).choose(**choices)


def _with_needless_columns(table: Table) -> Table:
    x = table["x"].values
    noise = np.random.default_rng(0).uniform(x.min(), x.max(), len(x))
    added = (Column(name, "number", values) for name, values in zip(NEEDLESS_COLUMNS, (noise, x), strict=True))
    return replace(table, columns=(*table.columns, *added))


def _names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def example_named(name: str) -> Example:
    if name not in _names():
        raise InputError(f'There is no example "{name}". The examples are {", ".join(_names())}.')
    entries = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    if k := entries.pop("k", None):
        entries["settings"] = {lab: {"k": k} for lab in _LABS_WITH_K} | entries.get("settings", {})
    return Example(name, **entries)


def examples() -> list[Example]:
    return sorted(map(example_named, _names()), key=lambda example: example.order)


def example_groups() -> dict[str, list[Example]]:
    """Under their headings: those that suit any lab, then those made for one, in the order of the tabs."""
    headings = LAB_TITLES | dict.fromkeys(("kmeans", "em"), "k-means and EM")
    groups: dict[str, list[Example]] = {heading: [] for heading in ("Shapes", "Real data", *headings.values())}
    for example in examples():
        groups[headings[example.lab] if example.lab else "Real data" if example.credit else "Shapes"].append(example)
    return {heading: members for heading, members in groups.items() if members}
