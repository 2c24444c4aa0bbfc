import nbformat
import pytest

from tests.colab.runtime import Runtime, complaints, uploading
from utils.course.colab import export


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export(folder)
    return folder


@pytest.fixture(scope="session")
def wheel(exported):
    (path,) = exported.glob("*.whl")
    return path


@pytest.fixture(scope="session")
def set_up(exported):
    """The code of the set-up cell."""
    return nbformat.read(next(exported.glob("01_*.ipynb")), 4).cells[1].source


@pytest.fixture(scope="session")
def ready(wheel, set_up, tmp_path_factory):
    """A runtime in which the set-up cell has installed the course."""
    runtime = Runtime(tmp_path_factory.mktemp("runtime"))
    cells = [uploading({wheel.name: str(wheel)}), set_up]
    assert complaints(runtime.run(cells, tmp_path_factory.mktemp("content"))[-1]) == ""
    return runtime
