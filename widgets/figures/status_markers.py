"""The shape and colour of each status of the verdict."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.verdict.rules import Status
from softmode.widgets.plotting.spec import Mark, Points, Shape, Whiskers


class Marker(NamedTuple):
    shape: Shape
    colour: str
    hollow: bool
    scale: float  # so that the shapes look equally heavy


STATUS_MARKERS = {
    Status.INTERPRETABLE: Marker(Shape.CIRCLE, "green", False, 1.1),
    Status.NEGLIGIBLE: Marker(Shape.SQUARE, "muted", True, 0.8),
    Status.FRAGILE: Marker(Shape.TRIANGLE_UP, "orange", True, 1.25),
    Status.NOISY: Marker(Shape.CIRCLE, "muted", True, 0.8),
    Status.CANCELLING: Marker(Shape.TRIANGLE_DOWN, "red", False, 1.25),
    Status.ALPHA_DEPENDENT: Marker(Shape.DIAMOND, "orange", False, 1.25),
    Status.UNIDENTIFIED: Marker(Shape.CROSS, "purple", False, 1.25),
}
_NOISY_THOUGH_CLEAR = "noisy (test stricter than bar)"


def status_points(
    x: Array, y: Array, statuses: Sequence[str], size: float, bars: Whiskers | None = None
) -> list[Mark]:
    """With their error `bars`, the legend explains what would seem to contradict those."""
    status_of = np.array(statuses)
    marks: list[Mark] = []
    for status, marker in STATUS_MARKERS.items():
        chosen = status_of == status
        if not chosen.any():
            continue
        label = str(status)
        if status is Status.NOISY and bars and ((bars.low > 0) | (bars.high < 0))[chosen].any():
            label = _NOISY_THOUGH_CLEAR
        if np.isnan(x + y)[chosen].any():
            label += " (no value; drawn at 0)"
        points = Points(
            np.nan_to_num(x[chosen]),
            np.nan_to_num(y[chosen]),
            marker.shape,
            size * marker.scale,
            marker.hollow,
            colour=marker.colour,
            label=label,
        )
        marks.append(points)
    return marks


def interpretable(weights: Array, statuses: Sequence[str]) -> list[int]:
    """Their places, the largest weight first."""
    places = [i for i, status in enumerate(statuses) if status == Status.INTERPRETABLE]
    return sorted(places, key=lambda i: -abs(weights[i]))
