"""What the Compare lab stores: for each pane an algorithm, a seed and that algorithm's own settings."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from explorer.labs.base.kinds import Choice, Custom, Flag, TypedList, Whole, require
from explorer.labs.base.setting_words import deciding, settings_in_words
from explorer.labs.base.settings import SEED, checked, overlay, setting
from explorer.labs.base.titles import ALGORITHMS
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit
from explorer.model.words import number

MOST_PANES = 4
LETTERS = "ABCD"


class Pane(NamedTuple):
    lab: str
    seed: int
    values: tuple[tuple[str, Any], ...]


def _clean(stored: Any) -> tuple[Pane, ...]:
    panes = []
    for lab, seed, values in stored:
        require(lab in ALGORITHMS)
        panes.append(Pane(lab, SEED.check(seed), tuple(checked(lab_named(lab).declared, dict(values)).items())))
    require(2 <= len(panes) <= MOST_PANES)
    return tuple(panes)


def _panes_in_words(panes: tuple[Pane, ...]) -> str:
    def words(letter: str, pane: Pane) -> str:
        lab = lab_named(pane.lab)
        settings = lab.settings_class(**dict(pane.values))
        phrases = settings_in_words(lab, settings, {}, pane.seed)
        return f"{letter}, {ALGORITHMS[pane.lab]} ({' · '.join(phrases)})"

    return "; ".join(map(words, LETTERS, panes))


def _hand_edits_in_words(panes: tuple[Pane, ...]) -> str:
    phrases = []
    for letter, pane in zip(LETTERS, panes, strict=False):
        for name, value in pane.values:
            declared = lab_named(pane.lab).declared[name]
            phrases.append(f"{letter}, {declared.label}: {declared.kind.words(value)}")
    return " · ".join(phrases)


_PANES = Custom(f"2 to {MOST_PANES} panes, each [lab, seed, settings]", _clean, spell=_panes_in_words)
_HAND_EDITS = replace(_PANES, spell=_hand_edits_in_words)


@dataclass(frozen=True)
class Settings:
    pane: int = setting(0, Whole(0, MOST_PANES - 1), "Pane", "The pane being edited", place="stored", reruns=False)
    panes: tuple[Pane, ...] = setting(
        (),
        _PANES,
        "Panes",
        'As JSON: [["kmeans", 0, {"k": 2}], ["em", 0, {"k": 2}]] gives each its lab, seed and settings',
        place="command",
    )
    by_hand: tuple[Pane, ...] | None = setting(
        None, _HAND_EDITS, "Hand edits", "Settings tied to these points", place="stored", lost_with=("source",)
    )
    disagreement: bool = overlay(True, "Mark disagreement", "Ring the points on which the panes differ")

    @property
    def edited(self) -> int:
        return min(self.pane, len(self.panes) - 1)

    def documents(self, data: Dataset) -> list[Document]:
        by_hand = {(index, pane.lab): pane.values for index, pane in enumerate(self.by_hand or ())}
        return [
            Document(data, pane.lab, {pane.lab: dict(pane.values + by_hand.get((index, pane.lab), ()))}, pane.seed)
            for index, pane in enumerate(self.panes)
        ]


def first_panes(document: Document) -> tuple[Pane, ...]:
    """Until they are edited, the panes look for as many clusters as the k-means lab does."""
    values = tuple(item for item in document.settings.get("kmeans", {}).items() if item[0] == "k")
    return Pane("kmeans", 0, values), Pane("linkage", 0, values)


def stored(documents: list[Document]) -> dict[str, Any]:
    """The settings that hold these panes. What new data would void is kept apart, so that it can be dropped."""

    def part(document: Document, by_hand: bool) -> Pane:
        declared, values = lab_named(document.lab).declared, document.settings.get(document.lab, {})
        kept = (item for item in values.items() if bool(declared[item[0]].lost_with) == by_hand)
        return Pane(document.lab, document.seed, tuple(kept))

    edited = [part(document, True) for document in documents]
    return {"panes": [part(d, False) for d in documents], "by_hand": edited if any(p.values for p in edited) else None}


def with_pane_edited(settings: Settings, data: Dataset, index: int, edit: Edit) -> dict[str, Any]:
    documents = settings.documents(data)
    before = documents[index]
    if edit.lab and edit.lab != before.lab and "k" in lab_named(edit.lab).declared:
        # A fair comparison keeps the number of clusters.
        k = getattr(lab_named(before.lab).settings(before), "k", None)
        edit = Edit(edit.name, {"k": k} if k else {}, lab=edit.lab)
    documents[index] = apply(before, Edit(edit.name, edit.settings, lab=edit.lab, seed=edit.seed))
    return stored(documents) | {"pane": index}


def describe(document: Document) -> str:
    """The algorithm, and the settings that set this pane apart."""
    lab = lab_named(document.lab)
    settings, words = lab.settings(document), [ALGORITHMS[document.lab]]
    for index, (declared, value) in enumerate(deciding(lab, settings)):
        if value is None or (index > 0 and value == declared.default):
            continue
        if declared.clearable or isinstance(declared.kind, TypedList):
            words += [] if "by hand" in words else ["by hand"]
        elif isinstance(declared.kind, Choice):
            words.append(declared.kind.options[value])
        elif isinstance(declared.kind, Flag):
            words.append(declared.label if value else f"no {declared.label}")
        elif len(symbol := declared.label.split()[-1]) > 1:
            words.append(f"{declared.label[0].lower()}{declared.label[1:]} {number(value)}")
        elif words[-1].endswith(f" {symbol}"):
            words[-1] += f" = {number(value)}"
        else:
            words.append(f"{symbol} = {number(value)}")
    return ", ".join([*words, *([f"seed {document.seed}"] if document.seed else [])])
