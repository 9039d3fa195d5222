"""Draw a figure again at a size on paper, as PNG, SVG or PDF. Any thread may call this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import ascii_lowercase

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from softmode.analysis.messages import InputError
from softmode.widgets.plotting.frames import arrange
from softmode.widgets.plotting.painting import paint_frame
from softmode.widgets.plotting.spec import Figure
from softmode.widgets.plotting.theme import PAPER

FORMATS = ("png", "svg", "pdf")
_MAX_PIXELS = 250e6
_PIXELS_PER_MM = 96 / 25.4


@dataclass(frozen=True)
class Page:
    width_mm: float = 170
    height_mm: float | None = None  # None: to suit the figure
    dpi: float = 300
    letters: bool = True  # (a), (b), …

    def __post_init__(self) -> None:
        if not (40 <= self.width_mm <= 1000 and 20 <= (self.height_mm or 20) <= 1000):
            raise InputError("A figure must be 40 to 1,000 mm wide, and 20 to 1,000 mm high.")
        if not 50 <= self.dpi <= 2400:
            raise InputError("The DPI must lie between 50 and 2,400.")


def for_paper(figure: Figure, page: Page) -> tuple[Figure, QSizeF]:
    """The plots that have something to show, in as many columns as fit; and the size in mm."""
    plots = [plot for plot in figure.plots if not plot.note] or list(figure.plots[:1])
    if page.letters and len(plots) > 1:
        plots = [
            replace(plot, title=f"({letter}) {plot.title}")
            for letter, plot in zip(ascii_lowercase, plots, strict=False)
        ]
    columns = figure.columns[: len(plots) if page.width_mm >= 120 else 1]
    n_rows = -(-len(plots) // len(columns))
    row = max(42.0, figure.row_height * page.width_mm)
    if len(plots) == 1:
        row = page.width_mm * 0.8 if plots[0].square else max(row, 55.0)
    elif len(columns) == 1 and plots[0].square:
        row = page.width_mm * 0.8
    return replace(figure, plots=plots, columns=columns), QSizeF(
        page.width_mm, page.height_mm or round(n_rows * row)
    )


def _paint(device: QPaintDevice, figure: Figure, size_mm: QSizeF, scale: float) -> None:
    page = QRectF(0, 0, size_mm.width() * _PIXELS_PER_MM, size_mm.height() * _PIXELS_PER_MM)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(page.adjusted(0, 0, 1, 1), PAPER.colour("ground"))
        for frame in arrange(figure.plots, figure.columns, page.adjusted(0, 1, 0, -2), PAPER):
            paint_frame(painter, frame, PAPER)


def to_image(figure: Figure, page: Page, notes: Mapping[str, str] | None = None) -> QImage:
    """The image carries its DPI, and `notes` as text chunks."""
    figure, size_mm = for_paper(figure, page)
    size = (size_mm * (page.dpi / 25.4)).toSize()
    if size.width() * size.height() > _MAX_PIXELS:
        raise InputError(
            f"{size.width():,} × {size.height():,} pixels are too many; lower the size or the DPI."
        )
    image = QImage(size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    _paint(image, figure, size_mm, page.dpi / 96)
    image.setDotsPerMeterX(round(page.dpi / 0.0254))
    image.setDotsPerMeterY(round(page.dpi / 0.0254))
    for key, text in (notes or {}).items():
        image.setText(key, text)
    return image


def encode(figure: Figure, page: Page, kind: str, notes: Mapping[str, str]) -> bytes:
    """The content of a file of this kind, one of FORMATS."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    description = ", ".join(f"{key} {text}" for key, text in notes.items())
    if kind == "png":
        if not to_image(figure, page, notes).save(buffer, "PNG"):  # type: ignore[call-overload]
            raise MemoryError
        return bytes(buffer.data().data())
    figure, size_mm = for_paper(figure, page)
    if kind == "pdf":
        writer = QPdfWriter(buffer)
        writer.setPageSize(
            QPageSize(size_mm, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        writer.setTitle(description)
        _paint(writer, figure, size_mm, writer.resolution() / 96)
        return bytes(buffer.data().data())
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(2540)
    generator.setSize(QSize(round(100 * size_mm.width()), round(100 * size_mm.height())))
    generator.setViewBox(QRectF(0, 0, size_mm.width() * _PIXELS_PER_MM, size_mm.height() * _PIXELS_PER_MM))
    generator.setTitle("Softmode figure")
    generator.setDescription(description)
    _paint(generator, figure, size_mm, 1)
    return bytes(buffer.data().data()).replace(
        b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"'
    )
