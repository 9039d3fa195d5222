"""What the frozen build leaves out, and the notices that it carries. .ci/try-build tries the build itself."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import python_calamine

from softmode.resources.packaging import make_download
from softmode.resources.packaging.notices import collect_notices, conda_notices
from softmode.resources.packaging.unused import UNUSED_MODULES
from softmode.widgets.controls import about

ROOT = Path(__file__).parents[2]


def import_statements():
    """Every import of another's code, also inside functions, where no run may happen to reach it."""
    statements = set()
    for folder in ("analysis", "widgets", "app"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    statements.add(ast.unparse(node))
    left_out = ("softmode", "__future__", "msvcrt")  # the last is Windows' own
    return sorted(each for each in statements if not any(name in each for name in left_out))


def test_nothing_that_is_imported_needs_a_module_that_the_build_leaves_out():
    blocking = f"import sys; sys.modules.update(dict.fromkeys({UNUSED_MODULES}))"
    script = "\n".join([blocking, *import_statements()])
    done = subprocess.run([sys.executable, "-OO", "-"], input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def notices():
    return collect_notices([np.__file__, python_calamine.__file__])


def test_the_notices_are_those_of_what_is_carried(notices):
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices and "PYTHON SOFTWARE FOUNDATION LICENSE" in notices
    assert f"\nnumpy {np.__version__}\n" in notices and "NumPy Developers" in notices
    assert "\npandas " not in notices


def test_the_notices_name_the_libraries_inside_others(notices):
    for library in ("HarfBuzz", "PCRE2", "Zstandard", "libffi", "  encoding_rs "):
        assert library in notices


def test_the_libraries_of_a_conda_python_bring_their_licences(tmp_path):
    (tmp_path / "conda-meta").mkdir()
    for name in ("libffi", "tk"):
        licences = tmp_path / name / "info/licenses"
        licences.mkdir(parents=True)
        (licences / "LICENSE").write_text(f"The terms of {name}")
        (licences / "LICENSE.DOCX").write_bytes(b"PK")
        record = {"name": name, "version": "1", "files": [f"bin/{name}.dll"]}
        record["extracted_package_dir"] = str(tmp_path / name)
        (tmp_path / f"conda-meta/{name}.json").write_text(json.dumps(record))
    assert conda_notices({tmp_path / "bin/libffi.dll"}, tmp_path) == {"libffi 1": "The terms of libffi"}


def test_a_build_that_is_too_large_is_refused(tmp_path, monkeypatch):
    (tmp_path / "library").write_bytes(bytes(1_500_000))
    assert make_download.checked_size(tmp_path) == 1.5
    monkeypatch.setattr(make_download, "MAX_INSTALLED_MB", 1)
    with pytest.raises(SystemExit, match=r"takes 1\.5 MB, and the limit is 1 MB"):
        make_download.checked_size(tmp_path)


def test_about_shows_the_notices(user, notices, tmp_path, monkeypatch):
    monkeypatch.setattr(about, "NOTICES", tmp_path / "notices.txt")
    about.NOTICES.write_text(notices, encoding="utf-8")
    user.trigger("About")
    dialog = user.dialog(about.AboutDialog)
    assert "NumPy Developers" in dialog.notices.toPlainText()
    dialog.close()
