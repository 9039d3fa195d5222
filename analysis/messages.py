"""What the analysis tells its user: errors, notices, and numbers in words."""

import difflib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from softmode.analysis.fields import Changes, Field


class InputError(ValueError):
    """A problem with the user's file or settings. The message is one sentence that names the cause.

    `setting` is the one that would settle it. Each front end offers that as its own option or control.
    """

    def __init__(self, message: str, setting: Field[Any] | None = None) -> None:
        super().__init__(message)
        self.setting = setting


class Unavailable(InputError):
    """This quantity is undefined for this data. The API raises it; the pipeline keeps it as a result."""

    @property
    def reason(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Notice:
    """Something left out, guessed or suspected. `remedy` labels the `changes` to settings that answer it."""

    kind: str
    text: str
    remedy: str = ""
    changes: Changes = field(default_factory=dict)


@dataclass(frozen=True)
class Notices:
    """The result of a step that finds nothing else."""

    notices: Sequence[Notice] = ()


SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Outside these sizes a number has too many zeros to be read at a glance, and gets a power of ten.
_SMALLEST_PLAIN = 1e-3
_LARGEST_PLAIN = 1e5
_MOST_NAMES_OFFERED = 8  # so that an error stays one line


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS)


def needs_power(value: float) -> bool:
    return not _SMALLEST_PLAIN <= abs(value) < _LARGEST_PLAIN


def number(value: float, digits: int = 3, *, powers: bool | None = None) -> str:
    """The one number formatter: significant digits, a true minus sign and superscript powers.

    `powers` says whether to use a power of ten. By default that depends on the size.
    """
    if math.isnan(value):
        return "–"
    if value == 0:
        return "0"
    if powers is None:
        powers = needs_power(value)
    if math.isinf(value):
        text = "∞"
    elif powers:
        text = _with_power(abs(value), digits)
    else:
        text = _without_power(abs(value), digits)
    return "−" + text if value < 0 else text


def _without_power(size: float, digits: int) -> str:
    whole_digits = math.floor(math.log10(size)) + 1
    decimals = max(0, digits - whole_digits)
    return without_trailing_zeros(f"{size:,.{decimals}f}")


def _with_power(size: float, digits: int) -> str:
    mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
    mantissa = without_trailing_zeros(mantissa)
    power = power_of_ten(int(exponent))
    return power if mantissa == "1" else f"{mantissa}×{power}"


def without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def plus_minus(value: float, error: float) -> str:
    return f"{number(value)} ± {number(error, 2)}"


def sentence_case(text: str) -> str:
    """With a capital first letter. `str.capitalize` would lower the names that follow."""
    return text[:1].upper() + text[1:]


def count(n: int, noun: str, plural: str = "") -> str:
    """'1 row', or '1,200 rows'. Give `plural` where adding an s is wrong."""
    if n == 1:
        return f"1 {noun}"
    return f"{n:,} {plural or noun + 's'}"


def listing(names: Iterable[str], most: int = 5, conjunction: str = "and", more: str = "more") -> str:
    """'a, b and c', or 'a, b and 7 more'. Give `more` where it is not plain what there are more of."""
    items = list(names)
    if len(items) > most + 1:  # "1 more" would take the room of the name that it hides
        items = [*items[:most], f"{len(items) - most:,} {more}"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def unknown(name: str, known: Sequence[str], noun: str = "column") -> InputError:
    """The error for a name that is not among the known ones, with the likeliest meant."""
    close = difflib.get_close_matches(name, known, n=1)
    if not close:
        close = [each for each in known if each.lower() == name.lower()]
    if close:
        return InputError(f"There is no {noun} '{name}'; did you mean '{close[0]}'?")
    return InputError(f"There is no {noun} '{name}'; the {noun}s are {listing(known, _MOST_NAMES_OFFERED)}.")
