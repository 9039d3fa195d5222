"""Unexpected errors: the user gets a sentence, and the traceback goes to a file."""

import os
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from softmode.resources import __version__


def log_path() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    usual = "Library/Logs" if sys.platform == "darwin" else ".local/state"
    return Path(state or Path.home() / usual) / "softmode" / "errors.log"


def log(error: BaseException) -> tuple[str, str]:
    """Append the error to the log. Gives a sentence for the user, and the details to copy."""
    details = f"Softmode {__version__} on {sys.platform}, {datetime.now():%Y-%m-%d %H:%M}\n"
    details += "".join(traceback.format_exception(error))
    sentence = f"Softmode ran into an unexpected error ({type(error).__name__})."
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        with log_path().open("a", encoding="utf-8") as file:
            file.write(details + "\n")
        sentence += f" The details are in {log_path()}."
    return sentence, details
