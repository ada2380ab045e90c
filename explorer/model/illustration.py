"""A figure among the text of a report or a worksheet."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from explorer.model.frame import Figure
from explorer.model.geometry import Bounds


@dataclass(frozen=True, eq=False)
class Illustration:
    """height: in pixels, on a page 700 wide. description: for those who cannot see it. zooms: by `Plot.view`."""

    figure: Figure
    height: int
    description: str = ""
    zooms: Mapping[Hashable, Bounds] = field(default_factory=dict)
