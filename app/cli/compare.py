"""softmode compare"""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from softmode.analysis.arrays import Array
from softmode.analysis.linear.ridge import ols_vif, vif_alpha
from softmode.analysis.messages import InputError, number
from softmode.analysis.pipeline.comparison import Comparison
from softmode.analysis.pipeline.comparison_text import Section, facts, weight_sections
from softmode.analysis.pipeline.csv_text import to_csv
from softmode.analysis.pipeline.json_text import JSON_FORMAT, dumps
from softmode.analysis.pipeline.pinning import pin
from softmode.analysis.pipeline.pins import Pin, with_pins
from softmode.analysis.pipeline.project import Project, is_project_name
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.terminal import MOST_ROWS, aligned, paragraph
from softmode.app.cli.arguments import Command
from softmode.app.cli.options import add_output_options, command_parser
from softmode.app.cli.output import page_for
from softmode.app.cli.progress import Progress
from softmode.app.cli.sources import files_read, open_source, sources_of
from softmode.app.publish.destination import write_folder
from softmode.resources import __version__

if TYPE_CHECKING:
    from softmode.widgets.plotting.export import Page


@dataclass(frozen=True)
class _DataSet:
    """How collinear one source is. The fields are the keys of its JSON."""

    name: str
    target: str | None
    n_rows: int
    n_features: int
    lambda_max: float
    lambda_min: float
    ols_max_vif: float
    alpha_for_vif_10: float
    alphas: Array
    max_vif: Array
    notices: list[dict[str, str]]


def run(words: list[str], progress: Progress) -> str:
    parser = command_parser(Command.COMPARE)
    add_output_options(parser)
    arguments = parser.parse_intermixed_args(words)
    page = page_for(arguments, ["compare.json", "compare.csv"])
    if not sources_of(arguments):
        raise InputError("Give the FILEs, or --example NAMEs, to compare.")
    pins: list[Pin] = []
    data_sets = []
    for source in sources_of(arguments):
        project = open_source(arguments, source)
        results = progress.results(project)
        pins += (each.without_data() for each in _models(source, project, results))  # frees each table
        data_sets.append(_data_set(results))
    comparison = Comparison(with_pins([], pins))

    document = dumps(
        {"format": JSON_FORMAT, "data_sets": list(map(asdict, data_sets)), "models": comparison.to_json()}
    )
    if page:
        _write(comparison, document, page, arguments)
    return document if arguments.json else _text(data_sets, comparison)


def _models(source: Path | str, project: Project, results: Results) -> Iterator[Pin]:
    """A project's pins, and then its own model unless that is one of them."""
    yield from project.pins
    if not any(each.is_of(project.table, project.settings) for each in project.pins):
        name = source.stem if isinstance(source, Path) and is_project_name(source) else ""
        yield pin(results, name, always_ridge=bool(project.pins))


def _data_set(results: Results) -> _DataSet:
    data = results.data
    return _DataSet(
        name=data.name,
        target=data.target,
        n_rows=data.n_rows,
        n_features=data.n_features,
        lambda_max=results.modes.eigenvalues[0],
        lambda_min=results.modes.eigenvalues[-1],
        ols_max_vif=ols_vif(data).max(),
        alpha_for_vif_10=vif_alpha(data),
        alphas=results.path.alphas,
        max_vif=results.path.vif.max(axis=1),
        notices=[{"kind": notice.kind, "text": notice.text} for notice in results.notices],
    )


def _write(comparison: Comparison, document: str, page: Page, arguments: Namespace) -> None:
    from softmode.widgets.figures.compare import comparison_figure
    from softmode.widgets.figures.view import View
    from softmode.widgets.plotting.export import encode

    notes = {"Software": f"Softmode {__version__}"}
    files = {
        "compare.json": document.encode(),
        f"compare.{arguments.format}": encode(
            comparison_figure(comparison, View()), page, arguments.format, notes
        ),
        "compare.csv": to_csv(comparison.curves_frame()),
        "compare_models.csv": to_csv(comparison.to_frame()),
        "compare_weights.csv": to_csv(comparison.weights_frame()),
    }
    write_folder(arguments.out, files, files_read(arguments))


def _text(data_sets: Sequence[_DataSet], comparison: Comparison) -> str:
    """Weights are listed where there is something to set them beside. The JSON and the tables have them all."""
    shared = [group for group in comparison.by_target if len(group.pins) > 1]
    weights = [section for group in shared for section in weight_sections(group)]
    notes = [f"Note on {each.name}: {notice['text']}" for each in data_sets for notice in each.notices]
    parts = [
        _collinearity_text(data_sets),
        _section_text(facts(comparison)),
        _changes_text(comparison),
        *map(_section_text, weights),
        "\n".join(notes),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _collinearity_text(data_sets: Sequence[_DataSet]) -> str:
    head = ["data", "target", "rows", "features", "λmax", "λmin", "OLS max VIF", "alpha for VIF 10"]
    rows = [
        [
            each.name,
            each.target or "–",
            f"{each.n_rows:,}",
            f"{each.n_features:,}",
            *map(number, (each.lambda_max, each.lambda_min, each.ols_max_vif, each.alpha_for_vif_10)),
        ]
        for each in data_sets
    ]
    return aligned(head, rows)


def _changes_text(comparison: Comparison) -> str:
    return "\n".join(
        paragraph(f"Changed from {before} to {after}: {'; '.join(comparison.changes[after])}.")
        for before, after in pairwise(comparison.names)
        if comparison.changes[after]
    )


def _section_text(section: Section) -> str:
    by_size = sorted(range(len(section.rows)), key=lambda i: -section.rows[i].size)
    rows = [section.rows[i] for i in sorted(by_size[:MOST_ROWS])]
    cells = [[row.title, *(row.cell(each).with_status(" ") for each in section.pins)] for row in rows]
    lines = [aligned(["", *(each.name for each in section.pins)], cells)]
    if section.heading:
        lines.insert(0, f"{section.heading}:")
    if n_more := len(section.rows) - len(rows):
        lines.append(f"… and {n_more:,} more, with smaller standardised weights.")
    return "\n".join(lines)
