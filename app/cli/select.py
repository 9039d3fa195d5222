"""softmode select"""

from dataclasses import replace

from softmode.analysis.pipeline.analyses import selection
from softmode.analysis.pipeline.json_text import dumps, plain
from softmode.analysis.pipeline.outputs import json_document, with_notices
from softmode.analysis.pipeline.project import save_project
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.sources import settled
from softmode.analysis.settings.selection import Selecting
from softmode.app.cli.arguments import Command
from softmode.app.cli.options import add_output_options, command_parser
from softmode.app.cli.output import check_save, page_for
from softmode.app.cli.progress import Progress
from softmode.app.cli.sources import files_read, open_one_source
from softmode.app.publish.destination import write_folder


def run(words: list[str], progress: Progress) -> str:
    parser = command_parser(Command.SELECT, Selecting)
    parser.add_argument(
        "--compare",
        action="store_true",
        default=False,
        help="also run all methods, and this one on resamples",
    )
    add_output_options(parser, "save a project with the subset applied")
    arguments = parser.parse_intermixed_args(words)
    stamp = check_save(arguments)
    page = page_for(arguments, ["selection.json"])
    project = open_one_source(arguments)
    results = progress.results(project)

    compare = arguments.compare or page is not None
    printed = _json(results, compare) if arguments.json else _text(results, compare)
    if page:
        from softmode.app.publish.rendering import panel_files
        from softmode.widgets.figures import other_methods
        from softmode.widgets.figures import selection as small_model
        from softmode.widgets.figures.view import View

        files = panel_files(small_model.FIGURE, results, View(), page, arguments.format)
        files |= panel_files(other_methods.FIGURE, results, View(), page, arguments.format)
        files["selection.json"] = _json(results, compare).encode()
        write_folder(arguments.out, files, files_read(arguments))
    if arguments.save:
        project = settled(project, results.data)
        applied = project.settings.edited(selection.applying_selection(results))
        save_project(replace(project, settings=applied), arguments.save, expected_stamp=stamp)
    return printed


def _json(results: Results, compare: bool) -> str:
    chosen = plain(selection.chosen_block(results))
    return dumps(chosen | json_document(results, selection.comparison_blocks(compare)))


def _text(results: Results, compare: bool) -> str:
    sections = selection.chosen_text(results)
    if compare:
        sections += selection.comparison_text(results)
    return with_notices(results, sections)
