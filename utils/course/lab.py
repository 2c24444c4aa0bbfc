"""Run this environment's JupyterLab on a student's folder: private, offline, on our kernel."""

import os
import secrets
import sysconfig
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp

from utils.course import CommandError

_SLIDE_EXTENSIONS = ("@deathbeds/jupyterlab-deck", "@deathbeds/jupyterlab-font")


class OwnKernelOnly(KernelSpecManager):
    """With nowhere to look for kernels, Jupyter offers the running Python as `python3`."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def launch(
    lesson: Path, extra_options: list[str], for_slides: dict[str, object] | None = None
) -> None:
    """Serve the lesson's folder until the user stops the server. Slides bring more settings."""
    settings = _settings(lesson) | (for_slides or {})
    command = "present" if for_slides else "start"
    fixed = {name.rpartition(".")[2] for name in settings}
    for option in extra_options:
        name = option.partition("=")[0]
        if name.startswith("-") and name.lstrip("-").rpartition(".")[2] in fixed:
            raise CommandError(f"{command} sets {name} itself. To choose it, run `jupyter lab`.")
    # So that `!pip` in a cell, and `mlsteps` in a terminal, belong to this environment.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # Command-line options beat every config file. The server runs in this process, so the
    # token appears in no list of processes.
    options = [f"--{name}={value}" for name, value in settings.items()]
    server = LabApp.initialize_server(argv=[*options, *extra_options])
    server.identity_provider.token_generated = True  # or the printed address leaves it out
    server.web_app.settings["page_config_hook"] = partial(_page, slides=bool(for_slides))
    server.start()


def _page(_: object, page: dict[str, Any], *, slides: bool) -> dict[str, Any]:
    # Even with no news to fetch, JupyterLab would cover the lesson with an offer of news.
    disabled = [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]
    # The deck's toolbar button would show a student the whole lesson as one slide.
    extensions = [
        extension
        for extension in page["federated_extensions"]
        if slides or not extension["name"].startswith(_SLIDE_EXTENSIONS)
    ]
    return page | {"disabledExtensions": disabled, "federated_extensions": extensions}


def _settings(lesson: Path) -> dict[str, object]:
    return {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_remote_access": False,
        "ServerApp.identity_provider_class": "jupyter_server.auth.PasswordIdentityProvider",
        "PasswordIdentityProvider.token": os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24),
        "ServerApp.allow_root": True,
        "ServerApp.root_dir": lesson.parent,
        "FileContentsManager.root_dir": lesson.parent,
        "LabApp.default_url": f"/lab/tree/{quote(lesson.name)}",
        "ServerApp.kernel_spec_manager_class": f"{__name__}.{OwnKernelOnly.__name__}",
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
