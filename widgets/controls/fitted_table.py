"""A table whose columns share its width. Text that is too long for its column wraps, and its row grows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QStyle, QTableView

from softmode.widgets.look import text_font
from softmode.widgets.properties import configured

_MEASURED_TEXTS = 3  # of a column; the widest is nearly always among those with the most characters

# In pixels.
_TEXT_MARGINS = 8  # that Qt leaves in a cell
_COLUMN_PADDING = 18
_ROW_PADDING = 5
_ICON_ROOM = 22
_NARROWEST_WRAPPED = 150  # any narrower, and scrolling sideways reads better


@dataclass(frozen=True)
class ColumnRoom:
    """In pixels."""

    wanted: int  # for its texts on one line
    least: int
    beside_text: int
    wraps: bool


class FittedTable(QTableView):
    """Only the rows in sight are measured, so their number costs nothing."""

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False)
        configured(self, accessibleName=name, alternatingRowColors=True, tabKeyNavigation=False)
        self._rooms: Sequence[ColumnRoom] = ()
        self._texts_of: Callable[[int], Sequence[str]] = lambda row: ()
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + _ROW_PADDING)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)

    @property
    def wanted_width(self) -> int:
        """At which nothing wraps."""
        scroll_bar = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent)
        return sum(room.wanted for room in self._rooms) + scroll_bar

    def room_for(self, heading: str, texts: Sequence[str], *, wraps: bool, has_icon: bool) -> ColumnRoom:
        icon_room = _ICON_ROOM if has_icon else 0
        of_heading = QFontMetrics(text_font(bold=True)).horizontalAdvance(heading) + _COLUMN_PADDING
        wanted = max(of_heading, self._widest(texts) + icon_room + _COLUMN_PADDING)
        least = wanted
        if wraps:
            words = (word for text in texts for word in text.split(" "))
            of_word = self._widest(words) + icon_room + _COLUMN_PADDING
            least = min(wanted, max(of_heading, of_word, _NARROWEST_WRAPPED))
        return ColumnRoom(wanted, least, icon_room + _TEXT_MARGINS, wraps)

    def fit(self, rooms: Sequence[ColumnRoom], texts_of: Callable[[int], Sequence[str]]) -> None:
        """Call it whenever the model is reset. `texts_of` gives the cells of a row."""
        self._rooms = rooms
        self._texts_of = texts_of
        self._share_width()
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
        self._fit_rows()

    def _widest(self, texts: Iterable[str]) -> int:
        longest = nlargest(_MEASURED_TEXTS, set(texts), key=len)
        return max(map(self.fontMetrics().horizontalAdvance, longest), default=0)

    def _share_width(self) -> None:
        """Each column gives up the same share of what it can spare."""
        lacking = sum(room.wanted for room in self._rooms) - self.viewport().width()
        spare = sum(room.wanted - room.least for room in self._rooms)
        kept = 1 - min(max(lacking, 0) / max(spare, 1), 1)
        for column, room in enumerate(self._rooms):
            self.setColumnWidth(column, room.least + int(kept * (room.wanted - room.least)))

    def _fit_rows(self) -> None:
        if not self._rooms:
            return
        first = max(self.rowAt(0), 0)
        n_in_sight = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        for row in range(first, min(first + n_in_sight, self.model().rowCount())):
            self.setRowHeight(row, self._text_height(row) + _ROW_PADDING)

    def _text_height(self, row: int) -> int:
        metrics = self.fontMetrics()
        height = metrics.height()
        for column, text in enumerate(self._texts_of(row)):
            room = self._rooms[column]
            if room.wraps:
                spanned = range(column, column + self.columnSpan(row, column))
                width = sum(map(self.columnWidth, spanned)) - room.beside_text
                wrapped = metrics.boundingRect(QRect(0, 0, width, 0), Qt.TextFlag.TextWordWrap, text)
                height = max(height, wrapped.height())
        return height
