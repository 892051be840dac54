import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ruled, write_kb

import kbshell
from kbshell.prolog.engine import term


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize("name", ["it's", "a\\b", "x'), shell('touch owned'), y('", "грипп 🙂", "%p", 'say "hi"'])
def test_text_stays_text(name):
    rules = f"conclude(C) :- yes(a), member(C, [{term(name)}]).\nadvice(C) :- category(C)."
    folder = write_kb("kb", {"a": None}, rules=rules)
    toml = (folder / "kb.toml").read_text().replace('"x"', '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"')
    (folder / "kb.toml").write_text(toml, "utf-8")
    verdict = kbshell.load(folder).classify(["yes"])
    assert (verdict.why().category, verdict.advice) == (name, [name])
    assert not Path("owned").exists()


def test_nul_is_refused():
    with pytest.raises(kbshell.Error, match="NUL"):
        term("a\0b")


def test_knowledge_bases_do_not_see_each_other():
    ruled("helper :- yes(a).\nconclude(x) :- helper.")
    with pytest.raises(kbshell.FileError, match="no rule defines helper/0"):
        ruled("conclude(x) :- helper.")


def test_threads_take_turns(production):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: production.classify(["y", "n", "y", "n", "y"]).why().category, range(20)))
    assert found == ["very good"] * 20


def test_the_users_init_file_is_not_run_and_exit_still_takes_a_message():
    config = Path(os.environ["HOME"], ".config/swi-prolog")
    config.mkdir(parents=True)
    (config / "init.pl").write_text(":- writeln(hello).")
    result = python("import kbshell, os, sys; kbshell.load('production-system'); sys.exit(os.environ['HOME'])")
    assert (result.stdout, result.stderr, result.returncode) == ("", os.environ["HOME"] + "\n", 1)


def test_without_prolog_the_user_is_told_how_to_install_it(tmp_path):
    code = "from kbshell.cli.main import run; raise SystemExit(run(['consult']))"
    result = python(code, LIBSWIPL_PATH=str(tmp_path / "libswipl.so"), SWI_HOME_DIR=str(tmp_path))
    assert result.returncode == 2
    assert "needs SWI-Prolog" in result.stderr
    assert "Install it" in result.stderr
    assert "Traceback" not in result.stderr


def test_rules_keep_their_text_in_the_c_locale():
    write_kb("база 'x'", {"a": None}, rules='conclude(x) :- yes(a).\nadvice("Проверьте") :- yes(a).')
    code = "import kbshell, glob; print(ascii(kbshell.load(glob.glob('* *')[0]).classify(['y']).advice[0]))"
    assert python(code, LC_ALL="C").stdout.strip() == ascii("Проверьте")
