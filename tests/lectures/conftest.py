import shutil
from pathlib import Path

import pytest

from benchmarks.room import lecturing


@pytest.fixture(scope="package")
def served_file(tmp_path_factory):
    original = Path(__file__).with_name("version1.md")
    return Path(shutil.copy(original, tmp_path_factory.mktemp("course") / "week5.md"))


@pytest.fixture(scope="package")
def server(served_file):
    with lecturing(served_file, key="sesame") as url:
        yield url
