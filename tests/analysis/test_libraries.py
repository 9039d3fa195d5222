import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# SciPy's special functions load cython_lapack from within, and so meet the thread that began with it.
ALL_AT_ONCE = """
import sys
from concurrent.futures import ThreadPoolExecutor
from softmode.analysis import libraries

sys.setswitchinterval(1e-5)
names = list(libraries._MODULES)
with ThreadPoolExecutor(len(names)) as pool:
    modules = list(pool.map(lambda name: getattr(libraries, name), names))
assert [module.__name__ for module in modules] == list(libraries._MODULES.values())
"""


def test_threads_can_ask_for_all_the_libraries_at_once():
    done = subprocess.run([sys.executable, "-c", ALL_AT_ONCE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_nothing_else_imports_them():
    importing = re.compile(r"^\s*(from|import) (scipy|sklearn)\b", re.MULTILINE)
    sources = [path for folder in ("analysis", "widgets", "app") for path in (ROOT / folder).rglob("*.py")]
    assert [path.name for path in sources if importing.search(path.read_text("utf-8"))] == ["libraries.py"]
