"""Draw a figure again at a size on paper, as PNG, SVG or PDF. Any thread may call this."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from softmode.analysis.messages import InputError
from softmode.widgets.plotting.frames import Heights, arrange, natural_heights
from softmode.widgets.plotting.grid import MOST_NAMES, turned_to_fit
from softmode.widgets.plotting.painting import paint_frame
from softmode.widgets.plotting.spec import Axis, Figure, LineLabels, Mark, Names, Plot
from softmode.widgets.plotting.svg import SvgPainter
from softmode.widgets.plotting.theme import PAPER, Theme, printable


class Format(StrEnum):
    PNG = auto()
    SVG = auto()
    PDF = auto()


MM_PER_INCH = 25.4
_LAYOUT_DPI = 96  # figures are laid out in pixels of this size, as on the screen
_SVG_DOTS_PER_MM = 100  # Qt takes an SVG's size in whole dots
_MOST_PIXELS = 250e6  # 1 GB

# In mm: from the least that can hold a plot and its labels, to a poster.
LEAST_WIDTH = 40
LEAST_HEIGHT = 20
LONGEST_SIDE = 1000
LEAST_DPI = 50
_HIGHEST_DPI = 2400

# In mm.
_TWO_COLUMNS_FROM = 120  # on a narrower page, plots stand one above the other
_LEAST_ROW_HEIGHT = 40.0
_LEAST_LONE_HEIGHT = 55.0
_USUAL_MARGINS = 14.0  # of a row, for its heading and its x axis
_LEAST_AREA_HEIGHT = 17.0
JOURNAL_HEIGHT = 225.0  # about the most that a page holds, above a caption

_POSTER_SHAPE = 1.3  # the height that a figure wider than a journal's page may have, in widths
_LOWERING = 0.9  # of the data areas, at each try
_LONGEST_ON_A_LINE = 26  # characters of a line's name

_PIXELS_PER_MM = _LAYOUT_DPI / MM_PER_INCH
_EDGE = 1.5  # pixels, above and below the plots
_N_LEADING = 25  # of a ranking that is too long for a page

TEXT_SIZES = range(8, 17)  # in pixels of the layout, each 0.75 pt


@dataclass(frozen=True)
class Page:
    width_mm: float = 170
    height_mm: float | None = None  # None: to suit the figure
    dpi: float = 300
    letters: bool = True  # (a), (b), …
    text_size: int = PAPER.text_size
    legends: bool = True

    def __post_init__(self) -> None:
        width_fits = LEAST_WIDTH <= self.width_mm <= LONGEST_SIDE
        height_fits = not self.height_mm or LEAST_HEIGHT <= self.height_mm <= LONGEST_SIDE
        if not (width_fits and height_fits):
            raise InputError(
                f"A figure must be {LEAST_WIDTH} to {LONGEST_SIDE:,} mm wide, "
                f"and {LEAST_HEIGHT} to {LONGEST_SIDE:,} mm high."
            )
        if self.text_size not in TEXT_SIZES:
            raise InputError(f"The text must be {TEXT_SIZES[0]} to {TEXT_SIZES[-1]} pixels high.")
        if not LEAST_DPI <= self.dpi <= _HIGHEST_DPI:
            raise InputError(f"The DPI must lie between {LEAST_DPI} and {_HIGHEST_DPI:,}.")


class OnPaper(NamedTuple):
    figure: Figure
    size_mm: QSizeF
    heights: list[float]  # of each row's data areas, in proportion
    theme: Theme

    @property
    def rectangle(self) -> QRectF:
        """In the pixels of the layout."""
        size = self.size_mm * _PIXELS_PER_MM
        return QRectF(0, 0, size.width(), size.height())


def for_paper(figure: Figure, page: Page) -> OnPaper:
    """The plots that have something to show, in as many columns as fit, on a page as tall as they need."""
    theme = replace(PAPER, text_size=page.text_size)
    plots = [_leading_part(plot) for plot in figure.plots if not plot.note] or list(figure.plots[:1])
    if page.letters and len(plots) > 1:
        plots[: len(ascii_lowercase)] = [
            replace(plot, title=f"({letter}) {plot.title}")
            for letter, plot in zip(ascii_lowercase, plots, strict=False)
        ]
    plots = list(map(_with_long_names_in_the_legend if page.legends else _without_legend, plots))
    columns = figure.columns[: len(plots) if page.width_mm >= _TWO_COLUMNS_FROM else 1]
    plots = turned_to_fit(plots, columns, page.width_mm * _PIXELS_PER_MM, math.inf, theme)
    figure = replace(figure, plots=plots, columns=columns)
    heights = _heights(figure, page.width_mm, theme)
    height_mm = page.height_mm or min(math.ceil((heights.page + 2 * _EDGE) / _PIXELS_PER_MM), LONGEST_SIDE)
    return OnPaper(figure, QSizeF(page.width_mm, height_mm), heights.areas, theme)


def _heights(figure: Figure, width_mm: float, theme: Theme) -> Heights:
    """Data areas are made lower, as far as they can be, where that fits the figure on a journal's page."""
    if len(figure.plots) > 1:
        area_mm = max(_LEAST_ROW_HEIGHT, figure.row_height * width_mm) - _USUAL_MARGINS
    elif figure.plots[0].square:
        area_mm = width_mm
    else:
        area_mm = max(_LEAST_LONE_HEIGHT, figure.row_height * width_mm) - _USUAL_MARGINS
    width = width_mm * _PIXELS_PER_MM
    while True:
        heights = natural_heights(figure.plots, figure.columns, width, area_mm * _PIXELS_PER_MM, theme)
        fits = heights.page + 2 * _EDGE <= max(JOURNAL_HEIGHT, _POSTER_SHAPE * width_mm) * _PIXELS_PER_MM
        if fits or area_mm * _LOWERING < _LEAST_AREA_HEIGHT:
            return heights
        area_mm *= _LOWERING


