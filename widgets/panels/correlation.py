"""A click on the heat map also opens the scatter plot of that pair."""

from typing import Any

from softmode.widgets.panels.base import Panel


class CorrelationPanel(Panel):
    def _on_picked(self, changes: dict[str, Any]) -> None:
        super()._on_picked(changes)
        if "pair" in changes:
            self.request("show", "scatter")
