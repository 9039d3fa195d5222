"""A question whose answers are named for what they do."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

type Answers = Mapping[str, Callable[[], object]]


def ask(parent: QWidget, title: str, text: str, answers: Answers) -> None:
    """Returns at once. The first answer is the default, and Cancel is added."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {box.addButton(label, QMessageBox.ButtonRole.AcceptRole): label for label in answers}
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(next(iter(buttons)))

    def on_finished() -> None:
        box.deleteLater()
        for button, label in buttons.items():
            if button is box.clickedButton():
                answers[label]()

    box.finished.connect(on_finished)
    box.open()
