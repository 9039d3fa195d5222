"""Write ../examples/suppressor.csv: ten predictors on three shared factors, with weights of both signs."""

from pathlib import Path

import numpy as np
import pandas as pd

rng = np.random.default_rng(3)
factors = rng.normal(size=(1500, 3))
loadings = rng.uniform(0.1, 1.0, size=(3, 10)) ** 2
features = factors @ loadings + 0.4 * rng.normal(size=(1500, 10))
weights = np.array([1.0, -0.6, 0.8, 0.5, -0.5, 0.9, 0.3, -0.4, 0.6, 0.2])
frame = pd.DataFrame(features, columns=[f"x{i}" for i in range(1, 11)])
frame["y"] = features @ weights + rng.normal(size=1500)
frame.to_csv(Path(__file__).parents[1] / "examples/suppressor.csv", index=False, float_format="%.4f")
