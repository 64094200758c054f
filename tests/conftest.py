import gc

import pytest
from projects import write_files

gc.set_threshold(100_000)  # as in a worker: most tests run the checker in this process


@pytest.fixture
def project(tmp_path):
    """Writes files into one project's content/ folder, and returns the project's folder."""

    def write(files):
        return write_files(tmp_path / "course", {f"content/{name}": content for name, content in files.items()})

    return write
