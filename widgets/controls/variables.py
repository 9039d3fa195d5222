"""The Variables dock: the target, and which columns are features, in what order and in what role."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QLabel, QLineEdit, QToolButton, QVBoxLayout, QWidget

from softmode.analysis.dataset.roles import is_usable
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.analysis.settings import Order, Settings
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import NameBox
from softmode.widgets.controls.variable_edits import derived_terms, listed_names, using_only
from softmode.widgets.controls.variable_list import Description, VariableList, VariableModel, found, with_tags
from softmode.widgets.controls.variable_menu import LabelDialog, VariableMenu
from softmode.widgets.figures.view import View
from softmode.widgets.icons import Icon, icon
from softmode.widgets.look import TITLE_PIXELS, on_ground, text_font
from softmode.widgets.properties import configured

_LIST_TAGS = {
    Settings.log: "log",
    Settings.categories: "category",
    Settings.controls: "control",
    Settings.force_in: "forced in",
    Settings.force_out: "forced out",
}
_SINGLE_TAGS = {Settings.cluster: "cluster", Settings.row_weight: "row weight"}
_SHOWN_STEPS = (steps.data, steps.shown_order, steps.verdict)


class Variables(QDockWidget):
    edited = Signal(object)  # changes to the settings
    viewed = Signal(object)  # changes to the view
    curves_wanted = Signal()

    def __init__(self) -> None:
        super().__init__("Variables")
        configured(self, objectName="variables")
        self._results: Results | None = None
        self._names: list[str] = []  # every column but the target, and each square and product, as ordered
        self._targets: list[str] = []
        self._labels: dict[str, str] = {}
        self._shown_state: tuple[object, ...] = ()
        self._is_echoing = False  # the selection is being set to follow the view, not by the user

        self.target = NameBox("target")
        self.target.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tip = "The target's logarithm, label and unit"
        self.target_button = configured(
            QToolButton(autoRaise=True), icon=icon(Icon.MORE), toolTip=tip, accessibleName=tip
        )
        self.search = QLineEdit(placeholderText="Find a name, or 900-1000", clearButtonEnabled=True)
        self.search.setAccessibleName("search")
        self.target.setSizePolicy(self.search.sizePolicy())
        self.model = VariableModel(self)
        self.list = VariableList(self.model)
        self.buttons = {text: configured(QToolButton(), text=text) for text in ("All", "None", "Only these")}
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        title = configured(QLabel(self.windowTitle(), margin=5), font=text_font(TITLE_PIXELS, bold=True))
        self.setTitleBarWidget(on_ground(title))
        body = on_ground(QWidget())
        layout = QVBoxLayout(body)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(4)
        layout.addWidget(row(QLabel("Target"), self.target, self.target_button, margin=0))
        layout.addWidget(self.search)
        layout.addWidget(row(*self.buttons.values(), None, margin=0))
        layout.addWidget(self.list)
        self.setWidget(body)

    def _connect(self) -> None:
        self.target.activated.connect(self._on_target)
        self.target.customContextMenuRequested.connect(self._on_target_menu)
        self.target_button.clicked.connect(self._on_target_menu)
        self.search.textChanged.connect(self._on_search)
        self.model.ticked.connect(self._on_ticked)
        self.list.moved.connect(self._on_moved)
        self.list.customContextMenuRequested.connect(self._on_menu)
        self.list.selectionModel().selectionChanged.connect(self._on_selected)
        self.buttons["All"].clicked.connect(self._on_all)
        self.buttons["None"].clicked.connect(self._on_none)
        self.buttons["Only these"].clicked.connect(self._on_only_these)

    def show_results(self, results: Results, selected: tuple[str, ...]) -> None:
        is_new_table = self._results is None or results.table is not self._results.table
        self._results = results
        if is_new_table:
            self.search.clear()
        # Alpha is left out, so that the list is not built again at each step of the slider.
        state = (replace(results.settings, alpha=None), *(results.get(step) is None for step in _SHOWN_STEPS))
        if is_new_table or state != self._shown_state:
            self._shown_state = state
            self._refresh(results)
        if set(selected) != set(self._selected()):
            self._is_echoing = True
            self._select(selected)
            self._is_echoing = False

    def choose_target(self) -> None:
        self.show()
        self.target.setFocus()
        self.target.showPopup()

    def menu(self) -> VariableMenu:
        """What can be done with the selected columns."""
        menu = self._empty_menu(self._selected())
        menu.fill_for_features(self._names, self.model.used)
        return menu

    def target_menu(self) -> VariableMenu:
        menu = self._empty_menu([self._targets[self.target.currentIndex() - 1]])
        menu.fill_for_target()
        return menu

    def _empty_menu(self, names: list[str]) -> VariableMenu:
        assert self._results is not None
        menu = VariableMenu(self, self._results, names)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.edited.connect(self.edited)
        menu.selected.connect(self._select)
        menu.curves_wanted.connect(self.curves_wanted)
        menu.label_wanted.connect(self._on_label_wanted)
        return menu

    def _refresh(self, results: Results) -> None:
        settings = results.settings
        descriptions = _descriptions(results)
        self._labels = {name: each.label for name, each in descriptions.items() if each.label != name}
        self._show_targets(results)
        self._names = _listed(results)
        self.model.show_names(found(self._names, self.search.text(), self._labels))
        if data := results.get(steps.data):
            used = set(data.term_names)
        elif settings.features is not None:
            used = {*settings.features, *derived_terms(settings)}
        else:
            used = self.model.used | derived_terms(settings).keys()
        self.model.describe(used, descriptions)
        self.list.fit_names()

    def _show_targets(self, results: Results) -> None:
        table = results.table
        target = results.settings.target
        self._targets = [name for name in table.columns if table.is_numeric(name)]
        logged = set(listed_names(Settings.log, results.settings, table))
        texts = [
            with_tags(self._labels.get(name, name), ["log"] if name in logged else [])
            for name in self._targets
        ]
        current = self._targets.index(target) + 1 if target in self._targets else 0
        self.target.show_names(["(no target)", *texts], current)
        self.target_button.setEnabled(current > 0)

    def _selected(self) -> list[str]:
        return [self.model.shown[i] for i in self.list.selected_rows()]

    def _select(self, names: Iterable[str]) -> None:
        wanted = set(names)
        if data := self._results and self._results.peek(steps.data):  # a level stands for its category
            term_of = dict(zip(data.features, data.term_of, strict=True))
            wanted = {data.terms[term_of[name]].name if name in term_of else name for name in wanted}
        selection = QItemSelection()
        for i, name in enumerate(self.model.shown):
            if name in wanted:
                selection.select(self.model.index(i), self.model.index(i))
        self.list.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if not selection.isEmpty():
            self.list.scrollTo(selection.indexes()[0])

    def _use(self, names: set[str]) -> None:
        if self._results:
            self.edited.emit(using_only(names, self._results.settings, self._results.table))

    def _chosen(self, min_selected: int) -> set[str]:
        """What a button acts on: the selected names if there are this many, and else all that are shown."""
        selected = self._selected()
        return set(selected if len(selected) >= min_selected else self.model.shown)

    def _usable(self, names: set[str]) -> set[str]:
        """Without the labels and IDs that are not ticked: those are ticked only one by one."""
        if self._results is None:
            return set()
        table = self._results.table
        unticked = [name for name in names - self.model.used if name in table.columns]
        return names.difference(name for name in unticked if not is_usable(table, name))

    def _on_all(self) -> None:
        self._use(self.model.used | self._usable(self._chosen(min_selected=2)))

    def _on_none(self) -> None:
        self._use(self.model.used - self._chosen(min_selected=2))

    def _on_only_these(self) -> None:
        self._use(self._usable(self._chosen(min_selected=2 if self.search.text() else 1)))

    def _on_target(self, index: int) -> None:
        target = self._targets[index - 1] if index else None
        self.edited.emit({Settings.target: target, Settings.no_target: target is None})

    def _on_search(self) -> None:
        self.model.show_names(found(self._names, self.search.text(), self._labels))
        self.list.fit_names()

    def _on_selected(self) -> None:
        if not self._is_echoing:
            self.viewed.emit({View.selected: tuple(self._selected())})

    def _on_ticked(self, name: str, ticked: bool) -> None:
        selected = self._selected()
        names = set(selected) if name in selected else {name}
        self._use(self.model.used | names if ticked else self.model.used - names)

    def _on_moved(self, before: int) -> None:
        moved = self._selected()
        anchor = next((name for name in self.model.shown[before:] if name not in moved), None)
        rest = [name for name in self._names if name not in moved]
        place = len(rest) if anchor is None else rest.index(anchor)
        self.edited.emit({Settings.order: (*rest[:place], *moved, *rest[place:])})
        self._select(moved)

    def _on_menu(self, point: QPoint) -> None:
        if self._selected():
            self.menu().popup(self.list.viewport().mapToGlobal(point))

    def _on_target_menu(self) -> None:
        if self.target.currentIndex() > 0:
            self.target_menu().popup(self.target.mapToGlobal(self.target.rect().bottomLeft()))

    def _on_label_wanted(self, name: str) -> None:
        if self._results:
            dialog = LabelDialog(self, name, self._results)
            dialog.edited.connect(self.edited)
            dialog.open()


def _listed(results: Results) -> list[str]:
    """Every column but the target, then the squares and products; in the user's order, if there is one."""
    settings = results.settings
    columns = [name for name in results.table.columns if name != settings.target]
    order = settings.order if isinstance(settings.order, tuple) else ()
    if settings.order is Order.CLUSTERED and results.get(steps.shown_order) is not None:
        order = tuple(results.data.term_names[t] for t in results.data.term_of[results.order])
    place = {name: i for i, name in enumerate(order)}
    return sorted(
        dict.fromkeys([*columns, *derived_terms(settings)]), key=lambda name: place.get(name, len(order))
    )


