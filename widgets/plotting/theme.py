"""Colours and the bundled font."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette

from softmode.widgets.fonts import font_family

OKABE_ITO = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "red": "#d55e00",
    "purple": "#cc79a7",
    "sky": "#56b4e9",
}
SERIES = (*OKABE_ITO, "ink")

_LIGHT = {"ground": "#ffffff", "ink": "#1d2125", "muted": "#6b7280", "faint": "#dcdfe4", "accent": "#0072b2"}
_DARK = {"ground": "#1b1e22", "ink": "#e4e7eb", "muted": "#9aa3ae", "faint": "#3b4149", "accent": "#56b4e9"}


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    text_size: int = 11  # pixels of 1/96 inch
    scale: float = 1.0  # of lines and markers
    on_paper: bool = False

    @property
    def _tokens(self) -> Mapping[str, str]:
        return {**OKABE_ITO, **_DARK, "blue": "#3b9ad9"} if self.dark else {**OKABE_ITO, **_LIGHT}

    def colour(self, token: str, opacity: float = 1.0) -> QColor:
        colour = QColor(self._tokens[token])
        colour.setAlphaF(opacity)
        return colour

    def font(self, bold: bool = False) -> QFont:
        font = QFont(font_family())
        font.setPixelSize(self.text_size)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so text scales exactly
        font.setFeature(QFont.Tag("calt"), 0)  # or the x in "2x3" turns into ×
        return font

    @property
    def line_height(self) -> float:
        return 1.25 * self.text_size

    @lru_cache(maxsize=20_000)  # noqa: B019  (there are only a few themes)
    def width_of(self, text: str, bold: bool = False) -> float:
        return QFontMetricsF(self.font(bold)).horizontalAdvance(text)

    def shorten(self, text: str, width: float, bold: bool = False) -> str:
        """Cut the middle, since names differ at either end."""
        if (full := self.width_of(text, bold)) <= width:
            return text
        for keep in range(min(len(text) - 1, int(len(text) * width / full) + 1), 1, -1):
            short = text[: (keep + 1) // 2] + "…" + text[len(text) - keep // 2 :]
            if self.width_of(short, bold) <= width:
                return short
        return ""


PAPER = Theme(text_size=9, scale=0.8, on_paper=True)  # 6.75 pt


def screen_theme(palette: QPalette) -> Theme:
    return Theme(dark=palette.window().color().lightness() < 128)


@cache
def heat_colours(diverging: bool) -> list[int]:
    """256 colours: blue through white to red, or white to blue."""
    stops = np.array([(16, 62, 122), (72, 148, 200), (247, 247, 247), (222, 104, 72), (128, 14, 32)])
    stops = stops if diverging else stops[2::-1]
    places = np.linspace(0, 255, len(stops))
    channels = [np.interp(np.arange(256), places, channel).round().astype(int) for channel in stops.T]
    return (0xFF000000 + (channels[0] << 16) + (channels[1] << 8) + channels[2]).tolist()
