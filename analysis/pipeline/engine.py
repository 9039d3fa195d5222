"""Work out which steps are done and which can run, and run them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from softmode.analysis.fields import fields_of
from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.focus import Focus
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import STEPS, Step
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.analysis.work import serial_blas

_NO_FOCUS = Focus()
_FOCUS_FIELDS = fields_of(Focus)


@dataclass(frozen=True, eq=False)
class Job:
    """A step whose inputs are ready. It touches no shared state, so any thread may run it."""

    step: Step[Any]
    key: Hashable
    arguments: dict[str, object]

    @property
    def obstacle(self) -> Unavailable | None:
        """A step with an unavailable input is unavailable for the same reason."""
        return next((value for value in self.arguments.values() if isinstance(value, Unavailable)), None)

    def run(self) -> object:
        try:
            with serial_blas():
                return self.step.function(**self.arguments)
        except Unavailable as error:
            return Unavailable(error.reason, error.setting)  # no traceback, which would keep the data alive


@dataclass(frozen=True)
class _Stored:
    key: Hashable
    result: object


class Engine:
    """Keeps each step's latest result. One thread at a time may use it."""

    def __init__(self) -> None:
        self._cache: dict[Step[Any], _Stored] = {}

    def store(self, job: Job, result: object) -> None:
        self._cache[job.step] = _Stored(job.key, result)
        # A data set that is made again, after an edit failed, lacks what the later steps had kept with it.
        if not job.step.by_value:
            for later in [step for step in self._cache if job.step.name in step.inputs]:
                del self._cache[later]

    def copy(self) -> Engine:
        """An engine that starts from these results, for another thread to use."""
        other = Engine()
        other._cache = dict(self._cache)
        return other

    def resolve(
        self, table: Table, settings: Settings, wanted: Iterable[Step[Any]], focus: Focus = _NO_FOCUS
    ) -> tuple[Results, list[Job]]:
        """All results that are current, and the jobs towards `wanted` that can start now."""
        needed = _with_inputs(wanted)
        # Not all that `focus` has: the window passes its whole view, whose other fields may be named like steps.
        in_focus = {field.name: field.of(focus) for field in _FOCUS_FIELDS}
        values: dict[str, Any] = {**in_focus, **vars(settings), "table": table}
        keys = dict(values)
        known: dict[Step[Any], object] = {}
        jobs = []
        for step in STEPS.values():
            if not all(name in values for name in step.inputs):
                continue
            key = (step.name, *(keys[name] for name in step.inputs))
            job = Job(step, key, {name: values[name] for name in step.inputs})
            if self._has_result(job):
                known[step] = values[step.name] = self._cache[step].result
                keys[step.name] = known[step] if step.by_value else key
            elif step in needed:
                jobs.append(job)
        return Results(table, settings, known), jobs

    def _has_result(self, job: Job) -> bool:
        """Drops a stale result, and works out one that takes no time."""
        if job.step in self._cache and self._cache[job.step].key == job.key:
            return True
        self._cache.pop(job.step, None)
        if obstacle := job.obstacle:
            self.store(job, obstacle)
        elif not job.step.label:
            self.store(job, job.run())
        return job.step in self._cache

    def on_demand(
        self,
        table: Table,
        settings: Settings,
        focus: Focus = _NO_FOCUS,
        starting: Callable[[Job], None] = lambda job: None,
    ) -> Results:
        """Results that run each step, on the reader's thread, when it is first read."""
        known = dict(self.resolve(table, settings, [], focus)[0].known)

        def run_up_to(wanted: Step[Any]) -> None:
            while wanted not in known:
                results, jobs = self.resolve(table, settings, [wanted], focus)
                known.update(results.known)
                if jobs:
                    starting(jobs[0])
                    self.store(jobs[0], jobs[0].run())

        return Results(table, settings, known, run_up_to)


def _with_inputs(wanted: Iterable[Step[Any]]) -> set[Step[Any]]:
    needed = set(wanted)
    for step in reversed(STEPS.values()):
        if step in needed:
            needed.update(STEPS[name] for name in step.inputs if name in STEPS)
    return needed
