"""What a panel can ask the window to do."""

from enum import StrEnum, auto


class Command(StrEnum):
    """Each takes one text. Unless another is given, that is the name of the panel that asks."""

    COPY_FIGURE = auto()
    EXPORT_FIGURE = auto()
    COPY_NUMBERS = auto()  # the name of a table
    SAVE_NUMBERS = auto()  # the name of a table
    MAXIMISE = auto()
    SHOW = auto()  # the name of the panel to show
    SHOW_BESIDE = auto()  # the same, without leaving the tab
    HELP = auto()
    TELL = auto()  # a sentence for the status bar
    OPEN_TOY = auto()
    PREDICT_FILE = auto()
    TYPE_ROW = auto()
    FORGET_NEW_ROWS = auto()
    PIN_FILES = auto()
    PIN_EXAMPLE = auto()  # the name of an example
    RENAME_PIN = auto()  # the name of a pin, as for the next two
    REMOVE_PIN = auto()
    GO_BACK_TO_PIN = auto()
    REMOVE_ALL_PINS = auto()
