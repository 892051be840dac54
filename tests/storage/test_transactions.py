"""A save is stopped at each of its steps in turn: every call that touches the disk."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import kbshell
from kbshell.storage import folders
from kbshell.storage.open_folder import OpenFolder

CALLS = ("open", "fsync", "rename", "replace", "mkdir", "rmdir", "unlink", "chmod")


def stopping_at(step, stop, patch):
    """Make the given call stop, and every later one. Returns a counter of the calls."""
    calls = itertools.count()

    def guarded(real):
        def call(*arguments, **options):
            return stop() if next(calls) >= step else real(*arguments, **options)

        return call

    for name in CALLS:
        patch.setattr(os, name, guarded(getattr(os, name)))
    return calls


def full_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def failing(step, action):
    with pytest.MonkeyPatch.context() as patch:
        calls = stopping_at(step, full_disk, patch)
        try:
            action()
        except kbshell.FileError:
            return "refused"
    return "finished" if next(calls) <= step else "saved"


def killed(step, action):
    if not (child := os.fork()):
        with suppress(BaseException):
            stopping_at(step, lambda: os.kill(os.getpid(), signal.SIGKILL), pytest.MonkeyPatch())
            action()
        os._exit(0)
    return "killed" if os.WIFSIGNALED(os.waitpid(child, 0)[1]) else "finished"


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("interrupt", [failing, killed])
@pytest.mark.parametrize("undoing", [False, True])
def test_an_interrupted_save_leaves_all_old_files_or_all_new(plant, interrupt, undoing):
    old = dict(folders.read_contents(plant))
    with kbshell.edit(plant) as draft:
        draft.rename_question("capacity", "headroom")
    new = dict(folders.read_contents(plant))
    assert all(old[name] != new[name] for name in ("kb.toml", "references.csv", "rules.pl"))
    if not undoing:
        kbshell.undo(plant)
    before, after = (new, old) if undoing else (old, new)
    seen = []
    for step in itertools.count():
        copy = shutil.copytree(plant, plant.with_name(f"copy{step}"))
        action = (
            (lambda to=copy: kbshell.undo(to)) if undoing else (lambda to=copy: OpenFolder(to, old).save(new, "rename"))
        )
        ending = interrupt(step, action)
        seen.append(folders.read_contents(copy))
        assert seen[-1] in {"refused": [before], "killed": [before, after]}.get(ending, [after])
        assert {name: (copy / name).read_bytes() for name in old} == seen[-1]
        if seen[-1] == new:
            kbshell.undo(copy)
            assert folders.read_contents(copy) == old
        if ending == "finished":
            break
    assert min(seen.count(before), seen.count(after)) > 3


def hold(monkeypatch, path):
    """Keep a file from being replaced, as a spreadsheet on Windows does."""

    def replace(source, target, real=os.replace):
        if target == path:
            raise PermissionError(errno.EACCES, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


def on_disk(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[a-z]*")}


@pytest.mark.parametrize("name", ["kb.toml", "references.csv", "rules.pl"])
def test_a_save_onto_a_held_file_says_so_and_is_never_retried(plant, name):
    before, draft = on_disk(plant), kbshell.draft(plant)
    draft.rename_question("capacity", "headroom")
    with pytest.MonkeyPatch.context() as patch:
        hold(patch, plant / name)
        with pytest.raises(kbshell.FileError, match=f"{name}: .* Nothing was saved. If another program"):
            draft.save()
    assert on_disk(plant) == before
    (plant / name).write_bytes(edited := before[name] + b"\n")
    assert kbshell.load(plant).questions[0].id == "capacity"
    assert on_disk(plant) == before | {name: edited}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_recovery_never_overwrites_a_file_that_was_saved_since(plant):
    old = on_disk(plant)
    new = {name: data + b"\n" for name, data in old.items()}
    for step in itertools.count():
        copy = shutil.copytree(plant, plant.with_name(f"copy{step}"))
        ending = killed(step, lambda to=copy: OpenFolder(to, old).save(new, "pad"))
        (copy / "references.csv").write_bytes(mine := old["references.csv"].replace(b"model plant", b"mine"))
        assert folders.read_contents(copy)["references.csv"] == on_disk(copy)["references.csv"] == mine
        if ending == "finished":
            break


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_creation_that_was_killed_can_be_done_again(plant):
    for step in itertools.count():
        ending = killed(step, lambda to=f"copy{step}": kbshell.copy(plant, to))
        if not folders.exists(copy := plant.with_name(f"copy{step}")):
            kbshell.copy(plant, copy)
        assert on_disk(copy) == on_disk(plant)
        if ending == "finished":
            break


def test_a_save_that_cannot_be_taken_back_yet_reads_as_old(plant, monkeypatch):
    replaced = []

    def replace(source, target, real=os.replace):
        if target.parent == plant and (replaced.append(target) or len(replaced) > 1):
            full_disk()
        real(source, target)

    before = on_disk(plant)
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(kbshell.FileError, match="Nothing was saved"), kbshell.edit(plant) as draft:
        draft.rename_question("capacity", "headroom")
    assert folders.read_contents(plant) == before != on_disk(plant)


def test_an_edit_and_its_undo_keep_links_and_permissions(plant, tmp_path):
    link, target = plant / "references.csv", tmp_path / "shared.csv"
    link.rename(target).chmod(0o664)
    link.symlink_to(target)
    with kbshell.edit(plant) as draft:
        draft.set_reference(2, name="renamed")
    assert (link.is_symlink(), "renamed" in target.read_text(), target.stat().st_mode & 0o777) == (True, True, 0o664)
    kbshell.undo(plant)
    assert (link.is_symlink(), "renamed" in target.read_text()) == (True, False)


def test_nothing_is_saved_that_would_not_open_again(plant, monkeypatch):
    before = on_disk(plant)
    with pytest.raises(kbshell.Error, match="longer than the limit of 131,072"), kbshell.edit(plant) as draft:
        draft.set_reference(2, note="n" * 140_000)
    monkeypatch.setitem(folders.MOST_BYTES, "references.csv", 1000)
    with pytest.raises(kbshell.Error, match="larger than the limit"), kbshell.edit(plant) as draft:
        draft.set_reference(2, note="n" * 1000)
    assert on_disk(plant) == before


def test_concurrent_additions_all_land(plant):
    with kbshell.edit(plant) as draft:
        draft.set_method("margin")
    sets = [",".join(["y", "y", *rest]) for rest in itertools.product("yn", repeat=3)]
    command = [sys.executable, "-m", "kbshell", "refs", "add", plant, "--category", "fair", "--answers"]
    assert [run.wait() for run in [subprocess.Popen([*command, answers]) for answers in sets]] == [0] * 8
    assert len(kbshell.draft(plant).references) == 14
