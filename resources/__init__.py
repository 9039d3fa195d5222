"""The files that ship with Softmode. This module is light, so the welcome page can import it."""

from pathlib import Path
from typing import NamedTuple

__version__ = "0.2.0"

FOLDER = Path(__file__).parent
NOTICES = FOLDER / "notices.txt"  # the licences of the libraries; only a frozen build has it


class Example(NamedTuple):
    file: str
    teaches: str
    credit: str
    is_simulated: bool = False


EXAMPLES = {
    "glass": Example(
        "glass.npz",
        "Simulated glass: it predicts well, yet no single weight can be read. Groups can.",
        "Simulated for Softmode. For teaching, not for glass physics.",
        is_simulated=True,
    ),
    "suppressor": Example(
        "suppressor.csv",
        "Ten correlated predictors: some net effects are negative, and every fair share is positive.",
        "Simulated for Softmode.",
        is_simulated=True,
    ),
    "cement": Example(
        "cement.csv",
        "Four ingredients that sum to nearly 100%: two pairs can be read, but no single one.",
        "Woods, Steinour and Starke 1932; Hald 1952.",
    ),
    "tecator": Example(
        "tecator.csv",
        "Near-infrared spectra of meat: neighbouring wavelengths get wild, alternating weights.",
        "Tecator Infratec Food and Feed Analyzer, Tecator AB; Borggaard and Thodberg 1992.",
    ),
    "diabetes": Example(
        "diabetes.csv",
        "A mild case: four weights can be read, but the cholesterol measures blur each other.",
        "Efron, Hastie, Johnstone and Tibshirani 2004.",
    ),
}


def example_path(name: str) -> Path:
    return FOLDER / "examples" / EXAMPLES[name].file


def help_text(topic: str) -> str:
    """The Markdown that the window's help and the manual share."""
    return (FOLDER / "help" / f"{topic}.md").read_text(encoding="utf-8")


def help_topics() -> list[str]:
    return sorted(path.stem for path in (FOLDER / "help").glob("*.md"))
