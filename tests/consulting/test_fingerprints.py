import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from support import imported, yes_no_table

import kbshell
from kbshell.consulting.resuming import today
from kbshell.learning import assembling


@pytest.fixture
def kb():
    folder = imported(yes_no_table(4, 40, lambda bits: "xy"[bits[0]]), "cases").folder
    (folder / "rules.pl").write_text("advice('50% off') :- yes(q1). % a comment\n")
    return kbshell.load(folder)


@pytest.mark.parametrize(("sign", "notice"), [(1, ""), (-1, "Today's knowledge base would give x.")])
def test_other_weights_from_the_same_files_are_no_change(kb, cli, monkeypatch, sign, notice):
    cli("consult", kb.folder, "--answers", "y,n,y,n")
    before = cli("why").out

    def elsewhere(definition, memory, train=assembling.train):
        card, *rest = train(definition, memory)
        return replace(card, points=sign * card.points + 1, bias=sign * card.bias), *rest

    monkeypatch.setattr(assembling, "train", elsewhere)
    shutil.rmtree("cache")
    assert kbshell.load(kb.folder).fingerprint == kb.fingerprint
    after = cli("why")
    assert "has changed" not in after.said
    assert notice in after.said
    assert after.out.partition("Answers")[2] == before.partition("Answers")[2]


@pytest.mark.parametrize(
    ("name", "edit", "changes"),
    [
        ("cases.csv", lambda text: "\r\n".join([text.split()[0], *text.split()[:0:-1]]).replace("yes", "Y"), False),
        ("rules.pl", lambda text: "/* new */\n" + text.replace(":- ", ":-\n  ").replace("a comment", "other"), False),
        ("kb.toml", lambda text: "# new\n" + text, False),
        ("cases.csv", lambda text: text + ",no,no,no,no,x,\n", True),
        ("rules.pl", lambda text: text.replace("% off", "% on"), True),
        ("kb.toml", lambda text: text + "[learning]\nseed = 1\n", True),
    ],
)
def test_the_fingerprint_follows_what_the_files_mean(kb, name, edit, changes):
    consultation, path = kb.consult(), Path(kb.folder, name)
    path.write_text(edit(path.read_text()))
    assert (kbshell.load(kb.folder).fingerprint != kb.fingerprint) == bool(today(consultation)) == changes
