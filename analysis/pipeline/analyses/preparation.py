"""The data that was analysed, and all that was done to it."""

from collections.abc import Iterable

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import TermKind
from softmode.analysis.messages import count, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline.declaration import Analysis, Part, shown_features
from softmode.analysis.pipeline.done_to_data import features_phrase
from softmode.analysis.pipeline.results import Results
from softmode.resources import __version__

# These notices say which rows, cells and columns were lost, and why.
_LOSSES = (
    NoticeKind.IDENTIFIER,
    NoticeKind.MISSING_CODE,
    NoticeKind.FILTER,
    NoticeKind.DROPPED_ROWS,
    NoticeKind.ZERO_WEIGHT,
    NoticeKind.MISSING_ROWS,
    NoticeKind.EMPTY_COLUMN,
    NoticeKind.CONSTANT,
)


def _units(results: Results) -> dict[str, str]:
    data = results.data
    used = {*data.term_names, data.target}
    return {name: unit for name, unit in data.units.items() if name in used}


def _methods(results: Results) -> list[str]:
    data = results.data
    rows = count(data.n_rows, "row")
    if data.n_rows < data.table.n_rows:
        rows = f"{data.n_rows:,} of {count(data.table.n_rows, 'row')}"
    sentences = [f"We analysed {rows} and {features_phrase(data)} with Softmode {__version__}."]
    sentences += [notice.text for notice in data.notices if notice.kind in _LOSSES]
    sentences += _transforms(data)
    sentences += _terms(data)
    sentences.append("All columns were standardised to zero mean and unit variance.")
    if data.choices.row_weight:
        sentences.append(f"Rows were weighted by {data.label(data.choices.row_weight)} throughout.")
    return sentences


def _transforms(data: Dataset) -> list[str]:
    cleaning = data.recipe.cleaning
    sentences = []
    if cleaning.logged:
        sentences.append(f"We took the natural logarithm of {_all_of(map(data.label, cleaning.logged))}.")
    for treatment in cleaning.treatments:
        spectrum = (
            f"Each spectrum ({data.label(treatment.channels[0])} … {data.label(treatment.channels[-1])})"
        )
        if treatment.snv:
            sentences.append(f"{spectrum} was centred and scaled (standard normal variate, SNV).")
            spectrum = "It"
        if treatment.derivative:
            order = "first" if treatment.derivative == 1 else "second"
            sentences.append(
                f"{spectrum} was replaced by its {order} Savitzky–Golay derivative "
                f"(a parabola over {treatment.window} channels)."
            )
    return sentences


def _terms(data: Dataset) -> list[str]:
    sentences = []
    categories = [term for term in data.terms if term.kind is TermKind.CATEGORY]
    if categories:
        described = _all_of(f"{term.label} (reference: {term.reference})" for term in categories)
        sentences.append(f"Each level but the reference had its own indicator, for {described}.")
    products = [term.label for term in data.terms if term.kind is TermKind.PRODUCT]
    if products:
        sentences.append(f"We added {_all_of(products)}, computed from columns centred on their means.")
    return sentences


def _all_of(names: Iterable[str]) -> str:
    most = 20  # a paragraph cannot name every channel of a spectrum
    return listing(names, most)


ANALYSIS = Analysis(
    json={"features": shown_features, "units": _units, "summary": lambda results: results.summary},
    methods=_methods,
    part=Part.DATA,
)
