"""Which names a user means by a name or a glob. Every setting that names columns goes through this."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from softmode.analysis.messages import InputError, unknown


def find_name(wanted: str, names: Collection[str]) -> str | None:
    """The very name, or else the one name that differs from it only in case and outer spaces."""
    if wanted in names:
        return wanted
    folded = wanted.strip().casefold()
    alike = [name for name in names if name.strip().casefold() == folded]
    return alike[0] if len(alike) == 1 else None


def exact_name(wanted: str, names: Collection[str]) -> str:
    name = find_name(wanted, names)
    if name is None:
        raise unknown(wanted, list(names))
    return name


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def names_for(pattern: str, names: Collection[str]) -> list[str]:
    """What a name or a glob gives, which may be nothing.

    Brackets usually hold a unit, so they are read as a glob's set of characters only as a last resort.
    """
    name = find_name(pattern, names)
    if name is not None:
        return [name]
    with_plain_brackets = pattern.replace("[", "[[]")
    hits = [name for name in names if fnmatchcase(name, with_plain_brackets)]
    if hits or "[" not in pattern:
        return hits
    hits = [name for name in names if fnmatchcase(name, pattern)]
    # Nobody writes a set to pick one name: "conc [a]" is a column that is gone, and not "conc a".
    if len(hits) == 1 and not has_wildcard(pattern):
        return []
    return hits


def matching(patterns: Iterable[str], names: Iterable[str], noun: str = "column") -> list[str]:
    """The names that these names or globs give, in their order. Each must give at least one."""
    known = dict.fromkeys(names)
    found: dict[str, None] = {}
    for pattern in patterns:
        hits = names_for(pattern, known)
        if not hits and has_wildcard(pattern):
            raise InputError(f"No {noun} matches '{pattern}'.")
        if not hits:
            raise unknown(pattern, list(known), noun)
        found |= dict.fromkeys(hits)
    return list(found)
