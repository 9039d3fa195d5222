"""Collect only the Qt plugins that Softmode uses. The libraries of the others, such as GTK, then stay out too."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

USED = (
    "platforms/*xcb.*",
    "platforms/*wayland*",
    "platforms/*windows.*",
    "platforms/*cocoa.*",
    "platforms/*offscreen.*",
    "platforminputcontexts/*compose*",  # accents
    "platforminputcontexts/*ibus*",  # Chinese and Japanese
    "platformthemes/*xdgdesktopportal.*",  # the desktop's own file dialog, and its dark mode
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell.*",
    "imageformats/*svg.*",  # PNG is built in
    "iconengines/*",
)

hiddenimports, plugins, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in plugins if any(map(Path(source).match, USED))]
