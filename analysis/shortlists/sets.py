"""From the draws to the smallest disjoint sets that nearly all draws have a member of."""

import math
from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.shortlists.candidates import NONE, Candidates
from softmode.analysis.shortlists.sampler import Draws

COVERAGE = 0.95
NEIGHBOUR = 0.5  # the least abs(r) between two members; a list of unrelated features says nothing
_MAX_STARTS = 60  # five for each term of a large model
_LEAST_START = 0.02  # the share of draws that a claim needs to start a set
# A list is no longer short with more than this many members, and more than this share of all candidates.
_SHORT = 25
_SHORT_SHARE = 0.25
_SIGNS = (-1, 0, 1)


@dataclass(frozen=True, eq=False)
class Cover:
    """At least one of these candidates acts, with its sign. The one that covers most comes first."""

    members: tuple[int, ...]
    signs: tuple[int, ...]  # 0 for a category of several features
    covered: Array  # (n_draws,): whether the draw bears that out

    @property
    def probability(self) -> float:
        return float(self.covered.mean())


class _Claims:
    """A claim is a candidate with a sign. These are the claims that some draw makes."""

    def __init__(self, candidates: Candidates, draws: Draws) -> None:
        self._candidates = candidates
        self.most_members = max(_SHORT, int(_SHORT_SHARE * candidates.n_terms))
        draw_indices, places = np.nonzero(draws.subsets != NONE)
        codes = draws.subsets[draw_indices, places] * len(_SIGNS) + draws.signs[draw_indices, places] + 1
        distinct, claim_indices = np.unique(codes, return_inverse=True)
        self.members = distinct // len(_SIGNS)
        self.signs = distinct % len(_SIGNS) - 1
        self.made = np.zeros((len(distinct), len(draws.subsets)), bool)
        self.made[claim_indices, draw_indices] = True
        self.shares = self.made.mean(axis=1)
        self.packed = np.packbits(self.made, axis=1)  # eight draws to a byte, for counting fast
        self.n_needed = math.ceil(COVERAGE * len(draws.subsets))

    def neighbours(self, claim: int) -> Array:
        """Which claims say nearly the same: a correlated candidate, with the sign that the correlation implies."""
        likeness = self._candidates.likeness(self.members[claim])[self.members]
        alignment = self.signs * self.signs[claim]
        aligned = np.where(alignment == 0, np.abs(likeness), likeness * alignment)
        return (aligned >= NEIGHBOUR) & (self.members != self.members[claim])


def find_covers(candidates: Candidates, draws: Draws) -> list[Cover]:
    """The smallest first. A set that overlaps a smaller one is grown again, without that one's members."""
    claims = _Claims(candidates, draws)
    likeliest = np.argsort(-claims.shares, kind="stable")[:_MAX_STARTS].tolist()
    is_free = np.ones(len(claims.members), bool)
    grown = {
        start: _grow(claims, start, is_free) for start in likeliest if claims.shares[start] >= _LEAST_START
    }
    found = []
    while complete := {start: cover for start, cover in grown.items() if cover}:
        best = min(complete.values(), key=lambda cover: (len(cover.members), -cover.probability))
        found.append(best)
        is_free &= ~np.isin(claims.members, best.members)
        grown = {
            start: cover if set(cover.members).isdisjoint(best.members) else _grow(claims, start, is_free)
            for start, cover in complete.items()
            if is_free[start]
        }
    return found


def _grow(claims: _Claims, start: int, is_free: Array) -> Cover | None:
    """Add the neighbour that covers most of the remaining draws, until enough are covered."""
    chosen = [start]
    covered = claims.packed[start].copy()
    allowed = is_free.copy()
    while _n_draws(covered) < claims.n_needed:
        allowed &= claims.neighbours(chosen[-1])
        options = np.flatnonzero(allowed)
        with_each = claims.packed[options] | covered
        with_all = np.bitwise_or.reduce(with_each)
        if _n_draws(with_all) < claims.n_needed or len(chosen) == claims.most_members:
            return None
        best = np.argmax(_n_draws(with_each))
        chosen.append(int(options[best]))
        covered = with_each[best]
    chosen.sort(key=lambda claim: -claims.shares[claim])
    return Cover(
        tuple(claims.members[chosen].tolist()),
        tuple(claims.signs[chosen].tolist()),
        np.logical_or.reduce(claims.made[chosen]),
    )


def _n_draws(packed: Array) -> Array:
    return np.bitwise_count(packed).sum(axis=-1)
