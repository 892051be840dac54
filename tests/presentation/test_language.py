"""A translation reaches all that is said. This one turns every word into a section sign."""

import gettext
import re
import subprocess
import sys
from pathlib import Path

from babel.messages.pofile import read_po
from support import ROOT, write_table

from kbshell.presentation import language

NOT_SENTENCES = """
proof
    yes no don t know Yes No Don birth-and-death kbshell rules pl margin all settled quick csv json x score
    why not what if scores how trace prove verdict skip done continue answers back change note teach report reload
    help quit candidates CATEGORY QUESTION ANSWER FINDING GOAL TEXT FILE
"""
"""Answers, and the names of commands, methods, modes and files."""


class Masking(gettext.NullTranslations):
    def __init__(self):
        super().__init__()
        self.asked = set()

    def gettext(self, message):
        self.asked.add(message)
        return re.sub(r"(\{.*?\})|[A-Za-z]+", lambda found: found[1] or "§", message)

    def ngettext(self, singular, plural, n):
        return self.gettext(singular)


def extracted():
    """With the command that docs/design.md gives."""
    [command] = re.findall(r"(?m)^pybabel (.*) -o \S+", (ROOT / "docs/design.md").read_text("utf-8"))
    target = Path("all.pot").absolute()
    subprocess.run(
        [sys.executable, "-m", "babel.messages.frontend", *command.split(), "-o", target], cwd=ROOT, check=True
    )
    with target.open("rb") as file:
        return {message.id[0] if message.pluralizable else message.id for message in read_po(file)}


def test_a_translation_leaves_no_english_and_needs_only_extracted_sentences(cli, monkeypatch):
    monkeypatch.setattr(language, "translations", masking := Masking())
    monkeypatch.setenv("KBSHELL_SESSIONS", "с")
    rows = [
        ["жар", "цвет", "вес", "итог"],
        *(line.split() for line in ("да алый 5 грипп", "нет серый 9 здоров", "да серый 20 ангина")),
    ]
    commands = (
        "why\nhelp\nда\nчто\nanswers\nсерый\n?\nwhy\nwhy not грипп\nwhat if\nscores\ntrace\nhow беда\nteach никто\n"
    )
    results = [cli("import", "база", "--references", write_table("т.csv", rows), "--category", "итог")]
    Path("база/rules.pl").write_text(
        "беда :- yes(жар), value(вес, В), В > 8.\nexclude(здоров) :- беда ; yes(жар).\n", "utf-8"
    )
    results += [
        cli("consult", "база", "--all", "--save", "к.json", stdin=commands),
        cli("why", "к.json"),
        cli("report", "к.json"),
        cli("classify", "база", "т.csv", "-o", "и.csv"),
        cli("refs", "add", "база", "--category", "грипп", "--answers", "нет,алый,1", "--dry-run"),
        cli("refs", "add", "база", "--category", "грипп", "--answers", "нет,серый,9"),
        *(cli(command, "база") for command in ("train", "check", "evaluate", "rules")),
        cli("discover", "база", "т.csv"),
        cli("consult", "нет такой"),
    ]
    english = set(re.findall(r"\b[A-Za-z][A-Za-z-]*", " ".join(result.said for result in results)))
    assert english - set(NOT_SENTENCES.split()) - {"bread", "production-system", "trees"} == set()
    assert len(masking.asked) > 150
    assert masking.asked - extracted() == set()
