"""The examples in the README and docs/ do what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from support import ROOT

import kbshell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def matches(shown, actual):
    """`...` stands for any text, and the decimals of a score for any, since they depend on the machine's floats."""
    parts = (re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(re.sub(r"[█░]+|(\\-)?\d+\\\.\d+", r"\\S+", ".*".join(parts)), " ".join(actual.split()))


@pytest.mark.parametrize("name", ["python.md", "learning.md"])
def test_python_examples(name):
    result = doctest.testfile(str(ROOT / "docs" / name), module_relative=False, encoding="utf-8")
    assert result.attempted > 5
    assert not result.failed


def test_the_tutorial(cli):
    steps = [
        step.partition("\n") for block in blocks(ROOT / "docs/tutorial.md", "console") for step in block.split("$ ")[1:]
    ]
    assert len(steps) > 8
    for line, _, shown in steps:
        program, *arguments = shlex.split(line)
        if program == "cat":
            Path(arguments[0]).write_text(shown)
        else:
            result = cli(*arguments)
            assert result.status == 0
            assert matches(shown, result.out + result.err), result.out


def test_the_readmes_transcript(cli):
    [transcript] = blocks(ROOT / "README.md", "text")
    typed = dict(re.findall(r"(?m)^\d\. (.*)\n(?:  .*\n)*> (.*)", transcript))
    Path("plants.csv").write_text(blocks(ROOT / "README.md", "csv")[0])
    consultation = kbshell.import_table("plants", "plants.csv", category="Problem").kb.consult("quick")
    for text, answer in typed.items():
        question = consultation.next_question()
        assert question.text == text
        consultation.answer(question.id, answer)
    consultation.save("c.json")
    result = cli("consult", "--resume", "c.json", stdin="")
    assert matches(transcript[transcript.index("Verdict:") :], result.out)


def test_the_example_knowledge_base_and_rules_load():
    Path("tea").mkdir()
    Path("tea/kb.toml").write_text(blocks(ROOT / "docs/knowledge-bases.md", "toml")[0])
    assert [question.kind for question in kbshell.draft("tea").form.questions] == ["yes/no", "choice", "number"]
    (kbshell.copy("bread", "loaf") / "rules.pl").write_text(blocks(ROOT / "docs/rules.md", "prolog")[0])
    assert kbshell.load("loaf").misses == []


def test_the_grading_examples(cli):
    page = ROOT / "docs/grading.md"
    for name, settings in zip(("works", "falls"), blocks(page, "toml"), strict=True):
        Path(name).mkdir()
        Path(name, "kb.toml").write_text(settings)
    Path("works/references.csv").write_text(blocks(page, "csv")[0])
    cli("consult", "works", "--answers", "1,yearly,no")
    assert matches(blocks(page, "text")[0], cli("why", "--improve").out)
    assert kbshell.load("falls").classify(["yes", "?", 50]).total == (3, 5)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_and_flags_exist(page, cli):
    text = page.read_text("utf-8")
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (page.parent / link).exists()] == []
    for command, rest in re.findall(r"(?m)(?:^|`)kbshell (refs \w+|[a-z]+) ([^`#\n]*)", "".join(blocks(page, "sh"))):
        helped = cli(*command.split(), "--help")
        assert helped.status == 0
        assert set(re.findall(r"--[\w-]+", rest)) <= set(re.findall(r"--[\w-]+", helped.out))
