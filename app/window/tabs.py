"""The tabs, in the order of the work. Each is an arrangement of panels."""

from enum import StrEnum

from softmode.analysis.pipeline.answer import Topic


class Tab(StrEnum):
    OVERVIEW = "Overview"
    DATA = "Data"
    VERDICT = "Verdict"
    SMALL_MODEL = "Small model"
    PREDICTION = "Prediction"
    IMPORTANCE = "Importance"
    WHY = "Why"
    COMPARE = "Compare"  # it appears with the first pin


type Cell = str | tuple[str, ...]  # a panel, or several above each other, of which the first is the largest

# Rows of cells, with their relative widths.
LAYOUTS: dict[Tab, list[dict[Cell, float]]] = {
    Tab.OVERVIEW: [
        {"correlation": 1, "eigenmodes": 1, "vif_roughness": 1},
        {"weights": 1.55, "importance": 1},
    ],
    Tab.DATA: [{"table": 1.15, ("spectra", "scatter"): 1}],
    Tab.VERDICT: [{"coefficients": 1}, {"verdict": 1, "checks": 1.35}],
    Tab.SMALL_MODEL: [{"shortlists": 1, "selection": 1}],
    Tab.PREDICTION: [{"prediction": 1, "residuals": 1.4, "curves": 1}, {"new_rows": 1}],
    Tab.IMPORTANCE: [{"importance": 1.4, "coalitions": 1}],
    Tab.WHY: [{"soft_modes": 1.1, "toy": 1}, {"ridge_trace": 1.2, "alpha_scores": 1, "uncertainty": 1}],
    Tab.COMPARE: [{"compare": 1}],
}

ROW_HEIGHTS = {Tab.VERDICT: (1.48, 1)}  # relative; the rows of other tabs are equally high

PURPOSES = {
    Tab.OVERVIEW: "How the features hang together, and what that does to the weights",
    Tab.DATA: "The table, its columns and its spectra",
    Tab.VERDICT: "The coefficient table to publish, what can be believed, and the checks",
    Tab.SMALL_MODEL: "Which features act, and a small model that can be read",
    Tab.PREDICTION: "How well it predicts, where it fails, and predictions for new rows",
    Tab.IMPORTANCE: "Each feature's fair share of R²",
    Tab.WHY: "Why correlated features make weights swing",
    Tab.COMPARE: "Pinned models side by side",
}

EVIDENCE = {  # the panel that a card leads to
    Topic.PREDICTION: "prediction",
    Topic.COEFFICIENTS: "coefficients",
    Topic.VERDICT: "verdict",
    Topic.SHORTLISTS: "shortlists",
    Topic.CHECKS: "checks",
    Topic.COLLINEARITY: "vif_roughness",
}


def stack_of(cell: Cell) -> tuple[str, ...]:
    return (cell,) if isinstance(cell, str) else cell


def panels_of(tab: Tab) -> list[str]:
    return [name for row in LAYOUTS[tab] for cell in row for name in stack_of(cell)]
