"""Lay out a plot's title and its legend, above its data area."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from softmode.widgets.plotting.spec import Line, Mark, Plot
from softmode.widgets.plotting.theme import Theme, count_lines

# In pixels.
SWATCH = 17.0  # a legend's sample of a mark, with the gap before its text
_ENTRY_GAP = 9.0
_TITLE_GAP = 14.0  # between a title and a legend on its line
_ROUNDING = 0.01


class LegendEntry(NamedTuple):
    mark: Mark
    text: str
    offset: float  # from the left end of the heading
    line: int


@dataclass(frozen=True)
class Heading:
    title_lines: list[str]
    legend: list[LegendEntry]

    @property
    def n_lines(self) -> int:
        if self.legend:
            return self.legend[-1].line + count_lines(self.legend[-1].text)
        return len(self.title_lines)


def unsaid(plot: Plot, said: set[object]) -> Plot:
    """With its remark in its title, and only the marks that no earlier plot has explained. It adds them to `said`."""
    title = plot.title
    if plot.remark and plot.remark not in said:
        said.add(plot.remark)
        title += f"; {plot.remark}"
    marks = []
    for mark in (mark for mark in plot.marks if mark.label):
        entry = (type(mark), mark.colour, mark.label, isinstance(mark, Line) and mark.dashed)
        if entry not in said:
            said.add(entry)
            marks.append(mark)
    return replace(plot, title=title, marks=marks)


def lay_out_heading(plot: Plot, width: float, theme: Theme) -> Heading:
    """The title, then the legend: at the right end of the title's line if it fits there, and else below."""
    title_lines = theme.fitted(plot.title, width, bold=True).split("\n")
    marks = [mark for mark in plot.marks if mark.label]
    texts = [theme.fitted(mark.label, width - SWATCH) for mark in marks]
    widths = [SWATCH + theme.block_width(text) for text in texts]
    legend_width = sum(widths) + _ENTRY_GAP * (len(widths) - 1)
    if theme.width_of(title_lines[-1], bold=True) + _TITLE_GAP + legend_width <= width:
        offset = width - legend_width
        line = len(title_lines) - 1
    else:
        offset = 0.0
        line = len(title_lines)

    legend = []
    for mark, text, entry_width in zip(marks, texts, widths, strict=True):
        if offset > 0 and offset + entry_width > width + _ROUNDING:
            offset = 0.0
            line += 1
        legend.append(LegendEntry(mark, text, offset, line))
        offset += entry_width + _ENTRY_GAP
        if count_lines(text) > 1:  # the next starts below it
            offset = width
            line += count_lines(text) - 1
    return Heading(title_lines, legend)
