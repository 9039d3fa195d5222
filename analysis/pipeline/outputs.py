"""The whole analysis in each form, put together from what the analyses declare."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import pandas as pd

from softmode.analysis.dataset.tables import as_table
from softmode.analysis.messages import InputError, Unavailable
from softmode.analysis.pipeline.analyses import ANALYSES
from softmode.analysis.pipeline.declaration import Block, Blocks, Numbers, Part
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.json_text import JSON_FORMAT, plain
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.pipeline.terminal import paragraph
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.resources import __version__

TABLES = [table for analysis in ANALYSES for table in analysis.tables]
_BLOCKS = {key: build for analysis in ANALYSES for key, build in analysis.json.items()}


def analyze(table: Table | pd.DataFrame, settings: Settings | str | None = None, **changes: Any) -> Results:
    """The whole analysis, as the window and `softmode analyze` run it.

    The keywords are fields of `Settings`. In place of `settings`, the target's name will do.
    """
    if not isinstance(settings, Settings):
        settings = Settings().changed(target=settings)
    results = Engine().on_demand(as_table(table), settings.changed(**changes))
    _filled(results, _BLOCKS)  # now, so that a mistake is raised here and later readings take no time
    return results


def to_json(results: Results) -> dict[str, Any]:
    """The document that `softmode analyze --json` prints."""
    if not isinstance(results, Results):
        raise InputError(f"to_json takes what analyze gives, not a {type(results).__name__}.")
    return json_document(results, _BLOCKS)


def json_document(results: Results, blocks: Blocks) -> dict[str, Any]:
    body = _filled(results, blocks)  # first, since a step that it runs may have notices
    head = {
        "format": JSON_FORMAT,
        "version": __version__,
        "target": results.data.target,
        "n_rows": results.data.n_rows,
        "notices": [{"kind": notice.kind, "text": notice.text} for notice in results.notices],
        "settings": asdict(results.settings),
    }
    return plain(head | body)


def _filled(results: Results, blocks: Blocks) -> Block:
    """A block that is unavailable is None, with its reason under "unavailable"."""
    filled: Block = {}
    reasons = {}
    for key, build in blocks.items():
        filled[key] = None
        try:
            filled[key] = build(results)
        except Unavailable as error:
            reasons[key] = error.reason
        except Pending:
            reasons[key] = "It is not worked out yet."
    return {**filled, "unavailable": reasons}


def available_tables(results: Results, tables: Iterable[Numbers] = TABLES) -> dict[str, pd.DataFrame]:
    found = {}
    for table in tables:
        with suppress(Unavailable):
            found[table.name] = table.labelled(results)
    return found


def methods_by_part(results: Results) -> dict[Part, str]:
    paragraphs = {}
    for part in Part:
        writers = [analysis.methods for analysis in ANALYSES if analysis.part is part]
        if sentences := _texts(results, writers):
            paragraphs[part] = " ".join(sentences)
    return paragraphs


def terminal_text(results: Results) -> str:
    """What `softmode analyze` prints."""
    sections = _texts(results, (analysis.terminal for analysis in ANALYSES))
    return with_notices(results, [paragraph(results.summary), *sections])


def with_notices(results: Results, sections: list[str]) -> str:
    notices = "\n".join(f"Note: {notice.text}" for notice in results.notices)
    return "\n\n".join(filter(None, [*sections, notices])) + "\n"


def _texts(results: Results, writers: Iterable[Callable[[Results], list[str]]]) -> list[str]:
    texts = []
    for write in writers:
        with suppress(Unavailable):
            texts += write(results)
    return texts
