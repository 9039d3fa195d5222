"""Turn a file's bytes into pieces of text that end where a record ends."""

import codecs
import io
from collections.abc import Callable, Generator
from typing import IO

from softmode.analysis import limits
from softmode.analysis.messages import InputError
from softmode.analysis.reading.quotes import MOST_LINES_IN_CELL
from softmode.analysis.settings import Reading
from softmode.analysis.work import checkpoint

# In characters: long enough for the parser to run at full speed, and for the longest line.
PIECE_SIZE = 4_500_000
# The last takes the five bytes that Windows leaves out.
_USUAL_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined")  # Python's own
_BYTES_PER_CHARACTER = 6  # of text that is held line by line, with the numbers that are made of it
_PADDING = 0.05  # a larger share of NUL characters is not the padding of some fixed-width field


class TextFile:
    """A file that can be read from its start more than once. `progress` gives the share that has been read."""

    def __init__(self, file: IO[bytes], chosen_encoding: str | None, progress: Callable[[], float]) -> None:
        self.encoding = _encoding(file, chosen_encoding)
        self.progress = progress
        self._file = file

    def pieces(self) -> Generator[str]:
        self._file.seek(0)
        text = io.TextIOWrapper(self._file, self.encoding, "backslashreplace")
        n_characters = 0
        try:
            while piece := _next_piece(text):
                if not n_characters:
                    piece = piece.lstrip("\ufeff")
                n_characters += len(piece)
                limits.check_unpacked(n_characters, limits.MAX_UNPACKED_BYTES)
                checkpoint(self.progress())
                yield _without_padding(piece)
        finally:
            if not text.closed:
                text.detach()  # or it would close the file

    def lines(self) -> list[str]:
        """The whole text in memory."""
        lines: list[str] = []
        for piece in self.pieces():
            if not lines and len(piece) >= PIECE_SIZE:
                limits.check_memory(_BYTES_PER_CHARACTER * len(piece) / self.progress())
            lines += lines_in(piece)
        return lines


def lines_in(piece: str) -> list[str]:
    return piece.removesuffix("\n").split("\n")


def _encoding(file: IO[bytes], chosen: str | None) -> str:
    from bs4 import UnicodeDammit

    candidates = _USUAL_ENCODINGS
    if chosen is not None:
        name = _checked_encoding(chosen)
        if name not in ("utf-16", "utf-32"):
            return name
        candidates = [f"{name}-le", *candidates]  # the byte order, unless the file marks its own
    head = file.read(PIECE_SIZE)
    if len(head) == PIECE_SIZE:  # end on a whole character: at a line's end, and on an even byte for UTF-16
        head = head[: (max(head.rfind(b"\n"), head.rfind(b"\r")) + 1) // 2 * 2]
    spaces = b"    "  # whole characters in any of them; the library logs an empty text as undecodable
    found = UnicodeDammit(head + spaces, user_encodings=candidates).original_encoding
    return codecs.lookup(found or "utf-8").name


def _checked_encoding(chosen: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), chosen)  # refuses codecs such as base64
        name = codecs.lookup(chosen).name
    except LookupError, ValueError:
        name = None
    if name is None or name in _NOT_FOR_FILES:
        raise InputError(f"{chosen!r} is not a known text encoding.", Reading.encoding)
    return name


def _next_piece(text: IO[str]) -> str:
    piece = text.read(PIECE_SIZE)
    rest_of_line = text.readline(limits.MAX_LINE_LENGTH)
    piece += rest_of_line
    if len(rest_of_line) == limits.MAX_LINE_LENGTH:
        _without_padding(piece)  # binary data is the likelier cause
        raise InputError(
            f"It has a line of over {limits.MAX_LINE_LENGTH:,} characters, so it is not a table."
        )
    n_quotes = piece.count('"') if '"' in piece else 0
    for _ in range(MOST_LINES_IN_CELL):
        if n_quotes % 2 == 0:
            break
        line = text.readline(limits.MAX_LINE_LENGTH)
        n_quotes += line.count('"')
        piece += line
    return piece


def _without_padding(piece: str) -> str:
    """Loggers pad fields and files with NUL, and DOS ended a file with Ctrl-Z."""
    if "\0" not in piece:
        return piece.rstrip("\x1a")
    text = piece.rstrip("\0\x1a")
    n_nuls = text.count("\0")
    has_controls = n_nuls > 0 and any(control in text for control in "\1\2\3\4\5\6")
    if not text or has_controls or n_nuls > _PADDING * len(text):
        raise InputError(
            "It holds binary data, not a table in a known format. If it is text in UTF-16, choose that encoding.",
            Reading.encoding,
        )
    return text.replace("\0", "")
