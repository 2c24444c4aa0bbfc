"""Runs first in a kernel: as much of `google.colab` as the course and anywidget touch."""

import sys
import types
from pathlib import Path


def _become_colab():
    google, colab, files, output = modules = [
        types.ModuleType(name)
        for name in ("google", "google.colab", "google.colab.files", "google.colab.output")
    ]
    sys.modules.update({module.__name__: module for module in modules})
    google.colab, colab.files, colab.output = colab, files, output
    files.chosen = []  # for each prompt: {name in the file picker: path}
    output._widgets = types.SimpleNamespace(_installed_url=None)

    def upload():
        contents = {name: Path(path).read_bytes() for name, path in files.chosen.pop(0).items()}
        for name, data in contents.items():
            Path(name).write_bytes(data)
        return contents

    def enable_custom_widget_manager():
        output._widgets._installed_url = "a custom manager"

    files.upload, output.enable_custom_widget_manager = upload, enable_custom_widget_manager


_become_colab()
