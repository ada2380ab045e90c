"""The numbers that a lesson's text and answers may use. All come from a real run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from explorer.core.agreement import adjusted_rand_index
from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.markdown import LONGEST_TEXT, parsed
from explorer.model.words import listed, number, percent, shortened
from explorer.teaching.templates import FACT, filled

# For one text, so that a short file cannot grow without bound by quoting a long fact again and again.
_MOST_FACTS = 200
_LONGEST_FACT = 1_000
_MOST_LISTED = 6
_MOST_IN_A_SET = _MOST_GROUPS = 12


def as_set(data: Dataset, rows: Ints) -> str:
    names = list(map(data.name_of, rows[:_MOST_IN_A_SET]))
    return "{" + ", ".join([*names, "…"] if len(rows) > _MOST_IN_A_SET else names) + "}"


def _groups(data: Dataset, labels: Ints) -> list[str]:
    """The first few clusters, in the order of their first points."""
    found, firsts = np.unique(labels, return_index=True)
    in_order = found[firsts.argsort()][:_MOST_GROUPS]
    return [as_set(data, np.flatnonzero(labels == label)) for label in in_order if label >= 0]


@dataclass(frozen=True, eq=False)
class Facts:
    """previous: those of the slide before, as `previous.NAME`.

    remarks: what `fill` has had to leave as it was typed, for the author to hear of.
    """

    lab: Lab[Any, Any]
    scene: Scene[Any, Any]
    previous: "Facts | None"
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def _of_end(self) -> Mapping[str, Any]:
        return self.lab.report(self.scene.at_last_step())

    @cached_property
    def _of_step(self) -> Mapping[str, Any]:
        lab, scene, data = self.lab, self.scene, self.scene.data
        facts: dict[str, Any] = {}
        if (labels := lab.labels(scene)) is not None:
            sizes = np.bincount(labels[labels >= 0])
            facts |= {"sizes": sizes, "largest": sizes.max(initial=0), "smallest": min(sizes[sizes > 0], default=0)}
            facts["groups"] = _groups(scene.data, labels)
            if data.classes is not None and (data.classes >= 0).sum() > 1:
                facts["ari"] = adjusted_rand_index(labels, data.classes)
        return facts | lab.facts(scene)

    @cached_property
    def _given(self) -> Mapping[str, Any]:
        scene = self.scene
        settings = {name: getattr(scene.settings, name) for name in self.lab.declared}
        return settings | {"n": len(scene.data), "seed": scene.seed}

    @cached_property
    def _all(self) -> Mapping[str, Any]:
        trace = self.scene.trace
        return {**self._given, "steps": trace.length - 1 - trace.opening, **self._of_end, **self._of_step}

    def is_to_come(self, name: str) -> bool:
        """Whether it tells of the run's end, which this step has not reached."""
        if self.scene.at_end or name in self._of_step or name not in self._of_end:
            return False
        return name not in self._given or repr(self._given[name]) != repr(self._of_end[name])

    @property
    def names(self) -> list[str]:
        return list(self._all)

    def __contains__(self, path: str) -> bool:
        first, _, rest = path.partition(".")
        return rest in self.previous if first == "previous" and self.previous else first in self._all

    def __getitem__(self, path: str) -> Any:
        first, _, rest = path.partition(".")
        if first == "previous" and self.previous:
            return self.previous[rest]
        if first not in self._all:
            raise InputError(f'There is no fact "{first}" here. The facts are {", ".join(self._all)}.')
        value = self._all[first]
        try:
            for part in filter(None, rest.split(".")):
                value = value[part] if isinstance(value, Mapping) else value[int(part)]
        except (LookupError, TypeError, ValueError):
            raise InputError(f'The fact "{first}" has no part "{rest}".') from None
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else value

    def value_of(self, written: Any) -> Any:
        """A literal, or the fact that "{name}" stands for."""
        match = re.fullmatch(FACT, written) if isinstance(written, str) else None
        return self[match["name"]] if match else written

    def fill(self, template: str, *, inline: bool = False) -> str:
        """Markdown with the facts put in. Its formulas are typeset now, which spares the window's thread."""
        asked = count(1)

        def lookup(name: str, style: str | None) -> str | None:
            if next(asked) > _MOST_FACTS:
                raise InputError(f"A text has a limit of {_MOST_FACTS} facts.")
            if name in self:
                return self.in_words(name, style)
            self.remarks.append(f"There is no fact {{{name}}} here, so it is shown as typed.")
            return None

        text = filled(shortened(template, LONGEST_TEXT + 1), lookup)
        if len(text) > LONGEST_TEXT:
            self.remarks.append(f"A text is cut off after {LONGEST_TEXT:,} characters.")
        for formula in parsed(text, inline).formulas:
            if formula.typeset is None:
                self.remarks.append(f"{shortened(formula.written, 60)} cannot be typeset, so it is shown as typed.")
        return text

    def in_words(self, name: str, style: str | None = None) -> str:
        return shortened(self._words(self[name], style), _LONGEST_FACT)

    def _words(self, value: Any, style: str | None) -> str:
        if isinstance(value, Sequence) and not isinstance(value, str):
            # The rest are only counted, so they need no words.
            first = [self._words(item, style) for item in value[:_MOST_LISTED]]
            return listed([*first, *value[_MOST_LISTED:]], _MOST_LISTED) or "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int):
            is_row = style == "names" and 0 <= value < len(self.scene.data)
            return self.scene.data.name_of(value) if is_row else f"{value:,}"
        if isinstance(value, float):
            return percent(value, 2) if style == "%" else number(value, int(style) if style and style.isdigit() else 4)
        return str(value)
