"""Figures, tables, the JSON and the report as the contents of files, by file name. Nothing is written here."""

from dataclasses import replace

import pandas as pd

from softmode.analysis.pipeline.csv_text import to_csv
from softmode.analysis.pipeline.json_text import dumps
from softmode.analysis.pipeline.outputs import TABLES, available_tables, to_json
from softmode.analysis.pipeline.results import Results
from softmode.analysis.work import checkpoint, parallel
from softmode.app.publish.report import NARROW, for_report, report
from softmode.resources import __version__
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.entry import Entry
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.export import Page, encode
from softmode.widgets.plotting.spec import Figure
from softmode.widgets.plotting.styling import edited, style_for

_REPORT_PAGE = Page(dpi=200)
_NARROW_PAGE = Page(85, dpi=200)


def figure_notes(results: Results) -> dict[str, str]:
    """The settings that a figure's file carries."""
    settings = results.settings
    n_rows = results.data.n_rows
    return {
        "Software": f"Softmode {__version__}",
        "version": __version__,
        "data": results.data.name,
        "alpha": repr(results.alpha),
        "sample_size": str(min(settings.sample_size or n_rows, n_rows)),
        "resamples": str(settings.n_resamples),
        "seed": str(settings.seed),
    }


def analysis_files(results: Results, view: View, page: Page, kind: str) -> dict[str, bytes]:
    """Export all."""
    files = {"results.json": dumps(to_json(results)).encode()}
    figures = _figures(results, view)
    pictures = _encoded(results, figures, page, kind)
    files |= {f"{name}.{kind}": content for name, content in pictures.items()}
    tables = _tables(results, view)
    files |= _csv_files(tables)
    fits_report = kind == "png" and page == replace(_REPORT_PAGE, dpi=page.dpi)
    to_draw = for_report(figures)
    if fits_report:
        to_draw = {
            name: each for name, each in to_draw.items() if each is not figures[name] or name in NARROW
        }
    pictures |= _report_pictures(results, to_draw)
    files["report.html"] = report(results, pictures, tables).encode()
    return files


def report_file(results: Results, view: View) -> bytes:
    pictures = _report_pictures(results, for_report(_figures(results, view)))
    return report(results, pictures, _tables(results, view)).encode()


def panel_files(entry: Entry, results: Results, view: View, page: Page, kind: str) -> dict[str, bytes]:
    """One figure and its tables."""
    picture = encode(_drawn(entry, results, view), page, kind, figure_notes(results))
    return {f"{entry.name}.{kind}": picture, **_csv_files(available_tables(results, entry.tables))}


def _drawn(entry: Entry, results: Results, view: View) -> Figure:
    return edited(entry.draw(results, view), style_for(view.styles, entry.name).edits)


def _exported(results: Results, view: View) -> list[Entry]:
    return [entry for entry in FIGURES.values() if entry.is_exported(results, view)]


def _figures(results: Results, view: View) -> dict[str, Figure]:
    """Those that are about this analysis, and have something to show."""
    figures = {entry.name: _drawn(entry, results, view) for entry in _exported(results, view)}
    return {name: figure for name, figure in figures.items() if not all(plot.note for plot in figure.plots)}


def _tables(results: Results, view: View) -> dict[str, pd.DataFrame]:
    """Those of every analysis, and of the figures that are exported only on request."""
    of_figures = [table for entry in _exported(results, view) for table in entry.tables]
    return available_tables(results, dict.fromkeys([*TABLES, *of_figures]))


def _report_pictures(results: Results, figures: dict[str, Figure]) -> dict[str, bytes]:
    narrow = {name: figure for name, figure in figures.items() if name in NARROW}
    wide = {name: figure for name, figure in figures.items() if name not in NARROW}
    return _encoded(results, wide, _REPORT_PAGE, "png") | _encoded(results, narrow, _NARROW_PAGE, "png")


def _encoded(results: Results, figures: dict[str, Figure], page: Page, kind: str) -> dict[str, bytes]:
    notes = figure_notes(results)
    contents = parallel(lambda figure: encode(figure, page, kind, notes), figures.values())
    return dict(zip(figures, contents, strict=True))


def _csv_files(tables: dict[str, pd.DataFrame]) -> dict[str, bytes]:
    files = {}
    for name, frame in tables.items():
        checkpoint()
        files[f"{name}.csv"] = to_csv(frame)
    return files
