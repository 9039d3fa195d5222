"""What the user is looking at. None of it changes a result."""

from dataclasses import dataclass, field

from softmode.analysis.linear.toys import Toy
from softmode.analysis.pipeline.pins import Pin


@dataclass(frozen=True, kw_only=True)
class View:
    selected: tuple[str, ...] = ()  # features or terms
    modes: tuple[int, ...] | None = None  # None: the largest, the nearest to alpha and the smallest
    soft_mode: int | None = None  # None: the smallest
    slide: float = 1.0  # along the soft mode, in lengths of the weight vector
    by_size: bool | None = None  # INEF sorted; None: where there are few terms
    percent: bool = False
    coalition: tuple[str, ...] = ()
    pair: tuple[str, str] | None = None  # of the scatter plot
    row: int | None = None  # picked there; an index into the table
    toy: Toy = field(default_factory=Toy)
    pins: tuple[Pin, ...] = ()
