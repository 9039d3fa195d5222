"""The results for one table and one set of settings. Reading a result is what asks for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, cast, runtime_checkable

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.ridge import RidgePath
from softmode.analysis.linear.spectrum import Spectrum
from softmode.analysis.messages import Notice, Unavailable
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.step import STEPS, Step
from softmode.analysis.prediction.new_rows import predict_rows
from softmode.analysis.reading.table import Table
from softmode.analysis.resampling.validation import default_alpha
from softmode.analysis.settings import Settings
from softmode.analysis.shortlists.wording import headline
from softmode.analysis.verdict.rules import Status
from softmode.analysis.verdict.summary import opening, what_can_be_read


class Pending(LookupError):
    """The step has not finished yet. Only the window's results raise it."""


@runtime_checkable
class HasNotices(Protocol):
    @property
    def notices(self) -> Sequence[Notice]: ...


@dataclass(frozen=True, eq=False)
class Results:
    """`results[steps.bootstrap]` is that step's result. Where it has none, that raises `Unavailable`.

    Each reading first calls `ask`. For a command or an export, that runs the step if it has not run. For
    the window, it notes the step for the background, and the reading raises `Pending` until then. So no
    caller lists what it needs.
    """

    table: Table
    settings: Settings
    known: Mapping[Step[Any], object]  # a result or `Unavailable`, for each step that has finished
    ask: Callable[[Step[Any]], object] = lambda step: None
    unfinished: frozenset[Step[Any]] = frozenset()  # steps whose known result is still being refined

    def __getitem__[Result](self, step: Step[Result]) -> Result:
        if not self.has_finished(step):
            raise Pending(step.name)
        value = self.known[step]
        if isinstance(value, Unavailable):
            raise Unavailable(value.reason, value.setting)
        return cast(Result, value)

    def has_finished(self, step: Step[Any]) -> bool:
        self.ask(step)
        return step in self.known

    def get[Result](self, step: Step[Result]) -> Result | None:
        """The result, or None if it is unavailable or pending."""
        self.ask(step)
        return self.peek(step)

    def finished[Result](self, step: Step[Result]) -> Result | None:
        """The result, or None if it is unavailable. While it is pending, this raises `Pending`."""
        if not self.has_finished(step):
            raise Pending(step.name)
        return self.peek(step)

    def peek[Result](self, step: Step[Result]) -> Result | None:
        """The result if something else has asked for it. This starts no work."""
        value = self.known.get(step)
        return None if isinstance(value, Unavailable) else cast(Result | None, value)

    def noting(self, asked: set[Step[Any]]) -> Results:
        """The same results, which add to `asked` each step that is read."""
        return replace(self, ask=asked.add)

    @property
    def data(self) -> Dataset:
        return self[steps.data]

    @property
    def modes(self) -> Spectrum:
        return self[steps.modes]

    @property
    def path(self) -> RidgePath:
        return self[steps.path]

    @property
    def order(self) -> Array:
        """Feature indices, in the order in which they are shown."""
        return self[steps.shown_order]

    @property
    def default_alpha(self) -> float:
        smallest = self[steps.grid][0]
        # Only a table without OLS waits for the cross-validation.
        needs_plateau = self.modes.needs_ridge and self.data.target is not None
        plateau = self[steps.plateau] if needs_plateau else None
        return float(max(default_alpha(self.data, plateau), smallest))

    @property
    def alpha(self) -> float:
        chosen = self[steps.set_alpha]
        return self.default_alpha if chosen is None else chosen

    @property
    def alpha_index(self) -> int:
        """The place of the current alpha on every path."""
        return int(np.searchsorted(self[steps.alphas], self.alpha))

    def terms_in_order(self, names: Sequence[str]) -> Array:
        """Indices into these term names, in the order in which they are shown."""
        shown_terms = self.data.term_of[self.order]
        place = {self.data.terms[term].name: i for i, term in enumerate(shown_terms)}
        return np.argsort([place[name] for name in names], kind="stable")

    def predict(self, new: Table | pd.DataFrame, *, level: float | None = None) -> pd.DataFrame:
        """For each row: `predicted`, its interval from `low` to `high`, `outside` and the `reason`.

        Values are in the target's own units. `measured` and the rows' labels follow, if the table has them.
        """
        level = self.settings.level if level is None else Settings.level.checked(level)
        frame = predict_rows(self[steps.predictor], new, level).to_frame()
        return frame.set_axis(new.index) if isinstance(new, pd.DataFrame) else frame

    @property
    def summary(self) -> str:
        """In plain words. What is still pending goes unsaid."""
        self[steps.grid]  # the VIFs come with it
        if self.data.target is None:
            return " ".join(opening(self.data, None, None))
        nested = self.get(steps.nested)
        sentences = opening(self.data, self.get(steps.score), nested.score() if nested else None)
        try:
            sentences += what_can_be_read(self.data, self[steps.verdict])
        except Unavailable as obstacle:
            sentences.append(obstacle.reason)
        except Pending:
            pass
        if shortlists := self.get(steps.shortlists):
            verdict = self.get(steps.verdict)
            sentences += headline(shortlists, verdict.having(Status.INTERPRETABLE) if verdict else ())
        if advice := self.get(steps.advice):
            sentences.append(advice.text)
        return " ".join(sentences)

    @property
    def notices(self) -> list[Notice]:
        """Those of the data, and of every result that has been worked out."""
        self.ask(steps.warnings)
        finished = (self.known.get(step) for step in STEPS.values())
        return [notice for value in finished if isinstance(value, HasNotices) for notice in value.notices]
