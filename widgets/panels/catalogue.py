"""The list of panels. A figure that needs no controls of its own gets the plain one."""

from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.coalitions import CoalitionsPanel
from softmode.widgets.panels.compare import ComparePanel
from softmode.widgets.panels.correlation import CorrelationPanel
from softmode.widgets.panels.importance import ImportancePanel
from softmode.widgets.panels.scatter import ScatterPanel
from softmode.widgets.panels.selection import SelectionPanel
from softmode.widgets.panels.soft_modes import SoftModesPanel
from softmode.widgets.panels.toy import ToyPanel
from softmode.widgets.panels.verdict import VerdictPanel

_PANELS: dict[str, type[Panel]] = {
    "coalitions": CoalitionsPanel,
    "compare": ComparePanel,
    "correlation": CorrelationPanel,
    "importance": ImportancePanel,
    "scatter": ScatterPanel,
    "selection": SelectionPanel,
    "soft_modes": SoftModesPanel,
    "toy": ToyPanel,
    "verdict": VerdictPanel,
}


def make_panel(name: str) -> Panel:
    return _PANELS.get(name, Panel)(name)
