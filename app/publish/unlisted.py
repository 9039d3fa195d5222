"""Recognise the exports of Softmode 0.1.0, which kept no ledger.

A file counts only if it has one of that release's names, looks as that release wrote it, and is no newer
than the JSON beside it. In doubt it is the user's.
"""

import csv
import json
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from softmode.app.publish.ledger import SETS, Record, Writer, digest, subjects_of

# The JSON was written first, and the largest export took a few minutes. A later file has been edited.
_EXPORT_SECONDS = 600

_KEYS = {
    Writer.ANALYSIS: {"format", "version", "settings", "eigenvalues"},
    Writer.SELECTION: {"format", "version", "settings", "method"},
    Writer.COMPARISON: {"format", "data_sets"},
}
_FIGURES = (
    "coalitions",
    "compare",
    "correlation",
    "eigenmodes",
    "importance",
    "prediction",
    "ridge_trace",
    "selection",
    "soft_modes",
    "uncertainty",
    "verdict",
    "vif_roughness",
    "weights",
)
_HEADERS = {
    "alpha_path": "alpha,scikit_learn_alpha,max_vif(,r2,cv_r2,cv_rmse(,roughness)?|,roughness)?",
    "compare": "data,alpha,max_vif",
    "correlation": "feature,.+",
    "eigenmodes": "mode,eigenvalue,.+",
    "gain_by_size": r"term,0(,\d+)*",
    "group_verdict": "group,status,effect,std,reason,features",
    "importance": "term,inef,inef_error,nef,usefulness.*",
    "prediction": "alpha,scikit_learn_alpha,train_r,.+,test_r2_high",
    "predictions": "row,measured,cross_validated,residual",
    "ridge_trace": "alpha,.+",
    "selection": "method,size,r2,held_out_r2,max_vif,roughness,n_interpretable,features",
    "selection_stability": "term,frequency,stand_ins",
    "soft_modes": "mode,eigenvalue,condition_index,relation,.+",
    "uncertainty": "feature,bootstrap_std,formula_std,posterior_std,.+,rows_needed",
    "verdict": "feature,status,weight,std,reason",
    "vif": "feature,(ols_vif,)?ridge_vif(,term_gvif,term_df)?",
    "weights": "feature,(ols_weight,.+,)?ridge_weight,ridge_raw_weight,ridge_bootstrap_mean,ridge_std",
}
_NAMES = (
    "report.html",
    *(f"{table}.csv" for table in _HEADERS),
    *(f"{figure}.{suffix}" for figure in _FIGURES for suffix in ("png", "svg", "pdf")),
)
_SOFTWARE = "Softmode 0.1.0"
_HEAD_BYTES = 1000  # a figure's notes come first in its file


def unlisted_exports(folder: Path) -> dict[str, Record]:
    documents = {writer: _document(folder / writer, _KEYS[writer]) for writer in SETS}
    records: dict[str, Record] = {}
    for writer, subjects in documents.items():
        if subjects is None:
            continue
        records[writer.value] = Record(digest((folder / writer).read_bytes()), writer, subjects)
        deadline = (folder / writer).stat().st_mtime + _EXPORT_SECONDS
        for path in _candidates(folder, writer):
            if path.stat().st_mtime <= deadline and _looks_exported(path, content := _content(path)):
                records[path.name] = Record(digest(content), writer, subjects)
    return records


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    except OSError:
        return b""


def _document(path: Path, keys: set[str]) -> tuple[str, ...] | None:
    """The subjects of a command's JSON, or None if the file is not one."""
    content = _content(path)
    if not content.startswith(b'{\n  "format": 1,\n'):
        return None
    try:
        document = json.loads(content)
        return subjects_of(document) if keys <= document.keys() else None
    except ValueError, TypeError, AttributeError:
        return None


def _candidates(folder: Path, writer: Writer) -> Iterator[Path]:
    # The window's Export all could write any of the names.
    prefix = "" if writer is Writer.ANALYSIS else Path(writer).stem
    for name in _NAMES:
        if name.startswith(prefix) and (folder / name).is_file():
            yield folder / name


def _looks_exported(path: Path, content: bytes) -> bool:
    head = content[:_HEAD_BYTES]
    has_no_notes = path.stem == "compare"  # as `softmode compare` wrote it
    match path.suffix:
        case ".csv":
            return _is_table(path.stem, content)
        case ".html":
            return b"<title>Softmode: " in head and content.endswith(b"</p>\n</body></html>\n")
        case ".svg":
            return b'version="1.1">\n<title>Softmode figure</title>' in head and content.endswith(b"</svg>\n")
        case ".png":
            is_signed = b"tEXtSoftware\0" + _SOFTWARE.encode() in head
            is_whole = content[-8:-4] == b"IEND"
            return is_whole and (is_signed or (has_no_notes and _is_comparison_png(head)))
        case _:
            is_signed = _SOFTWARE.encode("utf-16-be") in head
            is_by_qt = "Qt 6".encode("utf-16-be") in head and b"+Inter-Regular" in content
            is_annotated = content.count(b"%%EOF") > 1
            return not is_annotated and (is_signed or (has_no_notes and is_by_qt))


def _is_comparison_png(head: bytes) -> bool:
    """Qt's chunks, and a height in whole millimetres of 0.6 times the width, or at least 55."""
    if head[37:41] != b"pHYs" or head[58:62] != b"IDAT":
        return False
    width, height = struct.unpack(">II", head[16:24])
    pixels_per_mm = int.from_bytes(head[41:45]) / 1000
    return abs(height - max(0.6 * width, 55 * pixels_per_mm)) <= pixels_per_mm + 1


def _is_table(name: str, content: bytes) -> bool:
    """Its header, and rows as pandas writes them. A spreadsheet would round the numbers on saving."""
    try:
        lines = content.decode("utf-8-sig").splitlines(keepends=True)
        header, *rows = csv.reader(lines)
    except ValueError, csv.Error:
        return False
    if not re.fullmatch(_HEADERS[name] + "\n", lines[0]) or not content.endswith(b"\n"):
        return False
    if any(len(row) != len(header) for row in rows):
        return False
    if name == "correlation":
        return [row[0] for row in rows] == header[1 : len(rows) + 1] and _has_full_precision(content)
    may_be_round = name in ("group_verdict", "selection_stability", "vif")
    return may_be_round or _has_full_precision(content)


def _has_full_precision(content: bytes) -> bool:
    """Spreadsheets and R write at most 15 significant digits. One feature alone has only round numbers."""
    is_tiny = content.count(b"\n") <= 2
    return is_tiny or re.search(rb"[1-9]\d{15}|[1-9]\.\d{15}", content) is not None
