"""Find the texts of the window that end in …, or that run out of their widget."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QLabel,
    QListView,
    QStyle,
    QStyleOptionViewItem,
)

from softmode.widgets.controls.fitted_table import FittedTable
from softmode.widgets.controls.prose import Prose
from softmode.widgets.controls.text import Line

MARGINS = 6  # pixels that Qt leaves beside a cell's text


def cut_texts(window):
    """Boxes of names are left out: the name that one shortens is whole beside it."""
    found = []
    for label in _visible(window, QLabel):
        if _is_cut(label):
            found.append(f"label: {label.text()}")
    for button in _visible(window, QAbstractButton):
        is_shortened = button.text().endswith("…") and button.text()[:-1] in button.toolTip()
        if button.text() and (is_shortened or button.width() < button.sizeHint().width()):
            found.append(f"button: {button.text()}")
    for prose in _visible(window, Prose):
        has_room = prose.height() < 0.4 * prose.parentWidget().height()
        if has_room and prose.document().size().height() > prose.viewport().height():
            found.append(f"text: {prose.accessibleName()}")
    for view in _visible(window, QAbstractItemView):
        if isinstance(view, FittedTable) and view.horizontalScrollBar().maximum():
            found.append(f"scrolls sideways: {view.accessibleName()}")
        if view.accessibleName():
            found += [f"cell: {cell.data()}" for cell in _cells_in_sight(view) if _is_cut_cell(view, cell)]
            found += _cut_headings(view)
    return found


def _visible(window, kind):
    return [widget for widget in window.findChildren(kind) if widget.isVisible()]


def _is_cut(label):
    if isinstance(label, Line):
        return label.shown_lines()[-1].endswith("…") and not label.text().endswith("…")
    if label.wordWrap():
        return label.heightForWidth(label.width()) > label.height()
    return label.fontMetrics().horizontalAdvance(label.text()) > label.width()


def _cells_in_sight(view):
    model = view.model()
    n_columns = 1 if isinstance(view, QListView) else min(model.columnCount(), 20)
    cells = (
        model.index(row, column) for row in range(min(model.rowCount(), 100)) for column in range(n_columns)
    )
    return [
        cell for cell in cells if cell.data() and view.viewport().rect().intersects(view.visualRect(cell))
    ]


def _is_cut_cell(view, cell):
    option = QStyleOptionViewItem()
    view.initViewItemOption(option)
    option.rect = view.visualRect(cell)
    view.itemDelegate().initStyleOption(option, cell)
    room = view.style().subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, view).width() - MARGINS
    flags = Qt.TextFlag.TextWordWrap if view.wordWrap() else 0
    needed = option.fontMetrics.boundingRect(QRect(0, 0, room, 0), flags, cell.data())
    return needed.width() > room + 1 or needed.height() > view.visualRect(cell).height()


def _cut_headings(view):
    if isinstance(view, QListView):
        return []
    header = view.horizontalHeader()
    return [
        f"heading: {view.model().headerData(column, header.orientation())}"
        for column in range(min(header.count(), 20))
        if header.sectionSizeHint(column) > header.sectionSize(column) + MARGINS
    ]
