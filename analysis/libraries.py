"""The parts of SciPy and scikit-learn, each loaded at its first use: `libraries.special.stdtr(...)`.

A small table is analysed in less time than they all take to load. They import one another in circles, so
two threads that each start on one can deadlock. Here they take turns.
"""

import importlib
import threading
from types import ModuleType
from typing import TYPE_CHECKING

_MODULES = {
    "scipy": "scipy",
    "cython_lapack": "scipy.linalg.cython_lapack",
    "hierarchy": "scipy.cluster.hierarchy",
    "interpolate": "scipy.interpolate",
    "io": "scipy.io",
    "sparse": "scipy.sparse",
    "spatial": "scipy.spatial",
    "special": "scipy.special",
    "stats": "scipy.stats",
    "vq": "scipy.cluster.vq",
    "exceptions": "sklearn.exceptions",
    "linear_model": "sklearn.linear_model",
}
_LOADING = threading.Lock()

if TYPE_CHECKING:  # PyInstaller reads these too
    import scipy as scipy
    from scipy import interpolate as interpolate
    from scipy import io as io
    from scipy import sparse as sparse
    from scipy import spatial as spatial
    from scipy import special as special
    from scipy import stats as stats
    from scipy.cluster import hierarchy as hierarchy
    from scipy.cluster import vq as vq
    from scipy.linalg import cython_lapack as cython_lapack
    from sklearn import exceptions as exceptions
    from sklearn import linear_model as linear_model
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        with _LOADING:
            module = importlib.import_module(_MODULES[name])
        globals()[name] = module  # so that a later use does not wait while another part loads
        return module
