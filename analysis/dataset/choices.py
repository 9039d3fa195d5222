"""The choices that turn a table into a data set."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Preparation:
    target: str | None = None  # None: guess it
    no_target: bool = False
    features: tuple[str, ...] | None = None  # names or globs; None: the default
    exclude: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # numeric columns to treat as levels
    labels: tuple[str, ...] = ()  # columns that only name the rows
    cluster: str | None = None
    cluster_repeats: bool = False  # rows with the same features form a cluster
    row_weight: str | None = None
    missing_codes: tuple[float, ...] | None = None  # None: find them
    log: tuple[str, ...] = ()
    snv: bool = False
    derivative: int = 0  # Savitzky–Golay, of this order
    window: int = 11
    filters: tuple[str, ...] = ()  # such as "T>=300" or "site=A,B"
    drop_rows: tuple[int, ...] = ()  # counted from 1
