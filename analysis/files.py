"""Reading and writing the user's files: a failure names its cause, and an old file survives it."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from softmode.analysis.messages import InputError


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"'{path.name}' cannot be read: {_cause(error)}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is wholly on disk. Makes missing folders."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"'{path}' cannot be written: {_cause(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _cause(error: OSError) -> str:
    if isinstance(error, FileExistsError):
        return "a file stands where its folder should be"
    return (error.strerror or str(error)).lower()
