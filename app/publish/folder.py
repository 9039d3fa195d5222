"""Write every figure and table, the JSON and the report into a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from softmode.analysis import files
from softmode.analysis.messages import InputError
from softmode.analysis.pipeline.as_json import dumps, to_json
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.tables import available_tables, to_csv
from softmode.analysis.work import checkpoint, parallel
from softmode.app.publish.report import report
from softmode.resources import __version__
from softmode.widgets.figures.catalogue import FIGURES
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.export import Page, encode
from softmode.widgets.plotting.spec import Figure


def write_output(path: Path, content: bytes, sources: Sequence[Path]) -> None:
    """The data's own file is never written, whatever its name."""
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise InputError(f"'{path}' is the data file itself, which is never written; choose another place.")
    files.write(path, content)


@dataclass(frozen=True)
class Folder:
    path: Path
    sources: Sequence[Path]

    def write(self, name: str, content: bytes) -> None:
        write_output(self.path / name, content, self.sources)

    def write_tables(self, results: Results, names: tuple[str, ...] | None = None) -> None:
        for name, frame in available_tables(results, names).items():
            checkpoint()
            self.write(f"{name}.csv", to_csv(frame))


def figure_notes(results: Results) -> dict[str, str]:
    """The settings that a figure's file carries."""
    settings, data = results.settings, results.data
    return {
        "Software": f"Softmode {__version__}",
        "version": __version__,
        "data": data.name,
        "alpha": repr(results.alpha),
        "sample_size": str(min(settings.sample_size or data.n_rows, data.n_rows)),
        "resamples": str(settings.n_resamples),
        "seed": str(settings.seed),
    }


def all_figures(results: Results, view: View) -> dict[str, Figure]:
    """Those that are about this analysis and have something to show."""
    skipped = {"toy", "scatter", "coalitions" * (not view.coalition), "compare" * (not view.pins)}
    figures = {name: entry.draw(results, view) for name, entry in FIGURES.items() if name not in skipped}
    return {name: figure for name, figure in figures.items() if not all(plot.note for plot in figure.plots)}


def _rendered(results: Results, view: View, page: Page, kind: str) -> dict[str, bytes]:
    figures, notes = all_figures(results, view), figure_notes(results)
    return dict(
        zip(
            figures, parallel(lambda figure: encode(figure, page, kind, notes), figures.values()), strict=True
        )
    )


def report_of(results: Results, view: View, pictures: dict[str, bytes] | None = None) -> bytes:
    return report(results, pictures or _rendered(results, view, Page(dpi=200), "png")).encode()


def export_all(
    results: Results, view: View, path: Path, page: Page, kind: str, sources: Sequence[Path]
) -> None:
    folder = Folder(path, sources)
    folder.write("results.json", dumps(to_json(results)).encode())
    pictures = _rendered(results, view, page, kind)
    for name, content in pictures.items():
        folder.write(f"{name}.{kind}", content)
    folder.write_tables(results)
    folder.write(
        "report.html",
        report_of(
            results, view, pictures if kind == "png" and page == replace(Page(), dpi=page.dpi) else None
        ),
    )


def write_selection(
    results: Results, document: str, path: Path, page: Page, kind: str, sources: Sequence[Path]
) -> None:
    folder, entry = Folder(path, sources), FIGURES["selection"]
    folder.write("selection.json", document.encode())
    folder.write(f"selection.{kind}", encode(entry.draw(results, View()), page, kind, figure_notes(results)))
    folder.write_tables(results, entry.tables)
