"""Choices about the open table."""

from explorer.app.actions import Action
from explorer.app.part import Part
from explorer.model.document import Edit


class DataChoices(Part):
    def actions(self) -> list[Action]:
        return [
            Action(
                "standardize",
                "Standardize",
                "Data",
                self._toggle_standardize,
                checked=lambda: self.controller.document.dataset.standardize,
                group=3,
            )
        ]

    def _toggle_standardize(self) -> None:
        dataset = self.controller.document.dataset
        self.controller.edit(Edit("Standardize", dataset=dataset.choose(standardize=not dataset.standardize)))
