"""What a workbook's XML says of its cells, beyond the values that calamine gives."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

type Place = tuple[int, int]  # a row and a column, counted from 0
type Area = tuple[Place, Place]  # its first and its last cell

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%", "45": "mm:ss", "47": "mmss.0"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # the parts of a format that are shown as they stand
_MINUTES_AND_SECONDS = re.compile(r"m+:?s+(?:\.0+)?", re.IGNORECASE)
# A formula with no value after it. The type "str" marks one whose value is the empty text.
_NO_STORED_VALUE = re.compile(rb"(?:</f>|<f\b[^<>]*/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_REFERENCE = re.compile(rb'\br="([A-Z]+)(\d+)"')
_MOST_REPEATS = 100_000  # ODS pads a sheet to its full size with one repeated row or cell


@dataclass
class Markup:
    percentages: list[Place] = field(default_factory=list)
    durations: list[Place] = field(default_factory=list)  # minutes and seconds, which look like a time of day
    uncalculated: list[Place] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)  # of ODS only, for which calamine does not know them
    has_merged: bool = False  # of Excel: whether it is worth asking calamine, which reads the sheet again


def read_markup(archive: zipfile.ZipFile, title: str) -> Markup | None:
    """None for a workbook that is not XML, or whose parts are not where they usually are."""
    try:
        if "content.xml" in archive.namelist():
            return _of_open_document(archive.read("content.xml"), title)
        return _of_excel(archive, title)
    except KeyError, ValueError, ElementTree.ParseError:
        return None


def _of_excel(archive: zipfile.ZipFile, title: str) -> Markup:
    xml = archive.read(_sheet_member(archive, title))
    formats = _formats_by_style(archive)
    percent_styles = [style for style, code in enumerate(formats) if "%" in code]
    duration_styles = [style for style, code in enumerate(formats) if _MINUTES_AND_SECONDS.fullmatch(code)]
    markup = Markup(_cells_styled(xml, percent_styles), _cells_styled(xml, duration_styles))
    markup.has_merged = b"mergeCell" in xml
    for match in _NO_STORED_VALUE.finditer(xml) if b"<f" in xml else ():
        start = xml.rfind(b"<c ", 0, match.start())
        tag = xml[start : xml.find(b">", start)]
        if b't="str"' not in tag:
            markup.uncalculated += _named_places(tag)
    return markup


def _sheet_member(archive: zipfile.ZipFile, title: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = {sheet.get("name"): _attribute(sheet, "id") for sheet in sheets}[title]
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {relation.get("Id"): relation.get("Target", "") for relation in relations}[link]
    return posixpath.join("/xl", target).lstrip("/")


def _formats_by_style(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN_FORMATS | own
    used = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*")]
    return [_LITERALS.sub("", code) for code in used]


def _cells_styled(xml: bytes, styles: list[int]) -> list[Place]:
    if not styles:
        return []
    choices = "|".join(map(str, styles)).encode()
    tags = re.findall(rb'<(?:\w+:)?c [^>]*?\bs="(?:' + choices + rb')"[^>]*', xml)
    return [place for tag in tags for place in _named_places(tag)]


def _named_places(tag: bytes) -> Iterator[Place]:
    """The place that a cell's tag names, such as B7; some programs name none."""
    for letters, row in _REFERENCE.findall(tag):
        column = 0
        for letter in letters:
            column = 26 * column + letter - ord("A") + 1
        yield int(row) - 1, column - 1


def _of_open_document(xml: bytes, title: str) -> Markup:
    markup = Markup()
    if not any(word in xml for word in (b'"percentage"', b'-spanned="', b":formula=")):
        return markup
    row_index = 0
    for row in _rows_of(xml, title):
        n_rows = int(_attribute(row, "number-rows-repeated") or 1)
        column_index = 0
        for cell in row:
            n_columns = int(_attribute(cell, "number-columns-repeated") or 1)
            if n_rows * n_columns <= _MOST_REPEATS:
                area = (row_index, column_index), (row_index + n_rows - 1, column_index + n_columns - 1)
                _note_cell(markup, cell, area)
            column_index += n_columns
        row_index += n_rows
    return markup


def _rows_of(xml: bytes, title: str) -> Iterator[Element]:
    is_inside = False
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag.endswith("}table"):
            is_inside = _attribute(element, "name") == title
        elif event == "end" and element.tag.endswith("}table-row"):
            if is_inside:
                yield element
            element.clear()


def _note_cell(markup: Markup, cell: Element, repeated_over: Area) -> None:
    value_type = _attribute(cell, "value-type")
    if value_type == "percentage":
        markup.percentages += places_in(repeated_over)
    if _attribute(cell, "formula") and not value_type and not len(cell):
        markup.uncalculated += places_in(repeated_over)
    height = int(_attribute(cell, "number-rows-spanned") or 1)
    width = int(_attribute(cell, "number-columns-spanned") or 1)
    if height * width > 1:
        top, left = repeated_over[0]
        markup.merged.append(((top, left), (top + height - 1, left + width - 1)))


def places_in(area: Area) -> Iterator[Place]:
    (top, left), (bottom, right) = area
    return ((row, column) for row in range(top, bottom + 1) for column in range(left, right + 1))


def _attribute(element: Element, name: str) -> str | None:
    """By its name in any namespace."""
    return next((value for key, value in element.attrib.items() if key.endswith("}" + name)), None)
