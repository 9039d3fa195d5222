"""softmode predict"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from softmode.analysis.dataset.tables import sheet_with
from softmode.analysis.messages import InputError
from softmode.analysis.pipeline.analyses import new_rows
from softmode.analysis.pipeline.csv_text import to_csv
from softmode.analysis.pipeline.json_text import dumps, plain
from softmode.analysis.pipeline.likeness import ModelColumns, read_alike
from softmode.analysis.pipeline.outputs import json_document, with_notices
from softmode.analysis.pipeline.project import is_project_name, save_project
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.sources import settled
from softmode.analysis.pipeline.terminal import aligned, paragraph
from softmode.analysis.prediction.printed_rows import PrintedRows
from softmode.analysis.reading.table import AmbiguousReading, Table
from softmode.analysis.settings import Reading
from softmode.app.cli.arguments import Command
from softmode.app.cli.options import command_parser, given
from softmode.app.cli.output import check_save
from softmode.app.cli.progress import Progress
from softmode.app.cli.sources import files_read, open_source
from softmode.app.publish.destination import check_file, write_file

_MOST_PRINTED = 10_000  # rows; nobody reads more in a terminal


def run(words: list[str], progress: Progress) -> str:
    arguments = _arguments(words)
    sources = [*arguments.examples, *arguments.files]
    if not 1 <= len(sources) <= 2 or len(arguments.examples) > 1:
        raise InputError("Give MODEL, which is a project, a table or an --example, and then the NEW table.")
    stamp = check_save(arguments)
    if arguments.out:
        check_file(arguments.out, files_read(arguments))

    model, *new_files = sources
    new_reading = _take_new_reading(arguments, model)
    project = open_source(arguments, model)
    if new_files:
        project = replace(project, new_rows=_read_new(new_files[0], progress.results(project), new_reading))
    results = progress.results(project)

    printed = _json(results) if arguments.json else _text(results, with_rows=arguments.out is None)
    if arguments.out:
        write_file(arguments.out, to_csv(new_rows.new_rows_table.build(results)), files_read(arguments))
    if arguments.save:
        save_project(settled(project, results.data), arguments.save, expected_stamp=stamp)
    return printed


def _arguments(words: list[str]) -> Namespace:
    parser = command_parser(Command.PREDICT)
    parser.usage = "softmode predict MODEL [NEW] [options]"
    parser.epilog = (
        "Without NEW: the new rows that the project keeps, or else the rows whose target is blank."
    )
    parser.add_argument("--new-sheet", metavar="NAME", default=None, help="the sheet of NEW")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", default=False, help="print JSON in place of the table")
    add("--out", type=Path, metavar="FILE.csv", default=None, help="write the table there")
    add("--save", type=Path, metavar="FILE", default=None, help="save a project, with the new rows")
    return parser.parse_intermixed_args(words)


def _take_new_reading(arguments: Namespace, model: Path | str) -> dict[str, object]:
    """The options for reading NEW. They include the usual ones only where MODEL has no use for them."""
    reading = {}
    if not isinstance(model, Path) or is_project_name(model):
        reading = given(arguments, Reading)
        for name in reading:
            delattr(arguments, name)
    if arguments.new_sheet is not None:
        reading[Reading.sheet.name] = arguments.new_sheet
    return reading


def _read_new(path: Path, model: Results, reading: dict[str, object]) -> Table:
    data = model.data
    data.require_target()
    needed = data.recipe.needed_columns
    try:
        table = read_alike(path, data.table.reading, ModelColumns(needed, data.target), **reading)
        return sheet_with(table, needed)
    except AmbiguousReading as doubt:
        if doubt.setting is Reading.sheet:
            raise InputError(f"{doubt} See --new-sheet.") from doubt
        raise


def _json(results: Results) -> str:
    rows = plain(new_rows.rows_block(results))
    return dumps(rows | json_document(results, {"prediction": new_rows.score_block}))


def _text(results: Results, with_rows: bool) -> str:
    found = new_rows.predictions_of(results)
    sentences = [new_rows.model_sentence(results), *new_rows.rows_sentences(results, found)]
    sections = ["\n".join(map(paragraph, sentences))]
    if with_rows:
        table = PrintedRows(found)
        n_printed = min(found.n_rows, _MOST_PRINTED)
        sections.append(aligned(table.head, [table.cells(row) for row in range(n_printed)]))
        if n_more := found.n_rows - n_printed:
            sections.append(f"… and {n_more:,} more; --json or --out gives all.")
    return with_notices(results, sections)