def _descriptions(results: Results) -> dict[str, Description]:
    settings = results.settings
    data = results.get(steps.data)
    verdict = results.get(steps.verdict)
    tags = _tags(results)
    labels = dict(settings.renames)
    descriptions = {
        name: Description(labels.get(name) or name, tuple(tags[name])) for name in [*tags, *labels]
    }
    if data is None:
        return descriptions
    as_a_whole = {each.term: each for each in verdict.terms} if verdict else {}
    for term in data.terms:
        own_tags = tuple(tags[term.name])
        if whole := as_a_whole.get(term.name):
            descriptions[term.name] = Description(term.label, own_tags, whole.status, whole.reason)
        elif verdict and not verdict.obstacle:  # or every variable would get the same cross
            j = term.features[0]
            descriptions[term.name] = Description(
                term.label, own_tags, verdict.statuses[j], verdict.reasons[j]
            )
        else:
            descriptions[term.name] = Description(term.label, own_tags)
    return descriptions


def _tags(results: Results) -> defaultdict[str, list[str]]:
    settings = results.settings
    tags = defaultdict(list)
    for several, tag in _LIST_TAGS.items():
        for name in listed_names(several, settings, results.table):
            tags[name].append(tag)
    for single, tag in _SINGLE_TAGS.items():
        if column := single.of(settings):
            tags[column].append(tag)
    data = results.get(steps.data)
    for term in data.terms if data else ():
        if term.kind is TermKind.CATEGORY and "category" not in tags[term.name]:
            tags[term.name].append("category")
    return tags
