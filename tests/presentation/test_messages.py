"""Errors are data, and every kind of them has a sentence."""

import ast
import multiprocessing
import pickle
import re
import string
from pathlib import Path

import pytest
from support import ROOT, write_kb, write_table

import kbshell
from kbshell.presentation.messages.catalogue import SENTENCES

KIND_POSITIONS = {
    **dict.fromkeys(
        [
            "Message",
            "Error",
            "AnswerError",
            "Shipped",
            "ChangedOnDisk",
            "AnsweredElsewhere",
            "Reviewed",
            "Clash",
            "Gone",
            "PrologMissing",
        ],
        0,
    ),
    **dict.fromkeys(["FileError", "Invalid", "CategoryUnclear"], 1),
}
CORE = [path for path in (ROOT / "kbshell").rglob("*.py") if path.parent.name != "messages"]
NODES = [node for path in CORE for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_message_has_a_sentence_and_gives_what_it_needs():
    calls = [node for node in NODES if isinstance(node, ast.Call) and getattr(node.func, "id", "") in KIND_POSITIONS]
    made = [
        (kind, {keyword.arg for keyword in call.keywords})
        for call in calls
        for kind in literals(call.args[KIND_POSITIONS[call.func.id]])
    ]
    assert len(made) > 150
    for kind, details in made:
        if isinstance(sentence := SENTENCES[kind], str):
            assert {name for _, name, _, _ in string.Formatter().parse(sentence) if name} <= details, kind


def test_every_sentence_is_used():
    programs = "".join(path.read_text() for path in (ROOT / "kbshell/prolog").glob("*.pl"))
    named = {node.value for node in NODES if isinstance(node, ast.Constant)}
    assert set(SENTENCES) - named - {f"rules_{word}" for word in re.findall(r"\w+", programs)} == set()


def refused():
    with kbshell.edit(kbshell.copy("production-system", "plant")) as draft:
        draft.add_reference("poor", ["no"] * 5)


def changed_on_disk():
    draft = kbshell.draft(kbshell.copy("production-system", "plant"))
    Path("plant/rules.pl").write_text("")
    draft.save()


FAULTS = {
    "not_an_answer": lambda: kbshell.load("production-system").classify(["perhaps"] * 5),
    "no_question": lambda: kbshell.load("production-system").classify({"capacty": "yes"}),
    "shipped": lambda: kbshell.draft("bread"),
    "refused": refused,
    "changed_on_disk": changed_on_disk,
    "rules_unknown_name": lambda: kbshell.load(write_kb("kb", {"a": None}, rules="conclude(x) :- yes(b).")),
    "no_category": lambda: kbshell.load(write_kb("kb", {"a": None}, "yes,w\n")),
    "invalid_form": lambda: kbshell.new("kb", "", ["x", "x"], ["A?"]),
    "which_category": lambda: kbshell.import_table("kb", write_table("t.csv", [["a", "b"], ["p", "r"], ["q", "s"]])),
}


@pytest.mark.parametrize("kind", FAULTS)
def test_an_error_survives_pickling(kind):
    with pytest.raises(kbshell.Error) as raised:
        FAULTS[kind]()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), copy.kind, str(copy)) == (raised.type, kind, str(raised.value))
    assert vars(copy).keys() == vars(raised.value).keys()


def test_an_error_in_a_pool_reaches_its_caller():
    folder = write_kb("kb", {"a": None}, "perhaps,x\n")
    with multiprocessing.get_context("spawn").Pool(1) as pool, pytest.raises(kbshell.FileError) as raised:
        pool.apply_async(kbshell.load, [folder]).get(timeout=60)
    assert (raised.value.place.details, raised.value.details["text"]) == ({"row": 2, "column": "a"}, "perhaps")
