"""The bottom of the window: alpha, what the pointer is on, and progress with Cancel."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar, QToolButton, QWidget

from softmode.app.document.tasks import Lane, Task
from softmode.widgets.controls.text import Line
from softmode.widgets.properties import configured


class StatusBar(QStatusBar):
    def __init__(self, alpha: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        self.label = QLabel()
        self.progress = configured(QProgressBar(textVisible=False), maximumWidth=90, maximumHeight=8)
        self.button = configured(QToolButton(), text="Cancel")
        self.readout = Line()
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setContentsMargins(6, 0, 8, 0)
        self.setFixedHeight(alpha.sizeHint().height() + 4)  # so the panels stay put as alpha comes and goes
        self.addWidget(alpha, 2)
        self.addWidget(self.readout, 1)
        for widget in (self.label, self.progress, self.button):
            self.addWidget(widget)
        self.show_work([], paused=False)

    def show_work(self, tasks: Sequence[Task], *, paused: bool) -> None:
        self.progress.setVisible(bool(tasks))
        if not tasks:
            self.label.setText("Cancelled. Dimmed plots are out of date." if paused else "")
            self.button.setText("Resume")
            self.button.setVisible(paused)
            return
        self.label.setText(tasks[0].label)
        self.progress.setUpdatesEnabled(False)  # or it paints at once, and the whole window with it
        self.progress.setValue(round(100 * tasks[0].fraction))
        self.progress.setUpdatesEnabled(True)
        self.button.setText("Cancel")
        self.button.setVisible(any(task.lane is not Lane.SAVING for task in tasks))
