"""What the frozen build leaves out. The hook beside this file chooses Qt's plugins."""

# Optional imports of the libraries, and parts that nothing loads.
UNUSED_MODULES = [
    *("matplotlib", "tkinter", "PIL", "openpyxl", "odf", "statsmodels", "xarray", "rich", "pygments"),
    *("pytest", "mypy", "setuptools", "pydoc_data", "sqlite3", "ssl", "_ssl"),
    "readline",  # it is also under the GPL
    "_hashlib",  # it brings all of OpenSSL, and Python has SHA-256 without it
    *("pandas.plotting._matplotlib", "pandas._libs.sas", "pandas.io.sas.sas7bdat"),
    *("narwhals._dask", "narwhals._duckdb", "narwhals._ibis", "narwhals._polars", "narwhals._spark_like"),
    *("narwhals._sql", "numpy._core._multiarray_tests", "pdb", "doctest", "xmlrpc"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest"),
    *("scipy.signal", "scipy.io._fast_matrix_market._fmm_core"),
    *("sklearn.cluster", "sklearn.covariance", "sklearn.datasets", "sklearn.decomposition"),
    *("sklearn.gaussian_process", "sklearn.manifold", "sklearn.neighbors", "sklearn.tree"),
]
UNUSED_FILES = [
    "*.qm",  # Qt's translations
    "opengl32sw.dll",  # OpenGL in software, on Windows
    *("*.pyx", "*.pxd", "*.pxi", "*.tp", "*.c", "*.cpp", "*.h", "meson.build"),
]
UNUSED_FOLDERS = ["pyqtgraph/icons/peegee", "sklearn/datasets"]
# The rest of Linux's libraries are on every desktop, and its drivers and fonts need the desktop's own versions.
CARRIED_ON_LINUX = ["libxcb-*", "libxkbcommon*", "libffi.*", "libbz2.*", "liblzma.*", "libzstd.*"]
# Conda's Python has its own builds of these, and its modules may call what the system's older ones lack.
PYTHONS_OWN_ON_LINUX = ["libexpat.*", "libz.*", "libffi.*", "libbz2.*", "liblzma.*", "libzstd.*"]
