"""Copy and export figures, numbers and the report. The work runs in the background, on a snapshot."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from softmode.analysis.messages import InputError, listing
from softmode.analysis.pipeline.csv_text import to_csv, to_text
from softmode.analysis.pipeline.figure_styles import ALL_FIGURES, FigureStyle, with_style
from softmode.analysis.pipeline.results import Results
from softmode.app.document.document import Document
from softmode.app.document.tasks import Lane, Tasks
from softmode.app.publish.destination import Occupied, check_folder, write_confirmed, write_folder
from softmode.app.publish.rendering import analysis_files, figure_notes, report_file
from softmode.app.window.job import DocumentJob
from softmode.app.window.places import ask_path, safe_stem
from softmode.app.window.questions import ask
from softmode.app.window.recent import recent_folder
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.controls.export_dialog import ExportDialog
from softmode.widgets.figures import vif_roughness
from softmode.widgets.figures.entry import Entry
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.export import Page, encode, to_image
from softmode.widgets.plotting.spec import Figure
from softmode.widgets.plotting.styling import page_of, style_for, styled


@dataclass(frozen=True)
class _Drawn:
    figure: Figure
    notes: dict[str, str]  # for its file


class Exporting(DocumentJob):
    def __init__(self, window: QWidget, document: Document, tasks: Tasks) -> None:
        super().__init__(window, document, tasks)
        self._folder: Path | None = None  # of the last export

    def copy_figure(self, name: str) -> None:
        def render(results: Results, view: View) -> QImage:
            style = replace(style_for(view.styles, name), only_plot="")
            return to_image(styled(_drawn(FIGURES[name], results, view).figure, style), page_of(style))

        def on_rendered(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.done.emit("The figure is copied.")

        self._fetch(render, on_rendered)

    def copy_numbers(self, table: str) -> None:
        def on_ready(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.done.emit("The numbers are copied.")

        self._fetch(lambda results, view: to_text(_numbers(table, results, view), "\t"), on_ready)

    def export_figure(self, name: str) -> None:
        entry = FIGURES[name]

        def on_chosen(drawn: _Drawn, style: FigureStyle) -> None:
            self._keep(style)
            content = partial(encode, styled(drawn.figure, style), page_of(style), style.kind, drawn.notes)
            self._save_file("Export the figure", f"{name}.{style.kind}", content)

        def on_drawn(drawn: _Drawn) -> None:
            style = style_for(self._document.view.styles, name)
            dialog = ExportDialog(self._window, f"Export {entry.title}", drawn.figure, style)
            dialog.chosen.connect(partial(on_chosen, drawn))
            dialog.open()

        self._fetch(partial(_drawn, entry), on_drawn)

    def save_numbers(self, table: str) -> None:
        numbers = self._on_snapshot(partial(_numbers, table))
        self._save_file("Save the numbers", f"{table}.csv", lambda: to_csv(numbers()))

    def save_report(self) -> None:
        self._save_file("Save the report", f"{self._stem()}_report.html", self._on_snapshot(report_file))

    def export_all(self) -> None:
        def on_chosen(style: FigureStyle) -> None:
            self._keep(style)
            start = str(self._folder or recent_folder())
            if name := QFileDialog.getExistingDirectory(self._window, "Export into this folder", start):
                self._export_into(Path(name), page_of(style), style.kind)

        def on_drawn(sample: _Drawn) -> None:
            style = style_for(self._document.view.styles, ALL_FIGURES)
            dialog = ExportDialog(self._window, "Export all", sample.figure, style, editable=False)
            dialog.chosen.connect(on_chosen)
            dialog.open()

        self._fetch(partial(_drawn, vif_roughness.FIGURE), on_drawn)

    def _keep(self, style: FigureStyle) -> None:
        """In the project, unless nothing was changed."""
        project = self._document.project
        if style != style_for(project.styles, style.figure):
            self._document.replace(replace(project, styles=with_style(project.styles, style)))

    def _export_into(self, folder: Path, page: Page, kind: str) -> None:
        self._folder = folder
        sources = self._document.origin.data_files

        def work(results: Results, view: View) -> None:
            check_folder(folder, ["results.json", "report.html"], sources)
            write_folder(folder, analysis_files(results, view, page, kind), sources)

        def on_error(error: Exception) -> None:
            if not isinstance(error, Occupied):
                self.failed.emit(error)
                return
            inner = _new_folder(folder, f"{self._stem()}_results")
            text = (
                f"Nothing was exported. The folder holds {listing(error.names)}, "
                "which Softmode did not write or which changed since, and it replaces no file of yours."
            )
            answer = {
                f"Export into a new folder, {inner.name}": partial(self._export_into, inner, page, kind)
            }
            ask(self._window, "Export all", text, answer)

        self._write(self._on_snapshot(work), f"Exported into {folder}", on_error)

    def _save_file(self, title: str, name: str, content: Callable[[], bytes]) -> None:
        sources = self._document.origin.data_files
        if path := ask_path(self._window, title, (self._folder or recent_folder()) / name):
            self._folder = path.parent
            self._write(lambda: write_confirmed(path, content(), sources), f"Saved {path}", self.failed.emit)

    def _write(self, work: Callable[[], None], success: str, on_error: Callable[[Exception], object]) -> None:
        stopped = partial(self.done.emit, "The export was cancelled, and no file was changed.")
        self._tasks.start(
            "Exporting", work, lambda _: self.done.emit(success), on_error, Lane.EXPORTING, on_stopped=stopped
        )

    def _fetch[Result](
        self, work: Callable[[Results, View], Result], on_done: Callable[[Result], None]
    ) -> None:
        """For the clipboard or a dialog, where only the last request counts."""
        self._tasks.cancel_lane(Lane.COPYING)
        self._tasks.start("Drawing", self._on_snapshot(work), on_done, self.failed.emit, Lane.COPYING)

    def _on_snapshot[Result](self, work: Callable[[Results, View], Result]) -> Callable[[], Result]:
        """Whatever is still missing is worked out first, so nothing stale or half done is exported."""
        return partial(work, self._document.snapshot(), self._document.view)

    def _stem(self) -> str:
        return safe_stem(self._document.project.table.name)


def _drawn(entry: Entry, results: Results, view: View) -> _Drawn:
    figure = entry.draw(results, view)
    if all(plot.note for plot in figure.plots):
        raise InputError(f"There is nothing to export. {figure.plots[0].note}")
    return _Drawn(figure, figure_notes(results))


def _numbers(table: str, results: Results, view: View) -> pd.DataFrame:
    entry = next(entry for entry in FIGURES.values() if table in entry.table_names)
    return entry.numbers(table, results, view)


def _new_folder(parent: Path, name: str) -> Path:
    candidates = (parent / (name if i == 1 else f"{name}_{i}") for i in count(1))
    return next(path for path in candidates if not os.path.lexists(path))
