"""The room that an axis offers its labels, and the labels that were fitted into it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from softmode.widgets.plotting.number_ticks import Tick
from softmode.widgets.plotting.scales import half_width
from softmode.widgets.plotting.spec import Range
from softmode.widgets.plotting.theme import Theme

GAP = 5  # pixels between two labels
_SLANTED_PITCH = 1.25  # line heights along the axis that a slanted name needs


@dataclass(frozen=True)
class Ticks:
    labels: tuple[Tick, ...] = ()  # a text may have several lines
    edges: tuple[float, ...] = ()  # between groups
    depth: float = 0.0  # the room that all the labels take, across the axis
    numbers: tuple[Tick, ...] = ()  # within families, or tags; they stand between the axis and the labels
    numbers_depth: float = 0.0
    are_slanted: bool = False  # at 45°
    text_size: int | None = None  # by default the theme's
    remark: str = ""  # says that names are left out, in place of the axis's label


@dataclass(frozen=True)
class Room:
    span: Range  # the visible places
    length: float  # pixels along the axis
    depth: float  # the most pixels across it
    theme: Theme
    vertical: bool

    def pixels(self, distance: float) -> float:
        """The length of a distance between places."""
        return distance / 2 / half_width(self.span) * self.length

    @property
    def name_pitch(self) -> float:
        return self.theme.line_pitch if self.vertical else self.theme.line_height * _SLANTED_PITCH

    def are_apart(self, ticks: Sequence[Tick]) -> bool:
        """Whether these labels can stand side by side."""
        for left, right in pairwise(ticks):
            half_widths = (self.theme.block_width(left.text) + self.theme.block_width(right.text)) / 2
            if self.pixels(right.place - left.place) < half_widths + GAP:
                return False
        return True

    def widest(self, ticks: Sequence[Tick]) -> float:
        return max((self.theme.block_width(tick.text) for tick in ticks), default=0)

    def tallest(self, ticks: Sequence[Tick]) -> float:
        return max((self.theme.block_height(tick.text) for tick in ticks), default=0)
