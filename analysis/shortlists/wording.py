"""Shortlists in plain words."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import count, listing, number
from softmode.analysis.shortlists.bands import Band
from softmode.analysis.shortlists.result import Shortlist, Shortlists

_SURE = 0.99  # the draws cannot tell higher probabilities apart
_MOST_MEMBERS = 4  # that are named of one shortlist
_MOST_IN_HEADLINE = 5
_RAISES = {1: "raises", -1: "lowers"}
_SIGNS = {1: "+", -1: "−"}


@dataclass(frozen=True, eq=False)
class Statement:
    """What one shortlist says, or one band of several."""

    subject: str  # such as "theta 2.0–2.5", or "x2 (+) or x4 (−)"
    sign: int  # 0 where the members differ, or are a category
    probability: float  # for a band of several shortlists, the lowest
    features: tuple[str, ...]
    band: Band | None = None
    failure: str | None = None

    @property
    def short(self) -> str:
        if self.sign:
            return f"{self.subject} ({_SIGNS[self.sign]})"
        return f"{self.subject} (its shape)" if self.band else self.subject

    @property
    def chance(self) -> str:
        return f"over {_SURE:.0%}" if self.probability > _SURE else f"{math.floor(100 * self.probability)}%"

    def sentence(self, data: Dataset) -> str:
        target = data.label(str(data.target))
        if self.sign:
            claim = f"{self.subject} {_RAISES[self.sign]} {target}"
        elif self.band:
            claim = f"The shape of {self.subject} acts on {target}, with weights of both signs"
        else:
            claim = f"{self.subject} acts on {target}"
        if self.failure:
            return f"Fragile: {claim}, but {self.failure}."
        return f"{claim} ({self.chance})."


def statements(result: Shortlists) -> list[Statement]:
    """One for each band, and for each shortlist outside the bands, the largest effect first."""
    band_of = {index: band for band in result.bands for index in band.shortlists}
    found = []
    for index, shortlist in enumerate(result.sets):
        band = band_of.get(index)
        if band is None:
            found.append(_of_shortlist(result.data, shortlist))
        elif index == band.shortlists[0]:
            found.append(_of_band(result, band))
    return found


def fragile_statements(result: Shortlists) -> list[Statement]:
    return [_of_shortlist(result.data, shortlist) for shortlist in result.fragile]


def _of_shortlist(data: Dataset, shortlist: Shortlist) -> Statement:
    sign_of = dict(zip(shortlist.features, shortlist.signs, strict=True))
    members: list[tuple[str, int]] = []
    for term in data.terms:
        if term.name in shortlist.terms:
            feature = data.features[term.features[0]]
            is_single = len(term.features) == 1
            members.append((feature, sign_of[feature]) if is_single else (term.name, 0))
    shared_sign = _shared({sign for _, sign in members})
    names = [
        data.weight_label(name) if shared_sign or not sign else f"{data.weight_label(name)} ({_SIGNS[sign]})"
        for name, sign in members
    ]
    subject = listing(names, _MOST_MEMBERS, "or")
    return Statement(
        subject, shared_sign, shortlist.probability, shortlist.features, failure=shortlist.failure
    )


def _of_band(result: Shortlists, band: Band) -> Statement:
    own = [result.sets[index] for index in band.shortlists]
    features = tuple(name for shortlist in own for name in shortlist.features)
    return Statement(
        subject=result.data.label(features[0]) if len(features) == 1 else band.name,
        sign=_shared({sign for shortlist in own for sign in shortlist.signs}),
        probability=min(shortlist.probability for shortlist in own),
        features=features,
        band=band,
    )


def _shared(signs: set[int]) -> int:
    return signs.pop() if len(signs) == 1 else 0


def headline(result: Shortlists, marked: Collection[str]) -> list[str]:
    """Those that add something to the `marked` features, whose weights can be read."""
    found = [each.short for each in statements(result) if set(each.features).isdisjoint(marked)]
    if not found:
        return []
    shown = "; ".join(found[:_MOST_IN_HEADLINE])
    if len(found) > _MOST_IN_HEADLINE:
        shown += f"; and {len(found) - _MOST_IN_HEADLINE} more"
    if result.evidence.is_discounted:
        return [f"Each of these shortlists holds one of the features that matter most: {shown}."]
    these = "each of these shortlists" if len(found) > 1 else "this shortlist"
    return [f"If few features act, {these} holds one that does: {shown}."]


def assumptions(result: Shortlists) -> list[str]:
    """What the probabilities rest on."""
    evidence = result.evidence
    sentences = []
    if result.sets:
        which = "each shortlist that is not fragile" if result.fragile else "each shortlist"
        sentences.append(
            f"At least one feature of {which} acts, if few features act at all. "
            "That is an association, and no proof of a cause."
        )
    elif result.fragile:
        sentences.append("A fragile shortlist fails a check, so it cannot be believed.")
    if evidence.is_discounted:
        sentences.append(
            "Here no small model is exact, so these are the features that matter most: "
            f"the evidence was cut to that of {count(round(evidence.n_rows), 'row')}."
        )
    if evidence.design_effect > 1:
        sentences.append(
            f"The rows are not independent and equal, so {number(evidence.design_effect, 2)} of them count as one."
        )
    if result.held:
        sentences.append(f"Always in the model: {listing(map(result.data.label, result.held))}.")
    return sentences
