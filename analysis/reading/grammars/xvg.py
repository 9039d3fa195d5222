"""Grace's xvg files, as GROMACS writes them. Lines that start with @ name the axes and the curves."""

import re

from softmode.analysis.messages import SUPERSCRIPTS
from softmode.analysis.reading.grammars.blocks import Block, read_blocks
from softmode.analysis.reading.layout import fitted
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Reading

_FIRST_COMMAND = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*+@\s*(?i:(?:sub)?title|[xy]axis|type|s\d+|legend|with|view|version)\b"
)
_LABEL = re.compile(
    r'@\s*(title|[xy]axis\s+label|s\d+\s+legend|legend\s+string\s+\d+)\s+"(.*)"', re.IGNORECASE
)
_TYPE = re.compile(r"@\s*type\s+(\w+)", re.IGNORECASE)
_ERROR_COLUMNS = {"xydy": ["error"], "xydydy": ["upper error", "lower error"]}
_UNITS_ALONE = re.compile(r"\(([^()]*(?:\([^()]*\)[^()]*)*)\)(?:, |$)")
_GREEK = str.maketrans("abgdezhqiklmnxprstufcywGDQLXPSFYW", "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ")


def is_xvg(head: str) -> bool:
    return bool(_FIRST_COMMAND.match(head))


def read_xvg(lines: list[str], reading: Reading) -> Table:
    """A line with & ends a set of curves; the next set has its own x."""
    labels: dict[str, str] = {}
    header_lines = []
    plot_type = "xy"
    blocks = []
    block = None
    for index, line in enumerate(lines):
        sign = line.lstrip()[:1]
        if sign == "@":
            if match := _LABEL.match(line.strip()):
                labels[_key(match[1])] = _plain(match[2])
                header_lines.append(index)
            elif match := _TYPE.match(line.strip()):
                plot_type = match[1].lower()
        elif sign == "&":
            block = None
        elif sign not in ("", "#"):
            row = line.partition("#")[0]
            if block is None:
                block = Block([""] * len(row.split()), header_lines)
                blocks.append(block)
            block.add(index, row)
    n_curves = 0
    for block in blocks:
        n_curves += _name_columns(block, labels, _ERROR_COLUMNS.get(plot_type, []), n_curves)
    return read_blocks(blocks, lines, reading, "set")


def _key(command: str) -> str:
    """A curve's number, or title, xaxis or yaxis."""
    number = re.search(r"\d+", command)
    return number[0] if number else command.split()[0].lower()


def _name_columns(block: Block, labels: dict[str, str], errors: list[str], first_curve: int) -> int:
    """Returns the number of curves in the block."""
    width = len(block.names)
    n_curves = 1 if errors else width - 1
    y_label = labels.get("yaxis", "")
    # gmx energy labels its axis with units alone, and lists each once: (kJ/mol), (K).
    units = _UNITS_ALONE.findall(y_label) if not _UNITS_ALONE.sub("", y_label) else []
    curves = [labels.get(str(first_curve + curve), "") for curve in range(n_curves)]
    if curves == [""]:
        curves = [labels.get("title", "") if units or not y_label else y_label]
    curves += [f"{curves[0]} {error}".strip() for error in errors]
    block.names = fitted([labels.get("xaxis", ""), *curves], width)
    if len(units) == 1:
        units *= len(curves)
    if len(units) == len(curves):
        block.units = ["", *units]
    return n_curves


def _plain(text: str) -> str:
    r"""Grace switches to Greek with \x and back with \f{}; \S raises, \s lowers and \N ends either."""
    text = re.sub(
        r"\\(?:x|8|f\{Symbol\})(.*?)(?:\\f\{\}|\\4|\\0|$)", lambda match: match[1].translate(_GREEK), text
    )
    text = re.sub(r"\\S(.*?)(?:\\N|$)", lambda match: match[1].translate(SUPERSCRIPTS), text)
    return re.sub(r"\\f\{[^}]*\}|\\[sN]", "", text).strip()
