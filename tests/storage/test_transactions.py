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
from kbshell.api.workspace import Workspace
from kbshell.storage import folders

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
            (lambda to=copy: kbshell.undo(to)) if undoing else (lambda to=copy: Workspace(to, old).save(new, "rename"))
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
    assert min(seen.count(before), seen.count(after)) > 5


def test_a_half_finished_save_reads_as_new_where_it_cannot_be_finished(plant, monkeypatch):
    monkeypatch.setattr(
        os, "replace", lambda a, b, real=os.replace: full_disk() if b == plant / "rules.pl" else real(a, b)
    )
    with kbshell.edit(plant) as draft:
        draft.rename_question("capacity", "headroom")
    assert "no(capacity)" in (plant / "rules.pl").read_text()
    assert kbshell.load(plant).questions[0].id == "headroom"


def test_concurrent_additions_all_land(plant):
    with kbshell.edit(plant) as draft:
        draft.set_method("margin")
    sets = [",".join(["y", "y", *rest]) for rest in itertools.product("yn", repeat=3)]
    command = [sys.executable, "-m", "kbshell", "refs", "add", plant, "--category", "fair", "--answers"]
    assert [run.wait() for run in [subprocess.Popen([*command, answers]) for answers in sets]] == [0] * 8
    assert len(kbshell.draft(plant).references) == 14
