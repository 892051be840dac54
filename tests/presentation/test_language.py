"""Every catalogue is whole, and with Russian no English is left."""

import json
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest
from assessments import by_points, part, write_scale
from babel.messages.pofile import read_po
from support import ROOT, write_table

import kbshell
from kbshell.presentation import language
from kbshell.speaking import CATALOGUES, speaking
from kbshell.terminal.prompt_commands import COMMANDS, find

NOT_SENTENCES = "kbshell rules pl margin all settled quick csv json md html Tab x p Prolog"
"""The names of methods, modes, keys and files."""


def messages(path):
    with path.open("rb") as file:
        return {message.id: message for message in read_po(file) if message.id}


def places(*texts):
    return {name for text in texts for _, name, _, _ in string.Formatter().parse(text) if name} - {"n"}


def english_in(*texts):
    """Without flags, and the commands that a hint gives to copy."""
    said = re.sub(r"--[\w-]+|kbshell [a-z]+( [a-z]+)?|\b[0-9a-f]{8,}\b", "", " ".join(texts))
    return set(re.findall(r"\b[A-Za-z][A-Za-z-]*", said)) - set(NOT_SENTENCES.split())


@pytest.mark.parametrize("path", sorted(CATALOGUES.glob("*.po")), ids=lambda path: path.name)
def test_a_catalogue_has_every_sentence_with_its_places(path):
    [command] = re.findall(r"(?m)^pybabel (extract .*) -o \S+", (ROOT / "docs/design.md").read_text("utf-8"))
    target = Path("all.pot").absolute()
    subprocess.run(
        [sys.executable, "-m", "babel.messages.frontend", *command.split(), "-o", target], cwd=ROOT, check=True
    )
    translated = messages(path)
    assert translated.keys() == messages(target).keys()
    for id, message in translated.items():
        sources, forms = (each if message.pluralizable else [each] for each in (id, message.string))
        assert all(form and places(form) == places(*sources) for form in forms) and not message.fuzzy, id
    with speaking(path.stem):
        assert [find(command.typed)[0] for command in COMMANDS.values()] == list(COMMANDS.values())


def test_numbers_and_dates_are_russian():
    with speaking("ru"):
        counts = [language.say_n("{n:,} row", "{n:,} rows", n) for n in (21, 3, 1005)]
        assert counts == ["21 строка", "3 строки", "1\xa0005 строк"]
        assert language.date_words("2026-03-01").startswith("1 марта 2026")


@pytest.fixture
def russian():
    grades = {"categories": ["хорошо", "неплохо", "плохо"]}
    money = {"долг": {"advice": "Погасите."}, "запас": {"kind": "number"}}
    write_scale(
        "база/деньги",
        money,
        [("хорошо", {"долг": "нет", "запас": ">=1,5"}), ("плохо", {"долг": "да", "запас": "<1,5"})],
        **grades,
    )
    write_scale("база/риск", {"пожар": {"points": [2.5, 0]}, "потоп": {"points": [1, 0]}}, **grades, **by_points(1, 3))
    parts = {"деньги": part("деньги"), "риск": part("риск")}
    return write_scale("база", parts, [("плохо", {"риск": "плохо"})], **grades, language="ru", mode="all")


def test_a_respondent_and_a_client_see_only_russian(russian, cli, monkeypatch):
    monkeypatch.setenv("KBSHELL_SESSIONS", "с")
    typed = """почему, помощь, что, д, варианты, 0,5, назад, 0,5, н, да, ответы, почему, почему риск, почему не хорошо,
        что если, улучшить, баллы, доказательство деньги, изменить 4 не знаю, отчет о.md, выход"""
    said = cli("consult", russian, "--subject", "Север", "--date", "1.3.2026", stdin=re.sub(r",\s+", "\n", typed)).said
    cli("consult", russian, "--subject", "Север", "--answers", "да,2,да,нет")
    compared = cli("report", "--subject", "Север").said
    assert english_in(said, compared, Path("о.md").read_text("utf-8"), cli("why").said) == set()
    assert all(
        each in said
        for each in ("Вердикт:", "сейчас: 0,5; цель: 1,5 и более", "сейчас: да; цель: нет", "В сумме 1 балл")
    )
    assert all(each in compared for each in ("1 марта 2026", "(сумма: 2,5)", "не знаю → нет"))
    assert "Verdict:" in cli("why", "--language", "en").said
    assert "Verdict:" in cli("consult", "--answers", "y,n,y,n,y").said


def test_what_is_stored_is_the_same_in_any_language(cli):
    kbshell.copy("production-system", "mine")
    for code in ("ru", "en"):
        shown = cli(
            "consult",
            "mine",
            "--language",
            code,
            "--answers",
            "да,нет,?,нет,да",
            "--date",
            "2026-03-01",
            "--json",
            "--save",
            f"{code}.json",
        )
        assert json.loads(shown.out)["answers"]["quality"] == "don't know"
    russian, english = (json.loads(Path(f"{code}.json").read_text("utf-8")) | {"id": ""} for code in ("ru", "en"))
    assert russian == english
    cli("--language", "ru", "refs", "add", "mine", "--category", "very good", "--answers", "y,n,y,n,?")
    assert "very good" in (undone := kbshell.undo("mine"))
    assert undone.isascii()
    assert "Use en or ru" in cli("consult", "--language", "de").said


def test_the_experts_commands_leave_no_english_either(cli, monkeypatch):
    monkeypatch.setenv("KBSHELL_SESSIONS", "с")
    rows = [
        ["жар", "цвет", "вес", "итог"],
        *(line.split() for line in ("да алый 5 грипп", "нет серый 9 здоров", "да серый 20 ангина")),
    ]
    commands = "да\nсерый\n?\nwhy\nwhy not грипп\nwhat if\nscores\ntrace\nhow беда\nproof\n"

    def run(*arguments, stdin=""):
        return cli("--language", "ru", *arguments, stdin=stdin).out

    results = [run("import", "база", "--references", write_table("т.csv", rows), "--category", "итог")]
    Path("база/rules.pl").write_text(
        "беда :- yes(жар), value(вес, В), В > 8.\nexclude(здоров) :- беда ; yes(жар).\n", "utf-8"
    )
    results += [
        run("consult", "база", "--all", "--save", "к.json", stdin=commands),
        run("report", "к.json"),
        run("refs", "add", "база", "--category", "грипп", "--answers", "нет,алый,1", "--dry-run"),
        *(run(command, "база") for command in ("check", "evaluate")),
    ]
    assert all(results)
    assert english_in(*results) == set()
