"""The bundled font, which makes figures look the same on every system."""

from functools import cache

from PySide6.QtGui import QFontDatabase

from softmode.resources import FOLDER


@cache
def font_family() -> str:
    """Needs a running Qt application."""
    loaded = [
        QFontDatabase.addApplicationFont(str(path)) for path in sorted((FOLDER / "fonts").glob("*.otf"))
    ]
    return QFontDatabase.applicationFontFamilies(loaded[0])[0]
