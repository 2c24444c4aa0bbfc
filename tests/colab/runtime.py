"""A stand-in for a new Colab runtime: Colab's packages, without the course, in an empty folder."""

import os
import subprocess
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from utils.paths import ROOT

PINNED = Path(os.environ.get("COLAB_ENVIRONMENT", ROOT / ".venv-colab"))
STAND_IN = Path(__file__).with_name("stand_in.py").read_text(encoding="utf-8")


class Runtime:
    """It borrows the pinned packages, so whatever a notebook installs lands apart from them."""

    def __init__(self, prefix):
        assert PINNED.is_dir(), "`bash .ci/colab` makes the environment and runs these tests"
        subprocess.run([PINNED / "bin/python", "-m", "venv", "--without-pip", prefix], check=True)
        self.prefix, self.python = prefix, prefix / "bin/python"
        (self.packages,) = prefix.glob("lib/*/site-packages")
        (borrowed,) = PINNED.glob("lib/*/site-packages")
        (self.packages / "borrowed.pth").write_text(str(borrowed))

    def installed(self):
        """What was installed on top of the pinned packages, and when."""
        found = self.packages.glob("*.dist-info")
        return {path.name.partition("-")[0]: path.stat().st_mtime_ns for path in found}

    def run(self, cells, folder, **variables):
        """Run the cells in one new kernel, and return them with their outputs."""
        stand_in = nbformat.v4.new_code_cell(STAND_IN)
        made = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        notebook = nbformat.v4.new_notebook(cells=[stand_in, *made])
        manager = AsyncKernelManager()
        command = [str(self.python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        manager._kernel_spec = KernelSpec(argv=command, language="python")
        private = {"IPYTHONDIR": str(self.prefix / "ipython"), "PYTHONPATH": ""}
        client = NotebookClient(notebook, km=manager, allow_errors=True, store_widget_state=False)
        client.execute(cwd=folder, env=os.environ | private | variables, cleanup_kc=True)
        return notebook.cells[1:]


def uploading(*prompts):
    """A cell that decides what the student picks at each upload prompt."""
    return f"import google.colab\ngoogle.colab.files.chosen += {list(prompts)!r}"


def complaints(cell):
    """The cell's errors and warnings, as text."""
    return "".join(
        output.get("evalue") or output.get("text") or output.ename
        for output in cell.get("outputs", [])
        if output.output_type == "error" or output.get("name") == "stderr"
    )


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)
