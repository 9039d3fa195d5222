"""Check where a command is to write, before its work starts."""

from argparse import Namespace
from typing import TYPE_CHECKING

from softmode.analysis.messages import InputError
from softmode.analysis.pipeline.project import SUFFIX, check_replaceable, is_project_name
from softmode.app.cli.sources import files_read
from softmode.app.publish.destination import check_folder
from softmode.app.system import start_offscreen

if TYPE_CHECKING:
    from softmode.widgets.plotting.export import Page


def page_for(arguments: Namespace, main_files: list[str]) -> Page | None:
    """The size of the figures, if any are to be written. Qt is loaded only then."""
    if arguments.out is None:
        return None
    check_folder(arguments.out, main_files, files_read(arguments))
    start_offscreen()
    from softmode.widgets.plotting.export import Page

    return Page(arguments.width, dpi=arguments.dpi)


def check_save(arguments: Namespace) -> str | None:
    """The stamp of the project that is to be replaced, so that a window's save meanwhile is not erased."""
    if arguments.save is None:
        return None
    if not is_project_name(arguments.save):
        raise InputError(f"A project's name must end in {SUFFIX}.")
    return check_replaceable(arguments.save)
