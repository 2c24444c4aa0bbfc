"""An export replaces its own files, and nothing else."""

import json

import pytest

from utils.course import CommandError
from utils.course.exporting import MANIFEST, exporting


def export(folder, files, kind="site", **options):
    with exporting(folder, kind, **options) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_second_export_replaces_the_first_and_leaves_other_files(tmp_path):
    export(tmp_path, {"same": "1", "changed": "1", "deep/gone": "1", "gone but edited": "1"})
    (tmp_path / "deep/mine").write_text("mine")
    (tmp_path / "gone but edited").write_text("mine")
    export(tmp_path, {"same": "1", "changed": "2", "new": "2"})
    mine = {"deep/mine": "mine", "gone but edited": "mine"}
    assert contents(tmp_path) == {"same": "1", "changed": "2", "new": "2"} | mine


@pytest.mark.parametrize("exported_before", [True, False])
def test_an_edited_or_foreign_file_stops_it_before_any_change(tmp_path, exported_before):
    if exported_before:
        export(tmp_path, {"a": "1", "z": "1"})
    (tmp_path / "z").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(CommandError, match="z is in the way"):
        export(tmp_path, {"a": "2", "z": "2"})
    assert contents(tmp_path) == before


def test_an_identical_file_of_the_users_stays_theirs(tmp_path):
    (tmp_path / "a").write_text("1")
    export(tmp_path, {"a": "1"})
    export(tmp_path, {"b": "2"})
    assert contents(tmp_path) == {"a": "1", "b": "2"}


def test_a_slow_export_is_refused_before_it_starts(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(CommandError), exporting(tmp_path, "site", expected=["index.html"]):
        pytest.fail("it started")


def test_a_failed_export_changes_nothing(tmp_path):
    export(tmp_path, {"a": "1"})
    with pytest.raises(KeyboardInterrupt), exporting(tmp_path, "site") as draft:
        (draft / "a").write_text("2")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"a": "1"}


@pytest.mark.parametrize(("link", "target"), [("pages", "."), ("pages/a", "a")])
def test_it_writes_through_no_link(tmp_path, link, target):
    folder, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    (folder / link).parent.mkdir(parents=True)
    (folder / link).symlink_to(elsewhere / target)
    with pytest.raises(CommandError, match="in the way"):
        export(folder, {"pages/a": "1"})
    assert contents(elsewhere) == {}


def test_a_manifest_cannot_claim_a_file_outside_its_folder(tmp_path):
    folder = tmp_path / "site"
    export(folder, {"a": "1"})
    (tmp_path / "a").write_text("1")
    (folder / MANIFEST).write_text((folder / MANIFEST).read_text().replace('"a"', '"../a"'))
    export(folder, {"b": "2"})
    assert (tmp_path / "a").read_text() == "1"


def test_version_1_of_the_manifest(tmp_path):
    digest = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b"
    (tmp_path / "a").write_text("1")
    stored = {"version": 1, "kind": "site", "files": {"a": digest}}
    (tmp_path / MANIFEST).write_text(json.dumps(stored))
    export(tmp_path, {"a": "2"})
    assert contents(tmp_path) == {"a": "2"}


def test_a_wrong_place_gets_a_sentence(tmp_path):
    export(tmp_path, {"a": "1"}, kind="handout")
    with pytest.raises(CommandError, match="holds the handout export"):
        export(tmp_path, {"b": "1"})
    with pytest.raises(CommandError, match="is a file"):
        export(tmp_path / "a", {"b": "1"})
    with pytest.raises(CommandError, match="in the way"):
        export(tmp_path, {"a/b": "1"}, kind="handout")
    (tmp_path / MANIFEST).write_text("[]")
    with pytest.raises(CommandError, match="cannot be read"):
        export(tmp_path, {"a": "2"}, kind="handout")
    assert contents(tmp_path) == {"a": "1"}
