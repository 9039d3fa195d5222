"""The look of the window: a quiet frame, with colour only for data and status. It is light, like the welcome page."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from softmode.widgets.fonts import font_family
from softmode.widgets.plotting.theme import Theme

TEXT_PIXELS = 12
TITLE_PIXELS = 13  # of a panel
GAP = 6  # pixels between panels, and around them


@dataclass(frozen=True)
class _Frame:
    """The colours that plots do not have."""

    window: str
    hover: str
    stripe: str
    selection: str


_LIGHT = _Frame(window="#eef0f3", hover="#e3e7ec", stripe="#f7f8fa", selection="#d6e8f5")
_DARK = _Frame(window="#111316", hover="#2e333a", stripe="#21252a", selection="#23445c")

_STYLE = """
QMainWindow::separator {{ background: {window}; width: {gap}px; height: {gap}px }}
QSplitter::handle {{ background: {window} }}
QMenuBar {{ background: {ground} }}
QMenuBar::item:selected {{ background: {hover} }}
QToolBar {{ background: {ground}; border: none; border-bottom: 1px solid {faint}; padding: 0 4px; spacing: 2px }}
QStatusBar::item {{ border: none }}

QToolButton, QPushButton {{ background: {ground}; border: 1px solid {faint}; border-radius: 4px; padding: 2px 5px }}
QPushButton {{ padding: 4px 14px }}
QToolButton[autoRaise="true"] {{ background: transparent; border-color: transparent; padding: 2px }}
QToolBar QToolButton[autoRaise="true"] {{ padding: 3px 4px }}
QToolButton:hover, QPushButton:hover, QToolButton[autoRaise="true"]:hover {{ background: {hover} }}
QToolButton:checked, QToolButton:pressed, QPushButton:pressed {{ background: {selection} }}
QToolButton:focus, QPushButton:focus {{ border-color: {accent} }}
QPushButton:default {{ background: {accent}; border-color: {accent}; color: {ground}; font-weight: 600 }}
QPushButton:default:focus {{ border-color: {ink} }}
QPushButton:default:disabled {{ background: {faint}; border-color: {faint} }}
QToolButton::menu-indicator {{ image: none }}

QTabBar#tabs::tab {{ padding: 5px 11px; color: {muted}; font-size: 13px; border: none;
    border-bottom: 2px solid transparent }}
QTabBar#tabs::tab:hover {{ color: {ink} }}
QTabBar#tabs::tab:selected {{ color: {ink}; border-bottom-color: {accent} }}
QTabBar#tabs::tab:selected:focus {{ background: {selection} }}

QHeaderView::section {{ background: {ground}; border: none; border-bottom: 1px solid {faint}; padding: 3px 6px }}
QDockWidget QAbstractItemView {{ border: none }}
QDockWidget QTableView {{ border-bottom: 1px solid {faint} }}
QFrame#card {{ background: {ground}; border-radius: 6px }}
QPushButton#example {{ border-radius: 8px; padding: 0 }}
QFrame#zone {{ background: {ground}; border: 1px dashed {muted}; border-radius: 10px }}
"""

# Fusion outlines its controls in a darker shade of the window, which cannot be seen on a dark one.
_DARK_CONTROLS = """
QLineEdit {{ background: {ground}; border: 1px solid {outline}; border-radius: 3px; padding: 2px 1px }}
QLineEdit:focus {{ border-color: {accent} }}
QComboBox QLineEdit, QAbstractSpinBox QLineEdit {{ border: none; padding: 0 }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{ width: 12px; height: 12px;
    border: 1px solid {outline} }}
QSlider::groove:horizontal {{ height: 4px; background: {outline}; border-radius: 2px }}
QSlider::handle:horizontal {{ width: 14px; margin: -5px 0; background: {ink}; border-radius: 7px }}
QSlider::handle:horizontal:focus {{ background: {accent} }}
QScrollBar {{ background: {stripe} }}
QScrollBar::handle {{ background: {outline}; border-radius: 3px; margin: 3px }}
QScrollBar::handle:vertical {{ min-height: 24px }}
QScrollBar::handle:horizontal {{ min-width: 24px }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
"""
_DARK_OUTLINE = "#5c646f"


def text_font(pixels: int = TEXT_PIXELS, *, bold: bool = False) -> QFont:
    font = QFont(font_family())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setFeature(QFont.Tag("calt"), 0)  # or the x in "2x3" turns into ×
    return font


def on_ground[Widget: QWidget](widget: Widget) -> Widget:
    """Give a widget the ground of the plots, which sets it off from the frame."""
    widget.setAutoFillBackground(True)
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    return widget


def follow_system(application: QApplication) -> None:
    """Light or dark as the system is, now and when that changes."""

    def on_scheme(scheme: Qt.ColorScheme) -> None:
        set_look(application, dark=scheme == Qt.ColorScheme.Dark)

    application.setStyle("Fusion")
    application.setFont(text_font())
    application.styleHints().colorSchemeChanged.connect(on_scheme)
    on_scheme(application.styleHints().colorScheme())


def set_look(application: QApplication, *, dark: bool) -> None:
    theme = Theme(dark=dark)
    colours = {token: theme.colour(token).name() for token in ("ground", "ink", "muted", "faint", "accent")}
    colours |= vars(_DARK if dark else _LIGHT)
    application.setPalette(_palette(colours))
    style = _STYLE + _DARK_CONTROLS if dark else _STYLE
    application.setStyleSheet(style.format(gap=GAP, outline=_DARK_OUTLINE, **colours))


def _palette(colours: dict[str, str]) -> QPalette:
    role = QPalette.ColorRole
    tokens = {
        role.Window: "window",
        role.Base: "ground",
        role.AlternateBase: "stripe",
        role.Button: "ground",
        role.ToolTipBase: "ground",
        role.PlaceholderText: "muted",
        role.Highlight: "selection",
        role.HighlightedText: "ink",
        role.Accent: "accent",
        role.Link: "accent",
        role.Mid: "faint",
    }
    palette = QPalette(QColor(colours["ground"]), QColor(colours["window"]))
    for each, token in tokens.items():
        palette.setColor(each, QColor(colours[token]))
    for each in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(each, QColor(colours["ink"]))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours["muted"]))
    return palette