def _leading_part(plot: Plot) -> Plot:
    """Of a ranking that is too long. Its heading says so."""
    names = plot.y.names
    if not plot.y.only_legible or names is None or len(names.labels) <= (plot.most_on_paper or MOST_NAMES):
        return plot
    n_shown = plot.most_on_paper or _N_LEADING
    return replace(
        plot, y=_leading_axis(names, n_shown), remark=f"the first {n_shown} of {len(names.labels):,}"
    )


@lru_cache(maxsize=4)
def _leading_axis(names: Names, n_shown: int) -> Axis:
    """Cached, so that plots that shared their names still do."""
    return Axis(names=Names(names.labels[:n_shown], tags=names.tags[:n_shown]), only_legible=True)


def _without_legend(plot: Plot) -> Plot:
    return replace(plot, marks=[replace(mark, label="") for mark in plot.marks])


def _with_long_names_in_the_legend(plot: Plot) -> Plot:
    """They would cover the lines that they name."""
    labels = next((mark for mark in plot.marks if isinstance(mark, LineLabels)), None)
    if labels is None or max(map(len, labels.texts)) <= _LONGEST_ON_A_LINE:
        return plot
    name_of: dict[Mark, str] = dict(zip(labels.lines, labels.texts, strict=True))
    marks = [replace(mark, label=name_of.get(mark, mark.label)) for mark in plot.marks if mark is not labels]
    return replace(plot, marks=marks)


def _paint(painter: QPainter, paper: OnPaper, dpi: float) -> None:
    page = paper.rectangle
    figure = paper.figure
    with painter:
        painter.scale(dpi / _LAYOUT_DPI, dpi / _LAYOUT_DPI)
        painter.fillRect(page.adjusted(0, 0, 1, 1), PAPER.colour("ground"))  # beyond, so that no edge is left
        clear_of_edges = page.adjusted(0, _EDGE, 0, -_EDGE)
        for frame in arrange(figure.plots, figure.columns, clear_of_edges, paper.theme, None, paper.heights):
            paint_frame(painter, frame, paper.theme)


def to_image(figure: Figure, page: Page, notes: Mapping[str, str] | None = None) -> QImage:
    """The image carries its DPI, and `notes` as text chunks."""
    paper = for_paper(figure, page)
    dots_per_mm = page.dpi / MM_PER_INCH
    size = (paper.size_mm * dots_per_mm).toSize()
    if size.width() * size.height() > _MOST_PIXELS:
        raise InputError(
            f"{size.width():,} × {size.height():,} pixels are too many; lower the size or the DPI."
        )
    image = QImage(size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    _paint(QPainter(image), paper, page.dpi)
    image.setDotsPerMeterX(round(1000 * dots_per_mm))
    image.setDotsPerMeterY(round(1000 * dots_per_mm))
    for key, text in (notes or {}).items():
        image.setText(key, printable(text))
    return image


def encode(figure: Figure, page: Page, kind: str, notes: Mapping[str, str]) -> bytes:
    """The content of a file of this kind, which is a `Format`."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    description = printable(", ".join(f"{key} {text}" for key, text in notes.items()))
    match Format(kind):
        case Format.PNG:
            if not QImageWriter(buffer, b"png").write(to_image(figure, page, notes)):
                raise MemoryError
            return _content(buffer)
        case Format.PDF:
            _write_pdf(buffer, for_paper(figure, page), description)
            return _content(buffer)
        case Format.SVG:
            return _svg(buffer, for_paper(figure, page), description)


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _write_pdf(buffer: QBuffer, paper: OnPaper, description: str) -> None:
    writer = QPdfWriter(buffer)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch  # or Qt takes the nearest standard size
    writer.setPageSize(QPageSize(paper.size_mm, QPageSize.Unit.Millimeter, "", exactly))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(description)
    _paint(QPainter(writer), paper, writer.resolution())


def _svg(buffer: QBuffer, paper: OnPaper, description: str) -> bytes:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(round(_SVG_DOTS_PER_MM * MM_PER_INCH))
    generator.setSize((paper.size_mm * _SVG_DOTS_PER_MM).toSize())
    generator.setViewBox(paper.rectangle)
    generator.setTitle("Softmode figure")
    generator.setDescription(description)
    painter = SvgPainter(generator)
    _paint(painter, paper, _LAYOUT_DPI)
    return painter.with_text(_content(buffer))
