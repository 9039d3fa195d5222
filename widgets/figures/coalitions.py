"""The game made visible: a picked coalition's R², and what each outsider would add."""

from functools import lru_cache

import numpy as np

from softmode.analysis.importance.game import Game
from softmode.analysis.messages import listing, number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import attempt
from softmode.widgets.figures.importance import gain_plot, ranked_bars
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Bars, Figure, Hit, Plot

_gains = lru_cache(maxsize=1)(Game.gains)


def draw(results: Results, view: View) -> Figure:
    def outsiders() -> Plot:
        game = results["importance"].game
        inside = [name for name in view.coalition if name in game.names]
        members = tuple(map(game.names.index, inside))
        r2, gains = _gains(game, members)
        order = [*members, *(t for t in np.argsort(-gains, kind="stable") if t not in members)]

        def hit(i: int) -> Hit:
            name = game.names[order[i]]
            if name in inside:
                return Hit(
                    f"{name}   is in; click to take it out",
                    {"coalition": tuple(n for n in inside if n != name)},
                )
            return Hit(
                f"{name}   would add {number(gains[order[i]])}; click to add it",
                {"coalition": (*inside, name)},
            )

        labels = ["✓ " * (t in members) + game.names[t] for t in order]
        title = f"{listing(inside, 2) or 'No feature'}: R² = {number(round(r2, 9))}"
        marks = [Bars(np.arange(len(order)), gains[order], horizontal=True)]
        return ranked_bars(title, labels, Axis("R² that each would add"), marks, view, hit)

    return Figure(
        [
            attempt("Coalition", outsiders),
            attempt("Gain by coalition size", lambda: gain_plot(results, view)),
        ],
        (1, 1),
        0.42,
    )
