"""Put an export in a folder, without destroying anything that an export did not write.

The folder's manifest is a stored format: docs/exports.md describes it.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from utils.course import CommandError

MANIFEST = ".mlsteps-export.json"
VERSION = 1


@contextmanager
def exporting(folder: Path, kind: str, *, expected: Iterable[str] = ()) -> Iterator[Path]:
    """Give an empty draft folder, whose files then replace the last export's in `folder`.

    `expected` names files that the draft will hold, so that a slow export is refused early.
    """
    try:
        _refuse_if_in_the_way(folder, expected, _untouched(folder, kind))
        with tempfile.TemporaryDirectory() as draft:
            yield Path(draft)
            _publish(Path(draft), folder, kind)
    except OSError as error:
        raise CommandError(f"cannot export to {folder}: {error}.") from error


def _publish(draft: Path, folder: Path, kind: str) -> None:
    files = sorted(path for path in draft.rglob("*") if path.is_file())
    new = {path.relative_to(draft).as_posix(): _digest(path) for path in files}
    old = _untouched(folder, kind)
    differing = {name for name in new if _digest(folder / name) != new[name]}
    ours = {name: new[name] for name in new if name in old or name in differing}
    _refuse_if_in_the_way(folder, sorted(differing), old)
    folder.mkdir(parents=True, exist_ok=True)
    for name in old.keys() - (new.keys() - differing):
        (folder / name).unlink()
    # Written first, so that the next export knows the files of one that was interrupted.
    manifest = {"version": VERSION, "kind": kind, "files": ours}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    for name in differing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft / name, folder / name)


def _untouched(folder: Path, kind: str) -> dict[str, str]:
    """The files that the last export wrote here and nobody has changed since."""
    if folder.exists() and not folder.is_dir():
        raise CommandError(f"{folder} is a file. Name a folder.")
    if not os.path.lexists(folder / MANIFEST):
        return {}
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version, was, files = manifest["version"], manifest["kind"], dict(manifest["files"])
    except (ValueError, KeyError, TypeError):
        version = None
    if version != VERSION or not _lies_in(folder, MANIFEST):
        raise CommandError(f"{folder / MANIFEST} cannot be read. Name another folder.")
    if was != kind:
        raise CommandError(f"{folder} holds the {was} export. Name another folder.")
    return {
        name: digest
        for name, digest in files.items()
        if _lies_in(folder, name) and digest and _digest(folder / name) == digest
    }


def _refuse_if_in_the_way(folder: Path, names: Iterable[str], ours: dict[str, str]) -> None:
    for name in names:
        path = folder / name
        under_a_file = any(parent.is_file() for parent in path.parents)
        if under_a_file or not _lies_in(folder, name) or (path.exists() and name not in ours):
            raise CommandError(
                f"{path} is in the way: it was edited, or no export wrote it. "
                "Move it, or name another folder. Nothing was changed."
            )


def _lies_in(folder: Path, name: str) -> bool:
    """Neither a link nor `..` leads `name` out of the folder."""
    path = folder.resolve() / name
    return path.resolve() == path and path.is_relative_to(folder.resolve())


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
