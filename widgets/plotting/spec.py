"""What a figure is made of. Values are in the data's units, also on log axes; colours are theme tokens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from softmode.analysis.arrays import Array
from softmode.analysis.fields import Changes

type Range = tuple[float, float]


class Shape(StrEnum):
    CIRCLE = auto()
    SQUARE = auto()
    TRIANGLE_UP = auto()
    TRIANGLE_DOWN = auto()
    DIAMOND = auto()
    PENTAGON = auto()
    STAR = auto()
    PLUS = auto()
    CROSS = auto()
    DASH = auto()
    STROKE = auto()


class Family(NamedTuple):
    """Neighbouring names that are one quantity at rising or falling numbers."""

    start: int
    numbers: tuple[str, ...]  # of each member, as they are written


@dataclass(frozen=True, eq=False)
class Names:
    """Labels for the positions 0, 1, …, and (label, start, stop) of groups to fall back on."""

    labels: tuple[str, ...]
    runs: tuple[tuple[str, int, int], ...] = ()
    are_numbers: bool = False  # so leaving some out loses nothing
    go_by_group: bool = False  # they are too many to be wanted one by one, or are families
    families: tuple[Family, ...] = ()
    tags: tuple[str, ...] = ()  # down the side, a short text between each name and the axis


@dataclass(frozen=True, eq=False)
class Axis:
    """Plots that hold the same Axis object share its zoom and, side by side, its labels."""

    label: str = ""
    _: KW_ONLY
    log: bool = False
    linear_within: float | None = None  # beyond ± this, the axis is logarithmic on both sides
    limits: Range | None = None
    names: Names | None = None
    whole: bool = False  # ticks only at whole numbers
    is_channel: bool = False  # its values are wavelengths or the like, which have no thousands mark
    in_years: bool = False  # its values are times such as 2021.5, and its ticks are dates
    zero_at: float | None = None  # where a log axis shows OLS
    with_zero: bool = False
    only_legible: bool = False  # start with as many names as can all be read


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """Something drawn in a plot's data area. Widths of lines and sizes of markers are in pixels."""

    colour: str = "accent"
    label: str = ""  # for the legend
    opacity: float = 1.0
    guide: bool = False  # takes no part in setting the ranges
    is_selection: bool = False  # shown on the screen only


@dataclass(frozen=True, eq=False)
class Line(Mark):
    x: Array
    y: Array  # or one row for each of several lines
    width: float = 1.5
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Array
    y: Array
    shape: Shape = Shape.CIRCLE
    size: float = 5.0
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Whiskers(Mark):
    """Error bars: at each position, a line from low to high."""

    at: Array
    low: Array
    high: Array
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    at: Array
    values: Array
    width: float = 0.8
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves."""

    x: Array
    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Backdrop(Mark):
    """A curve behind the data, on a scale of its own that fills the plot."""

    x: Array
    y: Array


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole plot."""

    value: float
    horizontal: bool = False
    dashed: bool = False
    is_alpha: bool = False  # it can be dragged


@dataclass(frozen=True, eq=False)
class Span(Mark):
    """A strip across the whole plot."""

    low: float
    high: float
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class PointLabels(Mark):
    """Texts beside some points of a cloud, each on a side where it covers no other.

    One that has no room there stands further off, on a line to its point. The weightiest come first.
    """

    x: Array  # of the whole cloud
    y: Array
    texts: Mapping[int, str]  # by the index of the point


@dataclass(frozen=True, eq=False)
class LineLabels(Mark):
    """Each line's name, in its colour, where that covers no other line; or else all in a list in a corner.

    Long names are shortened on the screen, and go into the legend on paper.
    """

    lines: Sequence[Line]
    texts: Sequence[str]
    others: Sequence[str] = ()  # names that a shortened one must not be taken for


@dataclass(frozen=True, eq=False)
class Heat(Mark):
    """matrix[rows][:, columns], on a scale from `lowest` to 1: blue to red if that is −1, else white to red.

    A value below the scale is grey.
    """

    matrix: Array
    rows: Array
    columns: Array
    lowest: float = -1.0


@dataclass(frozen=True)
class Hit:
    """What the pointer is on: its description, and the changes to the view that a click makes."""

    text: str
    changes: Changes = field(default_factory=dict)
    row: int | None = None  # its index in the table, if it is a row


@dataclass(frozen=True, eq=False)
class Targets:
    """Things to point at. With one coordinate None, the nearest along the other is hit; with both
    None, the cells of the heat map are, row by row."""

    x: Array | None
    y: Array | None
    hit: Callable[[int], Hit]
    are_rows: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    marks: Sequence[Mark] = ()
    targets: Targets | None = None
    _: KW_ONLY
    key: str = ""  # its lasting name, since a title may hold numbers
    remark: str = ""  # follows the title of the first plot on a page that has it
    square: bool = False  # its data area
    tallness: float = 1.0  # on paper, beside what the layout would give it
    is_wide: bool = False  # it takes a whole row, unless it is turned
    is_turned: bool = False  # its names run down the side, and it shares them with its like
    most_on_paper: int | None = None  # of a ranking's names; by default as many as a page holds
    note: str = ""  # why there is nothing to draw
    pending: bool = False  # a result that it needs is still being worked out
    dimmed: bool = False  # it shows an earlier result meanwhile


@dataclass(frozen=True, eq=False)
class Figure:
    plots: Sequence[Plot]  # the main ones first
    columns: tuple[float, ...] = (1,)  # relative widths, where there is room
    row_height: float = 0.3  # on paper, as a share of the width
    least_height: int = 130  # of a plot on the screen, in pixels
    one_per_page: bool = False  # on the screen, however much room there is
