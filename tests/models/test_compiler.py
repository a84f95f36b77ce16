"""The compiled loops work where Numba has nowhere to keep them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import genlab

PROGRAM = """
import importlib, pkgutil
import numba, pytest
import genlab.models
from genlab.models.blocks import row_blocks

with pytest.raises(RuntimeError, match="cannot cache function"):
    numba.njit(row_blocks, cache=True)
for module in pkgutil.walk_packages(genlab.models.__path__, "genlab.models."):
    importlib.import_module(module.name)
model = genlab.PolynomialRegression(penalty="l1", alpha=0.5).fit([[-1], [1]], [-2, 2])
print(model.coef_[0])
"""


def test_the_lasso_runs_in_a_read_only_installation_with_no_home(tmp_path):
    """Permissions do not bind root, so a file stands wherever Numba would make a folder."""
    package = tmp_path / "genlab"
    shutil.copytree(
        Path(genlab.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in {source.parent for source in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (home := tmp_path / "home").touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home))
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=tmp_path,
        env=os.environ | places,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert ran.returncode == 0, ran.stderr
    assert float(ran.stdout) == pytest.approx(1.5)
