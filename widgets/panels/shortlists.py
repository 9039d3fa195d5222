"""The shortlists in words, above their figure."""

from html import escape

from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.shortlists import sentences
from softmode.analysis.pipeline.results import Results
from softmode.analysis.shortlists.result import Shortlists
from softmode.analysis.shortlists.wording import assumptions
from softmode.widgets.controls.prose import Prose
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel

_PERCENTAGES = "Each percentage is the probability of its line."
_LARGEST_SHARE = 0.5  # of the panel's height


class ShortlistsPanel(Panel):
    def build(self) -> None:
        self.words = Prose("The shortlists in words", self, _LARGEST_SHARE)
        self.add_controls(self.words)

    def show_controls(self, results: Results, view: View) -> None:
        super().show_controls(results, view)
        found = results.get(steps.shortlists)
        self.words.show_html(_in_words(found) if found else "")


def _in_words(found: Shortlists) -> str:
    lines = "".join(f"<tr><td>•&nbsp;</td><td>{escape(line)}</td></tr>" for line in sentences(found))
    small_print = escape(" ".join([*([_PERCENTAGES] if found.sets else []), *assumptions(found)]))
    return f'<table cellspacing="0">{lines}</table><p style="margin-top: 4px">{small_print}</p>'
