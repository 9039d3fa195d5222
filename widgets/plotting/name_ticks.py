"""Labels for an axis of names. Where not every name has room, groups are labelled, or else some of the names."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from softmode.widgets.plotting.abbreviations import cut_to_fit
from softmode.widgets.plotting.number_ticks import Tick, channel_ticks
from softmode.widgets.plotting.spec import Family, Names
from softmode.widgets.plotting.theme import Theme, count_lines
from softmode.widgets.plotting.tick_room import GAP, Room, Ticks

_SLANT_INSET = 6  # pixels of the depth that a slanted label loses to the height of its letters
_SLANT_OVERHANG = 0.6  # line heights that its lower corner adds to the depth
_END_OVERHANG = 9  # pixels by which a level label may pass the end of its axis
_ROUNDING = 1e-6  # pixels
_MOST_LEVEL_LINES = 2
_LEAST_CUT_WIDTH = 4.5  # text sizes; less leaves too little of a word
_LEAST_NUMBERS = 3  # along a family; fewer read as a part of its name
_LEAST_CHANNELS = 30  # members, from which a family has round numbers in place of its own
# In text sizes, along such a family.
_CHANNEL_NUMBER_ROOM = 4.0
_CHANNEL_CLEARANCE = 1.5

# Groups take the place of names if they cover most of the axis, and are more than pairs on average.
_LEAST_GROUPED_SHARE = 0.6
_LEAST_GROUP_SIZE = 2.5


@lru_cache(maxsize=64)  # the same axes are laid out for each move of a slider
def name_ticks(names: Names, room: Room) -> Ticks:
    if room.vertical:
        return _down_the_side(names, room)
    return level_ticks(names, room) or _cut_groups(names, room) or _slanted(names, room)


@lru_cache(maxsize=64)
def level_ticks(names: Names, room: Room) -> Ticks | None:
    """Every name, or every group of many, upright under an x axis. None if they do not fit."""
    found = _group_labels(names, room) if names.go_by_group else None
    if room.pixels(1) >= room.name_pitch and (labels := _level(_every(1, names, room), room)):
        return Ticks(labels, depth=room.tallest(labels))
    is_spectrum = len(names.families) == 1  # a label at its end can move inwards, and will meet no other
    if found is None or not (labels := _level(found.labels, room, may_overhang=is_spectrum)):
        return None
    return _under_numbers(replace(found, labels=labels), names, room)


def _cut_groups(names: Names, room: Room) -> Ticks | None:
    """On the screen, a group's label may be cut. Slanted, it would take the plot's height."""
    found = _group_labels(names, room) if names.go_by_group and not room.theme.on_paper else None
    if found is None:
        return None
    slot = _least_distance(found.labels, room) - GAP
    if slot < _LEAST_CUT_WIDTH * room.theme.text_size:
        return None
    labels = _on_one_line(found.labels, slot, room.theme)
    return _under_numbers(replace(found, labels=labels), names, room)


def _under_numbers(groups: Ticks, names: Names, room: Room) -> Ticks:
    numbers = _member_numbers(names, room)
    inner_depth = room.theme.line_height if numbers else 0.0
    return Ticks(groups.labels, groups.edges, inner_depth + room.tallest(groups.labels), numbers, inner_depth)


def has_groups(names: Names) -> bool:
    """Whether the groups' labels can stand for the names."""
    return _are_telling(names, [stop - start for _, start, stop in names.runs], len(names.labels))


def _are_telling(names: Names, sizes: Sequence[int], n_names: int) -> bool:
    covers_most = sum(sizes) >= _LEAST_GROUPED_SHARE * n_names
    least_groups = 1 if names.families else 2
    return len(sizes) >= least_groups and covers_most and sum(sizes) >= _LEAST_GROUP_SIZE * len(sizes)


def _visible(names: Names, room: Room) -> range:
    return range(max(0, math.ceil(room.span[0])), min(len(names.labels), math.floor(room.span[1]) + 1))


