import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ROOT, consult

import kbshell

EXAMPLES = sorted((ROOT / "sessions").glob("example-*.json"))


def saved_file():
    [path] = Path("sessions").glob("*.json")
    return path


def test_every_change_is_saved_privately(production):
    consultation = production.consult(subject="Line 2")
    consultation.save()
    consultation.answer("capacity", "no")
    consultation.note("capacity", "только летом")
    consultation.answer("queues", "?")
    consultation.back()
    again = kbshell.resume(saved_file())
    assert (again.answers, again.notes, again.subject) == ({"capacity": "no"}, {"capacity": "только летом"}, "Line 2")
    assert again.date == consultation.date
    assert {path.stat().st_mode & 0o077 for path in [Path("sessions"), *Path("sessions").rglob("*")]} == {0}


def test_consultations_share_one_snapshot(cli):
    for answers in ("y,n,y,n,y", "n,y,n,y,n"):
        cli("consult", "--answers", answers)
    assert len(list(Path("sessions/snapshots").iterdir())) == 1
    assert [saved.category for saved in kbshell.saved_consultations()] == ["very good", "very poor"]
    assert "Verdict: very poor" in cli("why").out


def test_a_failed_write_leaves_the_last_save_whole(production, monkeypatch):
    consultation = production.consult()
    consultation.save()
    consultation.answer("capacity", "no")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(kbshell.FileError, match="No space left"):
        consultation.answer("queues", "yes")
    assert kbshell.resume(saved_file()).answers == {"capacity": "no"}
    assert not list(Path("sessions").glob(".*"))


def test_why_explains_from_the_snapshot_and_says_what_today_would_give(plant, cli):
    cli("consult", plant, "--answers", "y,n,y,n,y", "--save", "mine.json")
    before = cli("why", "mine.json")
    assert "changed since" not in before.said
    with (plant / "rules.pl").open("a") as rules:
        rules.write("conclude(fair) :- yes(capacity).\n")
    for after in (cli("why", "mine.json"), cli("consult", "--resume", "mine.json", stdin="why\n")):
        assert "Verdict: very good" in after.out
        assert "today's would give fair" in after.said
    shutil.rmtree(plant)
    assert before.out.partition("Verdict")[2] == cli("why", "mine.json").out.partition("Verdict")[2]


