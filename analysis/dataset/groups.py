"""Groups of terms, and the clustered order of features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.naming import name_groups, series_axis
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.messages import InputError, Unavailable
from softmode.analysis.names import find_name
from softmode.analysis.settings import GroupBy, Grouping, Order, Settings
from softmode.analysis.settings.fitting import FeatureOrder
from softmode.analysis.settings.importance import GroupsByHand

CLUSTER_CUT = 0.7  # of abs(r); above it, two features share half of their variance


@dataclass(frozen=True)
class Group:
    name: str
    terms: tuple[int, ...]


def find_groups(data: Dataset, correlation: Array, grouping: Grouping, n_bands: int = 10) -> list[Group]:
    """The groups that were asked for. Terms in no group are not listed. `Unavailable` if there are none."""
    if not grouping:
        return []
    if grouping is GroupBy.NAMES:
        groups = [Group(label, tuple(members)) for label, members in name_groups(data.term_names).items()]
    elif grouping is GroupBy.CLUSTERS:
        groups = clusters(data, correlation, _numeric_terms(data))
    elif grouping is GroupBy.BANDS:
        groups = _bands(data, n_bands)
    else:
        groups = _by_hand(data, grouping)
    if not groups:
        way = grouping if isinstance(grouping, GroupBy) else "hand"
        raise Unavailable(f"These features form no groups by {way}.", Settings.groups)
    return groups


def _numeric_terms(data: Dataset) -> list[int]:
    return [t for t, term in enumerate(data.terms) if term.kind is TermKind.NUMERIC]


def _by_hand(data: Dataset, wanted: GroupsByHand) -> list[Group]:
    groups = []
    group_of: dict[str, str] = {}
    for label, patterns in wanted:
        members = data.matching_terms(patterns)
        for member in members:
            if group_of.setdefault(member, label) != label:
                raise InputError(
                    f"'{member}' is in two groups, {group_of[member]} and {label}.", Settings.groups
                )
        if members:
            groups.append(Group(label, tuple(map(data.term_names.index, members))))
    return groups


def _bands(data: Dataset, n_bands: int) -> list[Group]:
    """Equal stretches of the series' numbers; an empty one is skipped."""
    terms = np.array(_numeric_terms(data), int)
    axis = series_axis([data.terms[t].name for t in terms])
    if axis is None:
        raise Unavailable(
            "Bands need features that are one numbered series, such as wavelengths.", Settings.groups
        )
    places = np.array(axis.numbers)
    band_of = (n_bands * np.abs(places - places[0]) / np.ptp(places)).astype(int)
    band_of = np.minimum(band_of, n_bands - 1)  # the last channel lies on the last band's far edge
    groups = []
    for band in np.unique(band_of):
        inside = band_of == band
        groups.append(Group(f"{places[inside][0]:g}–{places[inside][-1]:g}", tuple(terms[inside].tolist())))
    return groups


def pair_distances(correlation: Array, features: Sequence[int]) -> Array:
    """1 − abs(r) of each pair of these features. Row by row, so that no copy of the matrix is made."""
    chosen = np.array(features, int)
    distances = np.empty(len(chosen) * (len(chosen) - 1) // 2)
    start = 0
    for place, feature in enumerate(chosen):
        with_later = correlation[feature].take(chosen[place + 1 :])
        distances[start : start + len(with_later)] = 1 - np.abs(with_later)
        start += len(with_later)
    return distances


def clusters(data: Dataset, correlation: Array, terms: Sequence[int]) -> list[Group]:
    """Among these numeric terms, the clusters of two or more whose mean abs(r) reaches `CLUSTER_CUT`."""
    distances = pair_distances(correlation, [data.terms[t].features[0] for t in terms])
    if distances.min(initial=1) > 1 - CLUSTER_CUT:
        return []  # without loading SciPy
    tree = libraries.hierarchy.linkage(distances, "average")
    cluster_of = libraries.hierarchy.fcluster(tree, 1 - CLUSTER_CUT, "distance")
    found = [tuple(np.asarray(terms)[cluster_of == cluster].tolist()) for cluster in np.unique(cluster_of)]
    return [Group(_title(data, members), members) for members in sorted(found) if len(members) > 1]


def _title(data: Dataset, members: tuple[int, ...]) -> str:
    first = data.terms[members[0]].label
    last = data.terms[members[-1]].label
    if len(members) == 2:
        return f"{first} & {last}"
    are_neighbours = members[-1] - members[0] < len(members)
    if are_neighbours:
        return f"{first} … {last}"
    return f"{first} & {len(members) - 1} more"


def feature_order(data: Dataset, correlation: Array, order: FeatureOrder) -> Array:
    """Feature indices in the file's order (None), "clustered", or with these terms first."""
    place_of_term = np.arange(len(data.terms))
    if order is Order.CLUSTERED and len(data.terms) > 2:
        firsts = [term.features[0] for term in data.terms]
        tree = libraries.hierarchy.linkage(pair_distances(correlation, firsts), "average")
        place_of_term = np.argsort(libraries.hierarchy.leaves_list(tree))
    elif isinstance(order, tuple):
        known = dict.fromkeys([*data.table.columns, *data.term_names])
        place = {find_name(name, known): i for i, name in enumerate(order)}
        place_of_term = np.array([place.get(name, len(order) + t) for t, name in enumerate(data.term_names)])
    return np.argsort(place_of_term[data.term_of], kind="stable")