def _every(step: int, names: Names, room: Room) -> tuple[Tick, ...]:
    visible = _visible(names, room)
    start = math.ceil(visible.start / step) * step  # so that panning keeps the same names
    return tuple(Tick(float(i), names.labels[i]) for i in range(start, visible.stop, step))


def _step(room: Room) -> int:
    """From one name that has room to the next."""
    return max(1, math.ceil(room.name_pitch / room.pixels(1) - _ROUNDING))


def _chosen(names: Names, room: Room) -> Ticks:
    step = _step(room)
    if step == 1:
        return Ticks(_every(1, names, room))
    remark = "" if names.are_numbers else f"1 in {step} named; zoom for all"
    return _group_labels(names, room) or Ticks(_every(step, names, room), remark=remark)


def _group_labels(names: Names, room: Room) -> Ticks | None:
    """A label in the middle of each group's visible part. None if groups would say less than some names do."""
    visible = _visible(names, room)
    ticks = []
    edges = set()
    sizes = []
    for text, start, stop in names.runs:
        low = max(start, visible.start)
        high = min(stop, visible.stop) - 1
        if low <= high:
            ticks.append(Tick((low + high) / 2, text))
            edges |= {low - 0.5, high + 0.5}
            sizes.append(high - low + 1)
    if not _are_telling(names, sizes, len(visible)):
        return None
    inner_edges = [edge for edge in edges if visible.start < edge < visible.stop - 1]
    return Ticks(tuple(ticks), tuple(sorted(inner_edges)))


def _member_numbers(names: Names, room: Room) -> tuple[Tick, ...]:
    visible = _visible(names, room)
    ticks: list[Tick] = []
    for family in names.families:
        is_long = len(family.numbers) >= _LEAST_CHANNELS
        ticks += _round_numbers(family, room) if is_long else _evenly_picked(family, room)
    return tuple(tick for tick in ticks if round(tick.place) in visible)


def _round_numbers(family: Family, room: Room) -> list[Tick]:
    """Along a spectrum, clear of its ends, where another may begin."""
    clearance = _CHANNEL_CLEARANCE * room.theme.text_size / room.pixels(1)
    low = max(room.span[0] - family.start, 0 if family.start == 0 else clearance)
    high = min(room.span[1] - family.start, len(family.numbers) - 1 - clearance)
    if high <= low:
        return []
    most = room.pixels(high - low) / (_CHANNEL_NUMBER_ROOM * room.theme.text_size)
    ticks = channel_ticks(Names(family.numbers), (low, high), most) if most >= 2 else []
    return [Tick(family.start + place, text) for place, text in ticks]


def _evenly_picked(family: Family, room: Room) -> list[Tick]:
    """As many of its members' numbers as have room, the shortest first."""
    members = [Tick(float(i), text) for i, text in enumerate(family.numbers, family.start)]
    first = min((0, 1), key=lambda i: len(members[i].text))
    stride = first + 1  # 0.5, 1, 1.5…: stay on the whole numbers
    extent = room.theme.line_pitch if room.vertical else room.widest(members[first::stride]) + GAP
    step = stride * math.ceil(extent / room.pixels(stride))
    next_first = family.start + len(members) + first
    with_room = [tick for tick in members[first::step] if room.pixels(next_first - tick.place) >= extent]
    return with_room if len(with_room) >= _LEAST_NUMBERS else []


def _level(ticks: Sequence[Tick], room: Room, *, may_overhang: bool = False) -> tuple[Tick, ...]:
    """Whole, on one line or on two. None at all if they do not fit."""
    slot = _least_distance(ticks, room) - GAP
    wrapped = [Tick(place, room.theme.broken_at_words(text, slot)) for place, text in ticks]
    for labels in ([Tick(place, room.theme.wrap(text, math.inf)) for place, text in ticks], wrapped):
        is_low = all(count_lines(tick.text) <= _MOST_LEVEL_LINES for tick in labels)
        ends_fit = may_overhang or all(_is_within_ends(tick, room) for tick in labels)
        if is_low and ends_fit and room.are_apart(labels):
            return tuple(labels)
    return ()


