"""The list of figures. Its names are those of the panels, the help topics and the exported files."""

from collections.abc import Callable
from dataclasses import dataclass

from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures import (
    coalitions,
    compare,
    correlation,
    eigenmodes,
    importance,
    prediction,
    ridge_trace,
    scatter,
    selection,
    soft_modes,
    toy,
    uncertainty,
    verdict,
    vif_roughness,
    weights,
)
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Figure


@dataclass(frozen=True)
class Entry:
    title: str
    draw: Callable[[Results, View], Figure]
    steps: tuple[str, ...]  # what it needs beyond the data and its order
    tables: tuple[str, ...]  # its numbers, the main table first
    follows_alpha: bool = True


FIGURES = {
    "correlation": Entry("Correlation", correlation.draw, ("modes",), ("correlation",), False),
    "eigenmodes": Entry("Eigenmodes", eigenmodes.draw, ("grid",), ("eigenmodes",)),
    "weights": Entry("Weights", weights.draw, ("path", "bootstrap", "verdict"), ("weights",)),
    "vif_roughness": Entry(
        "VIF and roughness", vif_roughness.draw, ("path", "roughness", "gvif"), ("vif", "alpha_path")
    ),
    "importance": Entry(
        "Importance (INEF)",
        importance.draw,
        ("importance", "group_shares", "inef_intervals", "measures"),
        ("importance", "gain_by_size"),
        False,
    ),
    "verdict": Entry("Verdict", verdict.draw, ("verdict",), ("verdict", "group_verdict"), False),
    "prediction": Entry(
        "Prediction", prediction.draw, ("path", "validation", "bootstrap"), ("prediction", "predictions")
    ),
    "ridge_trace": Entry(
        "Ridge trace", ridge_trace.draw, ("path", "validation", "bootstrap"), ("ridge_trace",)
    ),
    "uncertainty": Entry(
        "Uncertainty", uncertainty.draw, ("path", "uncertainty", "bootstrap"), ("uncertainty",)
    ),
    "soft_modes": Entry("Soft modes", soft_modes.draw, ("path", "belsley"), ("soft_modes",)),
    "coalitions": Entry("Coalitions", coalitions.draw, ("importance",), ("gain_by_size",), False),
    "selection": Entry(
        "Selection",
        selection.draw,
        ("selection", "comparison", "stability"),
        ("selection", "selection_stability"),
        False,
    ),
    "compare": Entry("Compare", compare.draw, ("path", "bootstrap"), ("compare",)),
    "toy": Entry("Toy models", toy.draw, (), ("toy",), False),
    "scatter": Entry("Scatter plot", scatter.draw, (), ("scatter",), False),
}
