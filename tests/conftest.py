import io
import shutil
import sys
from types import SimpleNamespace

import pytest

import kbshell
from kbshell.cli.main import run
from kbshell.storage.folders import SHIPPED


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test reads or writes the user's own folders."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("KBSHELL_SESSIONS", str(tmp_path / "sessions"))
    monkeypatch.setenv("KBSHELL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def production():
    return kbshell.load("production-system")


@pytest.fixture
def plant(tmp_path):
    """A copy of production-system that a test may change."""
    return shutil.copytree(SHIPPED / "production-system", tmp_path / "plant")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process. `said` is all of its output, with the line wrapping undone."""

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, said=" ".join((out + err).split()))

    return call