def test_saving_over_a_file_loses_nothing(cli):
    cli("consult", "--answers", "y,n,y,n,y", "--save", "mine.json")
    cli("consult", "--answers", "n,y,n,y,n", "--save", "mine.json")
    assert {kbshell.resume(path).verdict().category for path in Path().glob("mine*")} == {"very good", "very poor"}
    Path("thesis.txt").write_text("years of work")
    assert cli("consult", "--answers", "y,n,y,n,y", "--save", "thesis.txt").status == 2
    assert Path("thesis.txt").read_text() == "years of work"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 2', '"format": 9', "from a newer kbshell"),
        ('"answer": "yes"', '"answer": "perhaps"', "damaged"),
        ('"scale": 80', '"scale": 8', "altered after it was saved"),
        ("{", "", "not a saved consultation"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(cli, old, new, cause):
    cli("consult", "--answers", "y,n,y,n,y", "--save", "mine.json")
    Path("mine.json").write_text(Path("mine.json").read_text().replace(old, new, 1))
    result = cli("why", "mine.json")
    assert result.status == 2
    assert cause in result.err


def test_there_are_examples_to_replay():
    assert len(EXAMPLES) >= 3


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_gives_the_verdict_that_it_was_saved_with(path):
    expected = json.loads(path.read_text("utf-8"))["verdict"]
    saved = kbshell.resume(path)
    today = consult(kbshell.load(saved.kb.source).consult(), {q.id: "?" for q in saved.kb.questions} | saved.answers)
    for verdict in (saved.verdict(), today.verdict()):
        assert {"category": verdict.why().category, "tied": verdict.tied, "advice": verdict.advice} == expected


def test_a_change_that_was_not_saved_did_not_happen(production, monkeypatch):
    consultation = production.consult()
    consultation.save()
    consultation.answer("capacity", "no")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    for change in (lambda: consultation.answer("queues", "y"), consultation.back, consultation.done):
        with pytest.raises(kbshell.FileError):
            change()
        assert (consultation.answers, bool(consultation.next_question())) == ({"capacity": "no"}, True)


def test_the_prompt_does_not_say_saved_after_a_failed_save(cli, monkeypatch):
    cli("consult", "--save", "c.json", stdin="y\n")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    result = cli("consult", "--resume", "c.json", stdin="n\ny\nn\n")
    assert ("Verdict: very good" in result.out, "could not be saved" in result.err) == (True, True)
    assert "Saved" not in result.err


def test_two_writers_keep_each_others_answers_and_notes(production):
    one = production.consult("all")
    one.save("c.json")
    one.answer("capacity", "no")
    other = kbshell.resume("c.json")
    one.answer("queues", "yes")
    one.note("capacity", "mine")
    other.note("capacity", "theirs")
    other.answer("skills", "no")
    one.back()
    one.answer("quality", "?")
    saved = kbshell.resume("c.json")
    assert saved.answers == one.answers == {"capacity": "no", "skills": "no", "quality": "don't know"}
    assert saved.notes == {"capacity": "mine; theirs"}


def test_an_answer_that_was_never_seen_is_not_replaced(production):
    one = production.consult()
    one.save("c.json")
    other = kbshell.resume("c.json")
    one.answer("capacity", "no")
    with pytest.raises(kbshell.Error, match='answered "no" in another window'):
        other.answer("capacity", "yes")
    assert kbshell.resume("c.json").answers == other.answers == {"capacity": "no"}
    other.answer("capacity", "yes")
    assert kbshell.resume("c.json").answers == {"capacity": "yes"}


def test_simultaneous_writers_all_land():
    kb = kbshell.load("bread")
    kb.consult("all").save("c.json")
    writers = [(kbshell.resume("c.json"), question.id) for question in kb.questions]
    with ThreadPoolExecutor(len(writers)) as pool:
        list(pool.map(lambda writer: writer[0].answer(writer[1], "?"), writers))
    assert len(kbshell.resume("c.json").answers) == len(writers)


def test_a_consultation_that_was_moved_aside_follows_its_file(production):
    one, other = production.consult(), production.consult()
    one.save("c.json")
    moved = other.save("c.json")
    other.answer("queues", "no")
    one.answer("capacity", "yes")
    assert (kbshell.resume(moved).answers, kbshell.resume("c.json").answers) == ({"capacity": "yes"}, {"queues": "no"})


def test_a_damaged_shared_snapshot_is_mended_by_the_next_save(cli, plant):
    cli("consult", plant, "--answers", "y,n,y,n,y")
    [snapshot] = Path("sessions/snapshots").iterdir()
    snapshot.write_bytes(snapshot.read_bytes()[:100])
    assert "Verdict: very good" in cli("why").out
    cli("consult", plant, "--answers", "n,y,n,y,n")
    shutil.rmtree(plant)
    verdicts = [kbshell.resume(saved.file).verdict().category for saved in kbshell.saved_consultations()]
    assert verdicts == ["very good", "very poor"]


def test_a_file_in_someone_elses_sessions_folder_stays_as_they_keep_it(plant, monkeypatch):
    kbshell.load(plant).consult().save()
    monkeypatch.setenv("KBSHELL_SESSIONS", "mine")
    kbshell.resume(saved_file()).answer("capacity", "no")
    saved = json.loads(saved_file().read_text())
    assert (saved["knowledge_base"], "snapshot" in saved) == (str(plant), False)


def test_after_a_failed_save_elsewhere_it_is_still_saved_where_it_was(production):
    consultation = production.consult()
    consultation.save("good.json")
    Path("folder.json").mkdir()
    with pytest.raises(kbshell.FileError):
        consultation.save("folder.json")
    consultation.answer("capacity", "yes")
    assert kbshell.resume("good.json").answers == {"capacity": "yes"}
