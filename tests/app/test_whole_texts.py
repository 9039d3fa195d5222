"""On a laptop's screen, no label, button, card or cell of the window is cut."""

import numpy as np
import pandas as pd
import pytest
from clipping import cut_texts

from softmode.analysis import Settings
from softmode.app.window.tabs import Tab

LAPTOP = (1366, 728)  # pixels, less the system's bar


def field_trial():
    """Long names, categories, twins, and a mistyped row."""
    rng = np.random.default_rng(1)
    heat, nitrogen, rain, twin, noise = rng.normal(size=(5, 120))
    soil = rng.choice(
        ["Alluvial floodplain deposit", "Sandy loam over chalk", "Heavy clay, poorly drained"], 120
    )
    harvest = 6000 + 300 * (heat + 2 * nitrogen + rain + 2 * (soil == "Sandy loam over chalk") + noise)
    harvest[18] *= 10
    columns = {
        "Temperature at the soil surface (°C)": 20 + heat,
        "Temperature at the canopy top (°C)": 20 + heat + twin / 10,
        "Nitrogen fertiliser applied in spring (kg/ha)": 120 + 20 * nitrogen,
        "wtd_cumulative_growing_SeasonRainfall": 400 + 50 * rain,
        "Dominant soil classification": soil,
        "Harvested grain yield, dry matter (kg/ha)": harvest,
    }
    return pd.DataFrame(columns).round(2)


@pytest.mark.parametrize("source", ["diabetes", "field trial"])
def test_no_text_is_cut_on_any_tab(user, tmp_path, source):
    user.shell.resize(*LAPTOP)
    if source == "field trial":
        source = tmp_path / "field.csv"
        field_trial().to_csv(source, index=False)
    user.open(source)
    assert cut_texts(user.shell) == []
    user.trigger("Pin to compare")
    user.session.edit({Settings.drop_rows: (19,)})
    for tab in Tab:
        user.trigger(tab)
        assert (tab, cut_texts(user.shell)) == (tab, [])
        assert user.shell.size().toTuple() == LAPTOP


def test_a_window_that_is_too_small_is_found_out(user):
    user.open("diabetes")
    user.trigger(Tab.VERDICT)
    user.shell.resize(500, 500)
    user.settle()
    assert any(text.startswith("label") for text in cut_texts(user.shell))
