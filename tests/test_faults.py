"""Damaged files and hostile surroundings give a message, never a traceback.

KBSHELL_FUZZ sets how many mutations each file gets, for a longer run.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import imported, write_kb, write_table

import kbshell

ROUNDS = int(os.environ.get("KBSHELL_FUZZ", "40"))
PIECES = [
    *(
        text.encode()
        for text in (
            "да",
            "\ud7ff",
            "\u202e",
            "\\x0\\",
            "\\u0000",
            "\\ud800",
            "\\xD800\\",
            "1e999",
            "nan",
            "inf",
            "-1",
            "0",
            "9" * 30,
        )
    ),
    *(b"null", b"[]", b"{}", b"true", b"X", b"_", b"\\+ ", b"\xff", b"\r", b"\x00", b"\x1b[2J", b"[[questions]]\n"),
    *(bytes([mark]) for mark in b"\"'()[],;.=\n%\\\t?"),
]
TABLE = [
    ["id", "name", "a", "Colour", "Size", "Pets", "Box", "category"],
    *(
        [
            i,
            f"n{i}",
            "yes" if i % 2 else "no",
            "red" if i % 3 else "blue",
            i * 1.5,
            ["x;y", "x", "y;z"][i % 3],
            "x" * (i % 2),
            "pq"[i % 2],
        ]
        for i in range(1, 9)
    ),
]


def mutated(data, rng):
    for _ in range(rng.randint(1, 2)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        words = data.split(b" ")
        words[rng.randrange(len(words))] = rng.choice([*PIECES, *words])
        lines = data.split(b"\n")
        lines[rng.randrange(len(lines))] = rng.choice([b"", *lines])
        edits = [
            data[:at] + rng.choice(PIECES) + data[at + rng.choice([0, 0, 1, 4]) :],
            data[:at] + data[other : other + 12] + data[at:],
        ]
        data = rng.choices([*edits, b" ".join(words), b"\n".join(lines), data[:at]], [6, 2, 4, 3, 1])[0]
    return data


def fuzz(path, cli, *commands):
    original, rng, statuses = Path(path).read_bytes(), random.Random(ROUNDS), set()
    for _ in range(ROUNDS):
        Path(path).write_bytes(mutated(original, rng))
        shutil.rmtree("fresh", ignore_errors=True)
        result = cli(*rng.choice(commands))
        assert "\x1b" not in result.err
        statuses.add(result.status)
    assert 2 in statuses <= {0, 1, 2}


@pytest.mark.parametrize("name", ["kb.toml", "references.csv", "rules.pl"])
@pytest.mark.parametrize("source", ["production-system", "bread"])
def test_a_damaged_knowledge_base(cli, source, name):
    folder = kbshell.copy(source, "kb")
    answers = ";".join(str(question.options[0]) for question in kbshell.load(folder).questions)
    consult = ["consult", folder, "--answers", answers, "--why"]
    fuzz(
        folder / name, cli, consult, consult, consult, ["refs", "remove", folder, "2", "--dry-run"], ["report", folder]
    )


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_damaged_table(cli, name):
    kb = imported(TABLE)
    write_table("t.csv", TABLE)
    kbshell.export(kb.folder, "t.xlsx")
    fuzz(
        name,
        cli,
        *(["import", "fresh", "--cases", name], ["import", "fresh", "--references", name, "--transpose"]),
        *(["import", kb.folder, "--references", name, "--dry-run"], ["classify", kb.folder, name, "--why"]),
        *(["discover", "fresh", name], ["evaluate", kb.folder, "--test", name]),
    )


def test_a_damaged_consultation(cli):
    cli("consult", "--quick", "--save", "c.json", stdin="y\nnote hm\nn\ndone\n")
    fuzz("c.json", cli, ["why", "c.json"], ["consult", "--resume", "c.json"], ["report", "c.json"])


def run(*arguments, limits=(), **options):
    def restrict():
        for kind, most in limits:
            resource.setrlimit(kind, (most, most))

    command = [sys.executable, "-m", "kbshell", *map(str, arguments)]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, preexec_fn=restrict, timeout=60, **options)
    assert "Traceback" not in result.stderr
    return result


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kb.toml", "a = " + "[" * 200_000),
        ("kb.toml", "a" + ".a" * 200_000 + " = 1"),
        ("kb.toml", "#" * 11_000_000),
        ("references.csv", "," * 5_000_000),
        ("references.csv", "a," * 20_000),
        ("rules.pl", "p :- " + "\\+ " * 300_000 + "yes(capacity)."),
        ("rules.pl", "p :- X is " + "1+" * 300_000 + "1, X > 0."),
        ("rules.pl", "p :- X = [" + "a," * 300_000 + "a], q(X). q(_)."),
        ("rules.pl", "/* " + ")" * 100_000 + " */ p(" + "f(" * 100_000),
        ("rules.pl", "p :- " + "member(_, [1, 2, 3, 4, 5, 6, 7, 8, 9]), " * 30 + "fail."),
        ("c.json", "[" * 1_000_000),
    ],
    ids=lambda text: text[:16],
)
def test_a_huge_or_deeply_nested_file_is_refused_within_a_cap(plant, name, text):
    (plant / name).write_text(text)
    command = ["why", plant / name] if name == "c.json" else ["consult", plant, "--answers", "y,n,y,n,y"]
    result = run(*command, limits=[(resource.RLIMIT_AS, 2 << 30), (resource.RLIMIT_CPU, 20)])
    assert (result.returncode, name in result.stderr) == (2, True)


def test_a_full_disk_gives_a_message_and_keeps_the_old_files(plant):
    before = (plant / "references.csv").read_bytes()
    result = run("refs", "remove", plant, "2", limits=[(resource.RLIMIT_FSIZE, 100)], stdout=subprocess.DEVNULL)
    assert (result.returncode, "can't write" in result.stderr, (plant / "references.csv").read_bytes()) == (
        2,
        True,
        before,
    )
    with Path("/dev/full").open("w") as full:
        assert "No space left" in run("train", plant, stdout=full).stderr


def test_a_consultation_goes_on_where_nothing_can_be_saved(cli, monkeypatch):
    Path("blocked").write_text("")
    monkeypatch.setenv("KBSHELL_SESSIONS", "blocked/sessions")
    monkeypatch.setenv("KBSHELL_CACHE", "blocked/cache")
    result = cli("consult", stdin="y\nn\ny\nn\n")
    assert (result.status, "Verdict: very good" in result.out, "can't write it" in result.err) == (0, True, True)


def test_odd_paths_and_cyrillic_work_in_the_c_locale():
    folder, environment = "моя \"база\" 'x'", os.environ | {"LC_ALL": "C"}
    table = write_table("мои данные.csv", [["Кашель", "category"], ["да", "грипп"], ["нет", "здоров"]])
    assert run("import", folder, "--references", table, env=environment).returncode == 0
    result = run("consult", folder, input="да\nwhy\n", stdout=subprocess.PIPE, env=environment)
    assert "yes (typical of грипп)" in result.stdout


@pytest.mark.parametrize("locale", ["C", "POSIX", "C.UTF-8"])
def test_names_in_rules_match_in_any_case_in_any_locale(locale):
    rules = "conclude('ГРИПП') :- answer('Горло', 'КРАСНОЕ').\nadvice(лежать) :- category('Грипп').\n"
    write_kb("kb", {"горло": ["Красное", "бледное"]}, rules=rules, categories=["грипп", "здоров"])
    environment = os.environ | {"LC_ALL": locale}
    result = run("consult", "kb", input="красное\n", stdout=subprocess.PIPE, env=environment)
    assert ("Verdict: грипп" in result.stdout, "лежать" in result.stdout) == (True, True)
    script = "import kbshell\nwith kbshell.edit('kb') as draft: draft.rename_category(draft.form.categories[0], 'flu')"
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert Path("kb/rules.pl").read_text("utf-8").count("(flu)") == 2
