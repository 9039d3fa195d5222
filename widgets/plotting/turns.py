"""Drawing that waits its turn. Five plots drawn at once would stall the window."""

import time
from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QCoreApplication, QObject, QTimer
from shiboken6 import isValid

_BUDGET_SECONDS = 0.008  # after so much drawing, the mouse and the keys are heard before any more


class Turns(QObject):
    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._waiting: dict[QObject, Callable[[], None]] = {}
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._on_turn)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def ask(self, owner: QObject, draw: Callable[[], None]) -> None:
        """An owner that is waiting already keeps its place, and draws once."""
        self._waiting[owner] = draw
        self._timer.start()

    def _on_turn(self) -> None:
        end = time.perf_counter() + _BUDGET_SECONDS
        try:
            while self._waiting and time.perf_counter() < end:
                owner = next(iter(self._waiting))
                draw = self._waiting.pop(owner)
                if isValid(owner):
                    draw()
        finally:
            if self._waiting:
                self._timer.start()


@cache
def turns() -> Turns:
    return Turns(QCoreApplication.instance())
