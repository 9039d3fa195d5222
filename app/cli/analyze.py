"""softmode analyze"""

from softmode.analysis.pipeline.json_text import dumps
from softmode.analysis.pipeline.outputs import terminal_text, to_json
from softmode.analysis.pipeline.project import save_project
from softmode.analysis.pipeline.sources import settled
from softmode.analysis.settings.importance import Sharing
from softmode.app.cli.arguments import Command
from softmode.app.cli.options import add_output_options, command_parser
from softmode.app.cli.output import check_save, page_for
from softmode.app.cli.progress import Progress
from softmode.app.cli.sources import files_read, open_one_source
from softmode.app.publish.destination import write_folder


def run(words: list[str], progress: Progress) -> str:
    parser = command_parser(Command.ANALYZE, Sharing)
    add_output_options(parser, "save a project")
    arguments = parser.parse_intermixed_args(words)
    stamp = check_save(arguments)
    page = page_for(arguments, ["results.json", "report.html"])
    project = open_one_source(arguments)
    results = progress.results(project)

    printed = dumps(to_json(results)) if arguments.json else terminal_text(results)
    if page:
        from softmode.app.publish.rendering import analysis_files
        from softmode.widgets.figures.view import View

        files = analysis_files(results, View(styles=project.styles), page, arguments.format)
        write_folder(arguments.out, files, files_read(arguments))
    if arguments.save:
        save_project(settled(project, results.data), arguments.save, expected_stamp=stamp)
    return printed
