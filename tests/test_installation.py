import json
import os
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

from support import ROOT


def test_a_built_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "it's a сайт"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    code = "import kbshell.cli.main as m, sys; print(m.__file__, file=sys.stderr); sys.exit(m.main())"
    environment = os.environ | {"PYTHONPATH": str(site), "LC_ALL": "C"}
    command = [sys.executable, "-c", code, "consult", "--answers", "y,n,y,n,y", "--json"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert result.stderr.startswith(str(site))
    assert json.loads(result.stdout)["why"]["category"] == "very good"


def test_run_asks_for_prolog_and_never_uses_sudo_unasked(tmp_path):
    for name, script in {"id": "echo 1000", "apt-get": "exit 1", "sudo": "echo > used-sudo"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    result = subprocess.run([ROOT / "run"], env={"PATH": str(tmp_path)}, input="y\n", capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "swi-prolog-nox" in result.stderr
    assert not Path("used-sudo").exists()


def test_a_name_finds_its_file():
    names = Counter(path.name for path in (ROOT / "kbshell").rglob("*.py"))
    assert [name for name, count in names.items() if count > 1] == ["__init__.py"]


def test_a_plain_import_reaches_the_report_and_verdicts_can_be_pickled():
    code = """if True:
        import kbshell, pickle
        kb = kbshell.load("production-system")
        print(pickle.loads(pickle.dumps(kb.classify(list("ynyny")))).why().category, kbshell.report.files.report(kb))
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).startswith("very good # How well")
