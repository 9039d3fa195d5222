"""Bring the manifest of an older project up to the present format, one format at a time.

A new setting with a default needs nothing here. To change what is stored, add a function to `_MIGRATIONS`,
and a project saved in the new format to the tests' data.
"""

import math
from collections.abc import Callable
from typing import Any

from softmode.analysis.messages import InputError
from softmode.analysis.settings import Settings
from softmode.analysis.verdict.rules import INTERVAL_ERRORS

type Manifest = dict[str, Any]


def _from_format_1(manifest: Manifest) -> Manifest:
    """Format 1 stored any value of these settings, and ignored it or failed only once it was used."""
    unchecked = (
        Settings.alpha,
        Settings.order,
        Settings.resample,
        Settings.groups,
        Settings.inef_method,
        Settings.tolerance,
        Settings.derivative,
        Settings.window,
        Settings.method,
        Settings.n_features,
        Settings.max_vif,
        Settings.holdout,
        Settings.target,
        Settings.cluster,
        Settings.row_weight,
    )
    settings = dict(manifest["settings"])
    for setting in unchecked:
        try:
            setting.checked(settings.get(setting.name, setting.default))
        except InputError:
            del settings[setting.name]
    pins = list(map(_pin_from_format_1, manifest["pins"]))
    return {**manifest, "settings": settings, "pins": pins, "more_tables": [], "new_rows": None, "styles": []}


def _pin_from_format_1(pin: Manifest) -> Manifest:
    """It held the bootstrap's mean and SD of the ridge weights, or NaN, and nothing else of its model."""
    features = []
    for name, mean, std in zip(pin["features"], pin["weights"], pin["errors"], strict=True):
        ridge = None
        if math.isfinite(mean) and math.isfinite(std):
            ridge = [mean, mean - INTERVAL_ERRORS * std, mean + INTERVAL_ERRORS * std]
        elif math.isfinite(mean):
            ridge = [mean, None, None]
        features.append({"name": name, "label": name, "ridge": ridge})
    curve = {"alphas": pin["alphas"], "max_vif": pin["max_vif"]}
    return {"name": pin["label"], **curve, "features": features, "model": None, "table": None}


_MIGRATIONS: dict[int, Callable[[Manifest], Manifest]] = {1: _from_format_1}  # by the format that each takes
PROJECT_FORMAT = max(_MIGRATIONS) + 1


def migrated(manifest: Manifest) -> Manifest:
    for old_format in range(manifest["format"], PROJECT_FORMAT):
        manifest = _MIGRATIONS[old_format](manifest)
    return manifest
