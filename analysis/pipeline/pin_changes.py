"""What changed from one pinned model to the next, in words."""

from collections.abc import Iterator
from typing import Any

from softmode.analysis.messages import count, listing, number
from softmode.analysis.pipeline.pins import Pin, PinnedModel
from softmode.analysis.settings import Settings
from softmode.analysis.settings.importance import Sharing
from softmode.analysis.settings.kinds import Setting
from softmode.analysis.settings.selection import Selecting

_MOST_NAMES = 4

# The first are told by their effect on the target and the terms. The last changes no pinned number.
_UNTOLD = (
    Settings.target,
    Settings.no_target,
    Settings.features,
    Settings.exclude,
    Settings.judged_rows,
    Settings.features_before,
    Settings.squares_before,
    Settings.products_before,
    Settings.selected_by,
    Settings.order,
)


def changes(before: Pin, after: Pin) -> list[str]:
    """Short phrases. There are none if either pin did not record its model."""
    old = before.model
    new = after.model
    if old is None or new is None:
        return []
    if old.data_digest != new.data_digest and set(old.terms).isdisjoint(new.terms):
        return ["other data"]
    return [*_of_data(old, new), *_of_terms(old, new), *_of_settings(old, new)] or ["nothing"]


def _of_data(old: PinnedModel, new: PinnedModel) -> Iterator[str]:
    if old.data_digest != new.data_digest:
        yield "other data"
    old_target = old.target.name if old.target else None
    new_target = new.target.name if new.target else None
    if old_target != new_target:
        yield f"target: {new_target or 'none'}"
    if new.n_rows > old.n_rows:
        yield count(new.n_rows - old.n_rows, "more row")
    elif new.n_rows < old.n_rows:
        yield count(old.n_rows - new.n_rows, "row") + " fewer"


def _of_terms(old: PinnedModel, new: PinnedModel) -> Iterator[str]:
    if added := _missing_from(old.terms, new.terms):
        yield f"added {listing(added, _MOST_NAMES)}"
    if removed := _missing_from(new.terms, old.terms):
        yield f"removed {listing(removed, _MOST_NAMES)}"
    if new.after_selection != old.after_selection:
        yield "judged on rows held back" if new.after_selection else "judged on all rows"


def _missing_from(names: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    known = set(names)
    return [name for name in others if name not in known]


def _of_settings(old: PinnedModel, new: PinnedModel) -> Iterator[str]:
    for setting in Settings.settings():
        value = setting.of(new.settings)
        if value != setting.of(old.settings) and _is_told(setting, old, new):
            title = setting.title.removeprefix("The ")
            words = (
                Settings.derivative.options[value].lower()
                if setting is Settings.derivative
                else _in_words(value)
            )
            yield f"{title[0].lower()}{title[1:]}: {words}"


def _is_told(setting: Setting[Any], old: PinnedModel, new: PinnedModel) -> bool:
    if setting is Settings.drop_rows and old.data_digest != new.data_digest:
        return len(old.settings.drop_rows) != len(new.settings.drop_rows)  # the same rows have other numbers
    return setting not in _UNTOLD and setting.owner not in (Selecting, Sharing)


def _in_words(value: object) -> str:
    match value:
        case None:
            return "default"
        case bool():
            return "yes" if value else "no"
        case float():
            return number(value)
        case tuple():
            return listing(map(_item_in_words, value), _MOST_NAMES) or "none"
        case _:
            return str(value)


def _item_in_words(item: object) -> str:
    return " ".join(map(_in_words, item)) if isinstance(item, tuple) else _in_words(item)
