"""Colours, the bundled font, and the measuring of text."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette

from softmode.widgets.fonts import font_family

# These can be told apart with any of the common kinds of colour blindness.
OKABE_ITO = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "green": "#009e73",
    "red": "#d55e00",
    "purple": "#cc79a7",
    "sky": "#56b4e9",
}
SERIES = (*OKABE_ITO, "ink")

_LIGHT = {
    **OKABE_ITO,
    "ground": "#ffffff",
    "ink": "#1d2125",
    "muted": "#6b7280",
    "faint": "#dcdfe4",
    "accent": "#0072b2",
}
_DARK = {
    **OKABE_ITO,
    "blue": "#3b9ad9",  # lighter, or it would sink into the ground
    "ground": "#1b1e22",
    "ink": "#e4e7eb",
    "muted": "#9aa3ae",
    "faint": "#3b4149",
    "accent": "#56b4e9",
}
MIDDLE_TO_BASELINE = 0.36  # text sizes: half the height of a digit
_MOST_SCREEN_LINES = 2
_LEAST_TEXT_SIZE = 9  # pixels, that can be read on a screen
_MID_GREY = 128  # in Qt's lightness
_LINE_SPACING = 1.25  # text sizes
_CLOSE_SPACING = 1.125  # between names, and between the lines of one label

# A line is broken after a space; and only within a word that is too wide, after _ or / and inside CamelCase.
# "ridge α = 0.1" stays together, and a short unit in brackets stays with its word.
_BETWEEN_WORDS = re.compile(r"(?<= )(?<!= )(?<!ridge )(?!= )(?!\(\S{1,6}\)$)")
_WITHIN_WORDS = re.compile(r"(?<=[ _/])|(?<=[a-z])(?=[A-Z][a-z])")

# Control characters, and the code points that are no characters. No font has them, and XML forbids most.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def count_lines(block: str) -> int:
    return block.count("\n") + 1


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    text_size: int = 11  # pixels of 1/96 inch
    scale: float = 1.0  # of lines and markers
    on_paper: bool = False

    def colour(self, token: str, opacity: float = 1.0) -> QColor:
        colours = _DARK if self.dark else _LIGHT
        colour = QColor(colours[token])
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
    def smallest(self) -> Theme:
        """For names that would else be cut or left out."""
        return replace(self, text_size=min(self.text_size, _LEAST_TEXT_SIZE))

    @property
    def line_height(self) -> float:
        return _LINE_SPACING * self.text_size

    @property
    def line_pitch(self) -> float:
        return _CLOSE_SPACING * self.text_size

    @lru_cache(maxsize=20_000)  # noqa: B019  (there are only a few themes)
    def width_of(self, text: str, bold: bool = False) -> float:
        return QFontMetricsF(self.font(bold)).horizontalAdvance(printable(text))

    def block_width(self, block: str) -> float:
        """Of a text that `wrap` has put on lines."""
        return max(map(self.width_of, block.split("\n")))

    def block_height(self, block: str) -> float:
        return self.line_height + (count_lines(block) - 1) * self.line_pitch

    def broken_at_words(self, text: str, width: float, bold: bool = False) -> str:
        """On lines of this width, except that a word that is wider stays whole."""
        pieces = []
        for word in _BETWEEN_WORDS.split(printable(text)):
            fits = self.width_of(word.rstrip(), bold) <= width
            pieces += [word] if fits else _WITHIN_WORDS.split(word)
        lines = [""]
        for piece in pieces:
            if lines[-1] and self.width_of((lines[-1] + piece).rstrip(), bold) > width:
                lines.append("")
            lines[-1] += piece
        return "\n".join(line.rstrip() for line in lines)

    @lru_cache(maxsize=4000)  # noqa: B019
    def wrap(self, text: str, width: float, most_lines: int | None = None, bold: bool = False) -> str:
        """On lines of this width. Only a text that needs more than `most_lines` is cut."""
        text = printable(text)
        if self.width_of(text, bold) <= width:
            return text
        lines = []
        for line in self.broken_at_words(text, width, bold).split("\n"):
            n_letters = max(1, int(len(line) * width / max(self.width_of(line, bold), 1)))
            lines += [line[start : start + n_letters] for start in range(0, len(line), n_letters)]
        if most_lines is None or len(lines) <= most_lines:
            return "\n".join(lines)
        rest = text
        for line in lines[: most_lines - 1]:
            rest = rest.lstrip().removeprefix(line.lstrip())
        return "\n".join([*lines[: most_lines - 1], self.shorten(rest.strip(), width, bold)])

    def fitted(self, text: str, width: float, bold: bool = False) -> str:
        """A title or a label. On paper it takes as many lines as it needs."""
        return self.wrap(text, width, None if self.on_paper else _MOST_SCREEN_LINES, bold)

    def shorten(self, text: str, width: float, bold: bool = False) -> str:
        """Cut the middle, since names differ at either end."""
        full_width = self.width_of(text, bold)
        if full_width <= width:
            return text
        if width <= 0:
            return ""
        in_proportion = int(len(text) * width / full_width)
        for n_kept in range(min(len(text) - 1, in_proportion + 1), 1, -1):
            n_at_end = n_kept // 2
            short = text[: n_kept - n_at_end] + "…" + text[-n_at_end:]
            if self.width_of(short, bold) <= width:
                return short
        return ""


PAPER = Theme(text_size=9, scale=0.8, on_paper=True)  # 6.75 pt


def screen_theme(palette: QPalette) -> Theme:
    return Theme(dark=palette.window().color().lightness() < _MID_GREY)
