"""Text for a terminal."""

import textwrap
from collections.abc import Sequence

MOST_ROWS = 12  # of a table, so that the whole answer fits one screen
_WIDTH = 100


def paragraph(text: str) -> str:
    return textwrap.fill(text, _WIDTH)


def aligned(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [head, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)
