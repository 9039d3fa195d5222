"""Shorten names that have no room, so that they can still be told apart.

"Temperature at the soil surface" beside "Temperature at the canopy top" becomes "…soil surface".
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from softmode.widgets.plotting.theme import Theme, count_lines, printable

type Fits = Callable[[str], bool]
type Words = tuple[str, ...]  # each with the space or the underscore that follows it

_BETWEEN_WORDS = re.compile(r"(?<=[ _])(?![ _])|(?<=[a-z])(?=[A-Z][a-z]|\d)")
_LEAST_LETTERS = 4  # of a word that is cut
_FILLER = re.compile(r"([a-z]{1,3}|against|with) ")  # such as "of" and "the", which say nothing before a gap


@lru_cache(maxsize=64)  # the same names are laid out for each move of a slider
def cut_to_fit(names: tuple[str, ...], width: float, most_lines: int, theme: Theme) -> list[str]:
    """Each on at most so many lines of this width."""

    def fits(text: str) -> bool:
        block = theme.broken_at_words(text, width) if most_lines > 1 else text
        return count_lines(block) <= most_lines and theme.block_width(block) <= width

    return [theme.wrap(text, width) for text in abbreviated(list(map(printable, names)), fits)]


def abbreviated(names: Sequence[str], fits: Fits) -> list[str]:
    """Each name whole if it fits, and else the words in which it parts from the others, with as many more as fit."""
    all_words = [tuple(_BETWEEN_WORDS.split(name)) for name in names]
    n_starting_with = Counter(words[:n] for words in all_words for n in range(len(words) + 1))
    telling = [_telling_words(words, n_starting_with) for words in all_words]
    short = list(names)
    too_long = [i for i, name in enumerate(names) if not fits(name)]
    for i in too_long:
        short[i] = _shortened(all_words[i], telling[i], fits)
    # A word that was dropped, or the end of one that was cut, may have been all that told two apart.
    for alike in _alike(short, too_long):
        for i in alike:
            short[i] = next(filter(fits, _with_initials(all_words[i], telling[i])), short[i])
    for alike in _alike(short, too_long):
        n_shared = _n_shared_letters([names[i] for i in alike])
        for i in alike:
            short[i] = next(filter(fits, _from_letter(names[i], n_shared)), short[i])
    return short


def _n_shared_letters(names: Sequence[str]) -> int:
    """The length of the start that they have in common."""
    for place, letters in enumerate(zip(*names, strict=False)):
        if len(set(letters)) > 1:
            return place
    return min(map(len, names))


def _alike(texts: Sequence[str], places: Sequence[int]) -> list[list[int]]:
    """Those of these places that have the same text."""
    by_text = defaultdict(list)
    for i in places:
        by_text[texts[i]].append(i)
    return [same for same in by_text.values() if len(same) > 1]


def _with_initials(words: Words, telling: list[int]) -> Iterator[str]:
    """Such as "w.e.a.mass", ever shorter."""
    *earlier, last = telling
    initials = "".join(words[i][:1] + "." for i in earlier)
    for n_letters in range(len(words[last]), 0, -1):
        yield initials + _joined(words[last:], {0: words[last][:n_letters]})


def _from_letter(name: str, start: int) -> Iterator[str]:
    for stop in range(len(name), start, -1):
        ending = "…" if stop < len(name) else ""
        yield f"{name[0]}…{name[start:stop]}{ending}"


def _telling_words(words: Words, n_starting_with: Counter[Words]) -> list[int]:
    """Those at which it parts from another name, and a category's level, which follows a colon."""
    telling = []
    for i in range(len(words)):
        parts_here = n_starting_with[words[: i + 1]] < n_starting_with[words[:i]]
        if parts_here or (i > 0 and words[i - 1].endswith(": ")):
            telling.append(i)
    return telling or [0]


def _shortened(words: Words, telling: list[int], fits: Fits) -> str:
    kept = {i: words[i] for i in telling}
    if not fits(_joined(words, kept)):
        return next(filter(fits, _ever_shorter(words, telling)), "")
    following = range(telling[-1] + 1, len(words))
    for others in (following, range(telling[-1])):
        for i in others:
            if not fits(_joined(words, kept | {i: words[i]})):
                break
            kept[i] = words[i]
    for i in sorted(kept, reverse=True):
        if i not in telling and i + 1 not in kept and _FILLER.fullmatch(words[i]):
            del kept[i]
    return _joined(words, kept)


def _ever_shorter(words: Words, telling: list[int]) -> Iterator[str]:
    """The last word tells most. Those before it lose letters, and then go, one by one; only then is it cut."""
    *earlier, last = telling
    for start in range(len(earlier)):
        left = earlier[start:]
        for n_letters in range(max(len(words[i]) for i in left), _LEAST_LETTERS - 1, -1):
            yield _joined(words, {i: words[i][:n_letters] for i in left} | {last: words[last]})
        yield _joined(words, {i: words[i][:_LEAST_LETTERS] for i in [*left, last]})
    for n_letters in range(len(words[last]), 0, -1):
        yield _joined(words, {last: words[last][:n_letters]})


def _joined(words: Words, kept: dict[int, str]) -> str:
    """With "…" wherever something is left out."""
    text = ""
    for i, word in enumerate(words):
        part = kept.get(i, "")
        if part.rstrip(" _") == word.rstrip(" _") and i in kept:
            text += word
        elif part or not text.endswith("…"):
            text = (text + part).rstrip(" _") + "…"
    return text
