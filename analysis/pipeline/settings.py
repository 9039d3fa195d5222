"""Every choice that changes a number."""

import base64
import fnmatch
import zlib
from dataclasses import dataclass, fields
from numbers import Integral, Real
from types import UnionType
from typing import Any, get_args, get_origin

import numpy as np

from softmode.analysis import limits
from softmode.analysis.arrays import Array
from softmode.analysis.dataset.choices import Preparation
from softmode.analysis.dataset.groups import Grouping
from softmode.analysis.dataset.prepare import as_tuples
from softmode.analysis.linear.ridge import VIF_LIMIT, as_alphas
from softmode.analysis.messages import InputError, unknown


@dataclass(frozen=True, kw_only=True)
class Settings(Preparation):
    alpha: float | None = None  # None: the default
    order: str | tuple[str, ...] | None = None  # None, "clustered", or term names
    resample: str = "auto"
    n_resamples: int = 500
    sample_size: int | None = None  # None: all rows
    seed: int = 0

    groups: Grouping = None
    n_bands: int = 10
    controls: tuple[str, ...] = ()
    inef_method: str = "auto"
    tolerance: float = 1e-3
    ridge_game: bool = False
    intervals: bool = False
    more_measures: bool = False

    n_features: int = 10
    method: str = "search"
    max_vif: float = VIF_LIMIT
    holdout: float = 0.5
    force_in: tuple[str, ...] = ()
    force_out: tuple[str, ...] = ()
    judged_rows: str | None = None  # once a selection is applied: the rows that it never saw, packed

    def __post_init__(self) -> None:
        for name, kinds in _KINDS.items():
            if not isinstance(getattr(self, name), kinds):
                raise InputError(f"The setting {name} cannot be {getattr(self, name)!r}.")
        as_alphas(self.alpha or 0)
        if self.seed < 0:
            raise InputError("The seed must be 0 or a positive whole number.")
        if not 2 <= self.n_resamples <= limits.MAX_RESAMPLES:
            raise InputError(f"The number of resamples must lie between 2 and {limits.MAX_RESAMPLES:,}.")
        if self.sample_size is not None and self.sample_size < 3:
            raise InputError("The sample size must be at least 3 rows.")
        if self.n_bands < 1:
            raise InputError("The number of bands must be at least 1.")

    def changed(self, **changes: Any) -> "Settings":
        """A copy with these changes, which may hold lists where the fields hold tuples."""
        for name in changes:
            if name not in vars(self):
                raise unknown(name, list(vars(self)), "setting")
        return Settings(**{**vars(self), **as_tuples(changes)})

    def edited(self, **changes: Any) -> "Settings":
        """`changed`, and what has stopped being a feature leaves the lists that name features."""
        new = self.changed(**changes)
        gone = {new.target, new.cluster, new.row_weight}
        groups = new.groups if isinstance(new.groups, tuple) else ()
        lists = {name: getattr(new, name) for name in ("controls", "force_in", "force_out")}
        if changes.get("features") is not None:
            named = {
                name for names in (*lists.values(), *(members for _, members in groups)) for name in names
            }
            gone |= {name for name in named if not fnmatch.filter(changes["features"], name)} - set(
                changes["features"]
            )
        kept = tuple(
            (label, left) for label, members in groups if (left := tuple(m for m in members if m not in gone))
        )
        pruned = {setting: [name for name in names if name not in gone] for setting, names in lists.items()}
        return new.changed(**pruned, groups=(kept or None) if groups else new.groups)

    def differences(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}


def _kinds(hint: Any) -> tuple[type, ...]:
    members = [
        get_origin(member) or member for member in (get_args(hint) if isinstance(hint, UnionType) else [hint])
    ]
    return tuple({float: Real, int: Integral}.get(member, member) for member in members)


_KINDS = {field.name: _kinds(field.type) for field in fields(Settings)}


def pack_rows(rows: Array) -> str:
    return base64.b64encode(zlib.compress(np.packbits(np.bincount(rows) > 0).tobytes())).decode()


def unpack_rows(packed: str) -> Array:
    bits = zlib.decompressobj().decompress(base64.b64decode(packed), limits.MAX_ROWS // 8 + 1)
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