def _least_distance(ticks: Sequence[Tick], room: Room) -> float:
    return min((room.pixels(b.place - a.place) for a, b in pairwise(ticks)), default=room.length)


def _is_within_ends(tick: Tick, room: Room) -> bool:
    to_end = room.pixels(min(tick.place - room.span[0], room.span[1] - tick.place))
    return room.theme.block_width(tick.text) / 2 <= to_end + _END_OVERHANG


def _down_the_side(names: Names, room: Room) -> Ticks:
    room = _with_room_for_each(names, room)
    found = _chosen(names, room)
    kept = _thinned(found.labels, room)
    inner = _member_numbers(names, room) if found.edges else _tags(names, kept)
    inner_depth = room.widest(inner) + GAP if inner else 0.0
    labels = _fitted(kept, room.depth - inner_depth, room)
    return replace(
        found,
        labels=labels,
        depth=inner_depth + room.widest(labels),
        numbers=inner,
        numbers_depth=inner_depth,
        text_size=room.theme.text_size,
    )


def _with_room_for_each(names: Names, room: Room) -> Room:
    """On the screen, smaller text is better than names left out."""
    if room.theme.on_paper or names.are_numbers or names.go_by_group:
        return room
    for text_size in range(room.theme.text_size, room.theme.smallest.text_size - 1, -1):
        smaller = replace(room, theme=replace(room.theme, text_size=text_size))
        if _step(smaller) == 1:
            return smaller
    return room


def _tags(names: Names, ticks: Sequence[Tick]) -> tuple[Tick, ...]:
    return tuple(Tick(place, names.tags[round(place)]) for place, _ in ticks) if names.tags else ()


def _fitted(ticks: Sequence[Tick], width: float, room: Room) -> tuple[Tick, ...]:
    """Whole if that leaves each clear of its neighbours, and else each on as many lines as there is room for."""
    texts = [room.theme.wrap(tick.text, width) for tick in ticks]
    lines_apart = _least_distance(ticks, room) / room.name_pitch + _ROUNDING
    if lines_between(texts) > lines_apart:
        texts = cut_to_fit(tuple(tick.text for tick in ticks), width, max(1, int(lines_apart)), room.theme)
    return tuple(Tick(tick.place, text) for tick, text in zip(ticks, texts, strict=True))


def lines_between(blocks: Sequence[str]) -> float:
    """The least even distance, in lines, from the middle of each of these texts to that of the next."""
    n_lines = list(map(count_lines, blocks))
    at_the_ends = [*n_lines[:1], *n_lines[-1:]]  # where half of a text must fit before the axis ends
    return max([*at_the_ends, *((above + below) / 2 for above, below in pairwise(n_lines))], default=1)


def _on_one_line(ticks: Sequence[Tick], width: float, theme: Theme) -> tuple[Tick, ...]:
    texts = cut_to_fit(tuple(tick.text for tick in ticks), width, 1, theme)
    return tuple(Tick(tick.place, text) for tick, text in zip(ticks, texts, strict=True))


def _slanted(names: Names, room: Room) -> Ticks:
    width = (room.depth - _SLANT_INSET) * math.sqrt(2)
    found = _chosen(names, room)
    if not room.theme.on_paper and (found.remark or room.widest(found.labels) > width):
        room = replace(room, theme=room.theme.smallest)
        found = _chosen(names, room)
    labels = _on_one_line(_thinned(found.labels, room), width, room.theme)
    depth = room.widest(labels) / math.sqrt(2) + _SLANT_OVERHANG * room.theme.line_height
    return replace(found, labels=labels, depth=depth, are_slanted=True, text_size=room.theme.text_size)


def _thinned(ticks: Sequence[Tick], room: Room) -> list[Tick]:
    kept: list[Tick] = []
    for tick in ticks:
        if not kept or room.pixels(tick.place - kept[-1].place) >= room.name_pitch * (1 - _ROUNDING):
            kept.append(tick)
    return kept
