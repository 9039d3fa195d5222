"""Work on background threads. Everything here but `Tasks._work` and `Task.watch` runs on the GUI thread."""

import os
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from softmode.analysis.work import Cancelled, watched

threading.stack_size(16 * 2**20)  # macOS gives a thread 512 kB, which OpenBLAS overflows


@dataclass(eq=False)
class Task:
    label: str
    on_done: Callable[[Any], None]
    on_error: Callable[[Exception], None]
    fraction: float = 0.0
    partial: Any = None  # the result so far
    cancelled: bool = False

    def watch(self, fraction: float | None, partial: Any) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = self.fraction if fraction is None else fraction
        self.partial = self.partial if partial is None else partial


class Tasks(QObject):
    ticked = Signal()  # now and then while work runs, and whenever a task starts or ends
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._threads: list[threading.Thread] = []
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._on_tick)
        self._ended.connect(self._on_ended, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        label: str,
        function: Callable[[], Any],
        on_done: Callable[[Any], None],
        on_error: Callable[[Exception], None],
    ) -> Task:
        task = Task(label, on_done, on_error)
        thread = threading.Thread(target=self._work, args=(task, function), name="softmode task", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        self.running.append(task)
        thread.start()
        if not self._timer.isActive():
            self._timer.start()
        return task

    def cancel(self, task: Task | None) -> None:
        """It counts as over at once. Its thread stops at the next checkpoint, and any late result is dropped."""
        if task in self.running:
            task.cancelled = True
            self.running.remove(task)

    def cancel_all(self) -> None:
        for task in list(self.running):
            self.cancel(task)
        self._on_tick()

    def wait(self, seconds: float) -> None:
        for thread in self._threads:
            thread.join(seconds)

    def _work(self, task: Task, function: Callable[[], Any]) -> None:
        try:
            if sys.platform == "linux":  # elsewhere, this would lower the window's thread too
                os.nice(10)
            with watched(task.watch):
                report = partial(task.on_done, function())
        except Exception as error:
            report = partial(task.on_error, error)
        if not task.cancelled:
            self._ended.emit(task, report)

    def _on_ended(self, task: Task, report: Callable[[], None]) -> None:
        if task in self.running:
            self.running.remove(task)
            report()
            self._on_tick()

    def _on_tick(self) -> None:
        if not self.running:
            self._timer.stop()
        self.ticked.emit()
