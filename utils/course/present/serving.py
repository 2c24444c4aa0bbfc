"""Serve each notebook of a folder as slides, made as it is read. Nothing can be written."""

from pathlib import Path
from typing import Any, NoReturn

import nbformat
from jupyter_server.services.contents.filemanager import AsyncFileContentsManager
from tornado.web import HTTPError

from utils import paths
from utils.course import CommandError
from utils.course.present.deck import as_slides


def check_readable(lesson: Path) -> None:
    try:
        nbformat.read(lesson, 4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CommandError(
            f"{lesson} cannot be read as a notebook. For a fresh copy, rename it and try again."
        ) from error


class SlidesOnly(AsyncFileContentsManager):
    async def get(self, path: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **kwargs)
        if model["type"] == "notebook" and model["content"]:
            original = paths.NOTEBOOKS / model["name"]
            built = nbformat.read(original, 4) if original.is_file() else None
            model["content"] = as_slides(model["content"], built)
        return model | {"writable": False}

    async def list_checkpoints(self, path: str) -> list[dict[str, Any]]:
        return []  # looking for them would make their folder

    async def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise HTTPError(403, "Slides are not saved. To edit a lesson, use `mlsteps start`.")

    save = delete_file = rename_file = copy = create_checkpoint = restore_checkpoint = _refuse
    delete_checkpoint = _refuse
