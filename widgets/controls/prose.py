"""Formatted text that is as high as it needs to be, up to a share of its panel. Beyond that, it scrolls."""

import math

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from softmode.widgets.properties import configured


class Prose(QTextBrowser):
    def __init__(self, name: str, panel: QWidget, largest_share: float) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        configured(self, accessibleName=name, frameShape=QTextBrowser.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._panel = panel
        self._largest_share = largest_share
        self._html = ""
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()
        panel.installEventFilter(self)
        self.hide()

    def show_html(self, html: str) -> None:
        """The user's own text must be escaped. With no text, it hides."""
        if html != self._html:  # or each redraw would scroll it back
            self._html = html
            self.setHtml(html)
        self.setVisible(bool(html))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        elif event.type() == QEvent.Type.PaletteChange:  # links keep the colour that they were made in
            self.setHtml(self._html)
        return False

    def sizeHint(self) -> QSize:
        return QSize(0, self.maximumHeight())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def _fit(self) -> None:
        needed = math.ceil(self.document().size().height())
        largest = int(self._largest_share * self._panel.height())
        self.setMaximumHeight(min(needed, largest))
        # Left to itself, a bar that shows for a moment narrows the text, which then needs the bar.
        policies = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policies.ScrollBarAsNeeded if needed > largest else policies.ScrollBarAlwaysOff
        )
