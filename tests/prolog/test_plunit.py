"""Runs the plunit tests of the Prolog programs in SWI-Prolog itself."""

import re
import subprocess

import pytest
from support import ROOT

FILES = sorted((ROOT / "tests/prolog/plunit").glob("*.plt"))
# A choice point left by a test is a warning. "-f none" skips the user's init file.
SWIPL = ["swipl", "-f", "none", "--no-packs", "--on-error=status", "--on-warning=status"]


def test_there_are_plunit_files():
    assert FILES


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_plunit(path):
    command = [*SWIPL, "-g", "run_tests", "-t", "halt", path]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    output = run.stdout + run.stderr
    assert run.returncode == 0, output
    assert re.search(r"^% (All [1-9].* tests|test) passed", output, re.MULTILINE), f"no test ran:\n{output}"
