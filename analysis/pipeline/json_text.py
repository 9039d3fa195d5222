"""Strict JSON, in which an undefined or infinite number is null."""

import json
import math
from collections.abc import Mapping
from enum import Enum
from typing import Any

import numpy as np

JSON_FORMAT = 1


def plain(value: Any) -> Any:
    """In Python's own types, with None for NaN and infinity."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f" and np.isfinite(np.asarray(value)).all():
            return value.tolist()
        value = value.tolist()
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def dumps(document: Mapping[str, object]) -> str:
    """One line for each top-level key."""
    lines = [
        f"  {json.dumps(key)}: {json.dumps(plain(value), allow_nan=False)}" for key, value in document.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"
