"""A lab declares its settings once. The form, the command line, sessions and lessons all read that declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeVar

from explorer.core.errors import InputError
from explorer.labs.base.kinds import Choice, Flag, Kind, TypedList, Whole
from explorer.labs.base.titles import ALGORITHMS
from explorer.model.dataset import Dataset
from explorer.model.document import Values

T = TypeVar("T")

# In the form; under More; as a toggle chip; as tabs over the chart; as tabs over the stage, each with a timeline that
# starts afresh; only on the command line; only in files.
Place = Literal["main", "more", "chips", "tabs", "modes", "command", "stored"]
Loss = Literal["source", "points", "seed"]


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    kind: Kind
    label: str
    help: str
    place: Place = "main"
    reruns: bool = True
    shown: Callable[[Any], bool] | None = None
    resets: tuple[str, ...] = ()
    implies: Callable[[Any], Values] | None = None
    lost_with: tuple[Loss, ...] = ()
    goes_to: int | None = None
    clearable: bool = False
    pins: tuple[str, ...] = ()
    relabel: Callable[[Any], str | None] | None = None

    @property
    def option(self) -> str:
        return "--" + self.name.replace("_", "-")

    def is_shown(self, settings: Any) -> bool:
        return self.shown is None or self.shown(settings)

    def label_for(self, settings: Any) -> str:
        return (self.relabel and self.relabel(settings)) or self.label

    def check(self, value: Any) -> Any:
        return None if value is None and self.default is None else self._accept(self.kind.check, value, self.name)

    def parse(self, text: str, called: str) -> Any:
        return self._accept(self.kind.parse, text, called)

    def typed(self, text: str, data: Dataset, called: str) -> Any:
        """As `parse`, but a list may also be written as a textbook would, and name the data's points."""
        if not isinstance(self.kind, TypedList):
            return self.parse(text, called)
        value = self.kind.read(text, data)
        return self._accept(lambda _: self.kind.check(value), text, called)

    def _accept(self, convert: Callable[[Any], Any], given: Any, called: str) -> Any:
        try:
            return convert(given)
        except (ValueError, TypeError, LookupError, OverflowError):
            raise InputError(f'{called} must be {self.kind.wanted}, not "{str(given)[:60]}".') from None


def setting(
    default: T,
    kind: Kind,
    label: str,
    help: str,
    *,
    place: Place = "main",
    reruns: bool = True,
    shown: Callable[[Any], bool] | None = None,
    resets: tuple[str, ...] = (),
    implies: Callable[[Any], Values] | None = None,
    lost_with: tuple[Loss, ...] = (),
    goes_to: int | None = None,
    clearable: bool = False,
    pins: tuple[str, ...] = (),
    relabel: Callable[[Any], str | None] | None = None,
) -> T:
    """A field of a lab's frozen settings class. A default of None means automatic.

    reruns: False if only `frame` and `report` read it, so that changing it keeps the trace.
    shown: given all the settings, whether the form shows this one.
    resets: settings that return to their defaults when this one is set, unless they are set with it.
    implies: given the new value, other values that must go with it.
    lost_with: it returns to its default with new data or columns, with any edit of the points, or with a new seed.
    goes_to: the place on the timeline to stand at when it is changed in the form.
    clearable: it has no editor, yet decides the result, so the form shows it while it is set, and can clear it.
    pins: automatic settings that depend on this one being automatic. When the form sets it, they keep their values.
    relabel: given all the settings, another label if it means something else under them.
    """
    declared = Setting(
        "",
        default,
        kind,
        label,
        help,
        place,
        reruns,
        shown,
        resets,
        implies,
        lost_with,
        0 if place == "modes" else goes_to,
        clearable,
        pins,
        relabel,
    )
    return field(default=default, metadata={"setting": declared})


def overlay(default: bool, label: str, help: str) -> bool:
    """A chip that adds something to the picture."""
    return setting(default, Flag(), label, help, place="chips", reruns=False)


def declarations(settings_class: Any) -> Mapping[str, Setting]:
    return {entry.name: replace(entry.metadata["setting"], name=entry.name) for entry in fields(settings_class)}


def checked(declared: Mapping[str, Setting], values: Values) -> dict[str, Any]:
    if unknown := [name for name in values if name not in declared]:
        raise InputError(f'There is no setting "{unknown[0]}". The settings are {", ".join(declared)}.')
    return {name: declared[name].check(value) for name, value in values.items()}


def _contradiction(first: Setting, second: Setting) -> InputError:
    message = "{} and {} contradict each other. Give only one of them."
    return InputError(
        message.format(first.label, second.label), command_line=message.format(first.option, second.option)
    )


def changed(declared: Mapping[str, Setting], current: Values, changes: Values) -> dict[str, Any]:
    """The values that differ from the defaults once `changes` and their consequences are made."""
    given = checked(declared, changes)
    settled, causes = dict(given), {name: name for name in given}
    for name, value in given.items():
        implies = declared[name].implies
        for other, implied in (implies(value) if implies and value is not None else {}).items():
            if settled.setdefault(other, declared[other].check(implied)) != implied:
                raise _contradiction(declared[causes[other]], declared[name])
            causes.setdefault(other, name)
    reset = {other for name in given for other in declared[name].resets}
    merged = {name: value for name, value in current.items() if name not in reset} | settled
    return {name: value for name, value in merged.items() if value != declared[name].default}


# Heads the form of a lab that is nested in another.
ALGORITHM = Setting("algorithm", None, Choice(ALGORITHMS), "Algorithm", "For the pane with the colored border")
# One seed serves every lab, so it lives in the Document and not among a lab's settings.
SEED = Setting("seed", 0, Whole(0, 2**32 - 1), "Seed", "The same seed gives the same random choices")


# A command with the key (TYPE_IN, a setting's name) leaves the cursor in that field.
TYPE_IN = "type"
