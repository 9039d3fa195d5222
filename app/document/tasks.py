"""Work on background threads. Everything here but `Tasks._work` and `Task.watch` runs on the GUI thread."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from softmode.analysis.work import Cancelled, watched

threading.stack_size(16 * 2**20)  # macOS gives a thread 512 kB, which OpenBLAS overflows


_TICK_MS = 100
_NICENESS = 10


class Lane(StrEnum):
    """Tasks of one lane wait their turn, in order. Lanes do not wait for each other."""

    ANALYSIS = auto()
    READING = auto()
    PINNING = auto()
    COPYING = auto()  # for the clipboard or a dialog, which should not wait for a long export
    EXPORTING = auto()
    SAVING = auto()

    @property
    def max_threads(self) -> int:
        """Each thread can take as much memory as the data, so a cancelled one counts until it has ended."""
        # Two steps of an analysis overlap well; and a drive that hangs must not stop every later read.
        return 2 if self in (Lane.ANALYSIS, Lane.READING) else 1


@dataclass(eq=False)
class Task:
    """Made by `Tasks.start`, which checks that `on_done` takes what `function` gives."""

    label: str
    lane: Lane
    function: Callable[[], object]
    on_done: Callable[[Any], object]
    on_error: Callable[[Exception], object]
    on_stopped: Callable[[], object] | None
    fraction: float = 0.0
    partial: object = None  # the result so far
    cancelled: bool = False

    def watch(self, fraction: float | None, partial: object) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction
        if partial is not None:
            self.partial = partial


class Tasks(QObject):
    ticked = Signal()  # now and then while work runs, and whenever a task ends
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Task] = []  # all that are wanted, also those that wait their turn
        self._threads: dict[Task, threading.Thread] = {}  # also of cancelled tasks, until they end
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._on_tick)
        self._ended.connect(self._on_ended, Qt.ConnectionType.QueuedConnection)

    def start[Result](
        self,
        label: str,
        function: Callable[[], Result],
        on_done: Callable[[Result], object],
        on_error: Callable[[Exception], object],
        lane: Lane = Lane.ANALYSIS,
        *,
        on_stopped: Callable[[], object] | None = None,
    ) -> Task:
        """Run `function` as soon as its lane has room.

        A cancelled task reports nothing, unless it has `on_stopped`. That is for work that leaves a trace,
        such as a file: it then reports whether it stopped in time, was done, or failed.
        """
        task = Task(label, lane, function, on_done, on_error, on_stopped)
        self.running.append(task)
        self._start_waiting()
        if not self._timer.isActive():
            self._timer.start()
        return task

    def in_lane(self, lane: Lane) -> list[Task]:
        return [task for task in self.running if task.lane is lane]

    def has_threads(self, lane: Lane) -> bool:
        """Whether any work of this lane, cancelled or not, has yet to end."""
        return any(task.lane is lane for task in self._threads)

    def cancel(self, task: Task | None) -> None:
        """It leaves `running` at once. Its thread stops at the next checkpoint."""
        if task is None or task not in self.running:
            return
        task.cancelled = True
        self.running.remove(task)
        if task not in self._threads and task.on_stopped:
            task.on_stopped()

    def cancel_lane(self, lane: Lane) -> None:
        for task in self.in_lane(lane):
            self.cancel(task)

    def cancel_all(self) -> None:
        """All but saving: nobody who presses Esc means to lose their work."""
        for lane in Lane:
            if lane is not Lane.SAVING:
                self.cancel_lane(lane)
        self._on_tick()

    def wait(self, seconds: float, lane: Lane | None = None) -> None:
        """Block until the threads have ended, or each has had this long."""
        for task, thread in self._threads.items():
            if lane in (None, task.lane):
                thread.join(seconds)

    def _start_waiting(self) -> None:
        for task in self.running:
            n_busy = sum(other.lane is task.lane for other in self._threads)
            if task not in self._threads and n_busy < task.lane.max_threads:
                thread = threading.Thread(target=self._work, args=(task,), name="softmode task", daemon=True)
                self._threads[task] = thread
                thread.start()

    def _work(self, task: Task) -> None:
        report: Callable[[], object] | None
        try:
            if sys.platform == "linux":  # elsewhere, this would lower the window's thread too
                os.nice(_NICENESS)
            with watched(task.watch):
                report = partial(task.on_done, task.function())
        except Exception as error:
            # The frames hold the work's arrays in a cycle, which would outlast the thread.
            traceback.clear_frames(error.__traceback__)
            report = task.on_stopped if isinstance(error, Cancelled) else partial(task.on_error, error)
        self._ended.emit(task, report)

    def _on_ended(self, task: Task, report: Callable[[], object] | None) -> None:
        self._threads.pop(task).join()
        if task in self.running:
            self.running.remove(task)
        self._start_waiting()
        if report and (task.on_stopped or not task.cancelled):
            report()
        self._on_tick()

    def _on_tick(self) -> None:
        if not self.running:
            self._timer.stop()
        self.ticked.emit()
