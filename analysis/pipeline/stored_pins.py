"""A pin as it stands in a project's manifest. Its table is stored apart."""

from dataclasses import asdict
from typing import Any

from softmode.analysis.pipeline.pins import Interval, Pin, PinnedFeature, PinnedModel, PinnedScore, Target
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.analysis.verdict.rules import Status

type Stored = dict[str, Any]


def stored_pin(pin: Pin) -> Stored:
    return {
        "name": pin.name,
        "alphas": pin.alphas,
        "max_vif": pin.max_vif,
        "features": [vars(feature) for feature in pin.features],
        "model": asdict(pin.model) if pin.model else None,
    }


def restored_pin(stored: Stored, table: Table | None) -> Pin:
    """Raises LookupError, TypeError or ValueError if it is damaged."""
    alphas = tuple(map(float, stored["alphas"]))
    max_vif = tuple(map(float, stored["max_vif"]))
    if not stored["features"] or len(alphas) != len(max_vif) or not any(alpha > 0 for alpha in alphas):
        raise ValueError("a pin is not whole")
    features = tuple(map(_feature, stored["features"]))
    model = _model(stored["model"]) if stored["model"] else None
    return Pin(str(stored["name"]), alphas, max_vif, features, model, table)


def _feature(stored: Stored) -> PinnedFeature:
    return PinnedFeature(
        name=str(stored["name"]),
        label=str(stored["label"]),
        status=Status(stored["status"]) if stored.get("status") else None,
        ols=_interval(stored.get("ols")),
        raw_ols=_interval(stored.get("raw_ols")),
        ridge=_interval(stored.get("ridge")),
    )


def _interval(stored: list[Any] | None) -> Interval | None:
    if stored is None:
        return None
    estimate, low, high = stored
    if low is None or high is None:
        return Interval(float(estimate), None, None)
    return Interval(float(estimate), float(low), float(high))


def _model(stored: Stored) -> PinnedModel:
    converted: Stored = {
        "settings": Settings().changed(**stored["settings"]),
        "target": Target(**stored["target"]) if stored["target"] else None,
        "score": PinnedScore(**stored["score"]) if stored["score"] else None,
        "terms": tuple(stored["terms"]),
    }
    return PinnedModel(**(stored | converted))
