"""What a step is. Its parameters name its inputs: the table, settings, the focus, or earlier steps.

Those inputs are its cache key, so nothing is invalidated by hand.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from softmode.analysis.fields import fields_of
from softmode.analysis.pipeline.focus import Focus
from softmode.analysis.settings import Settings


@dataclass(frozen=True, eq=False)
class Step[Result]:
    name: str
    function: Callable[..., Result]
    inputs: tuple[str, ...]
    label: str = ""  # what the user is waiting for; a step without one is instant, and runs on any thread
    by_value: bool = False  # later steps are keyed by its result, so they outlast a change that keeps it
    live: bool = False  # it follows a slider: its last result stays in view until the next is ready


STEPS: dict[str, Step[Any]] = {}  # each comes after its inputs

_GIVEN = {"table", *(field.name for record in (Settings, Focus) for field in fields_of(record))}


def register[Result](new: Step[Result]) -> Step[Result]:
    if new.name in STEPS or new.name in _GIVEN:
        raise NameError(f"The name of the step '{new.name}' is taken.")
    for name in new.inputs:
        if name not in STEPS and name not in _GIVEN:
            raise NameError(f"The step '{new.name}' takes '{name}', which is no setting and no earlier step.")
    STEPS[new.name] = new
    return new


def step[Result](
    label: str = "", *, by_value: bool = False, live: bool = False
) -> Callable[[Callable[..., Result]], Step[Result]]:
    """Make a function a step. A misspelt parameter fails here, at import."""

    def as_step(function: Callable[..., Result]) -> Step[Result]:
        inputs = tuple(inspect.signature(function).parameters)
        return register(Step(function.__name__, function, inputs, label, by_value, live))

    return as_step
