"""Files saved by a released kbshell open whole.

`format-1` was written by commit dbf457c, from invented data, in the folder /srv/released. `expected.json` is what that
commit read back. Neither may ever be changed. In `interrupted`, a save was reported as done while only kb.toml had
been replaced.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import kbshell

RELEASED = Path(__file__).with_name("format-1")
EXPECTED = json.loads((RELEASED / "expected.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def released(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    for path in [Path("sent.json"), *Path("sessions").glob("*.json")]:
        path.write_text(path.read_text("utf-8").replace("/srv/released", str(tmp_path)), "utf-8")


def digests(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in Path(folder).glob("[a-z]*")}


@pytest.mark.parametrize(("name", "expected"), EXPECTED["knowledge_bases"].items(), ids=EXPECTED["knowledge_bases"])
def test_a_knowledge_base_opens_whole_and_its_history_can_be_undone(name, expected):
    kb, references = kbshell.load(name), kbshell.draft(name).references
    cases = kb.definition.cases
    assert kb.categories == expected["categories"]
    assert [[q.id, q.text, q.kind, list(q.options)] for q in kb.questions] == expected["questions"]
    assert [[r.name, r.category, list(r.answers.values()), r.note] for r in references] == expected["references"]
    assert [
        [*cases.rows.answers(kb.questions, i), kb.categories[cases.categories[i]]] for i in range(len(cases))
    ] == expected["cases"]
    assert [kb.classify(r.answers).category for r in references] == [r.category for r in references]
    *earlier, latest = expected["versions"]
    assert digests(name) == latest
    for version in reversed(earlier):
        kbshell.undo(name)
        assert digests(name) == version


def test_finishing_an_interrupted_save_keeps_a_file_that_was_saved_since():
    path = Path("interrupted/references.csv")
    path.write_text(path.read_text().replace("model plant", "saved meanwhile"))
    assert kbshell.draft("interrupted").references[0].name == "saved meanwhile"
    assert "saved meanwhile" in path.read_text()


@pytest.mark.parametrize("knowledge_bases", ["kept", "gone"])
@pytest.mark.parametrize(("name", "expected"), EXPECTED["consultations"].items(), ids=EXPECTED["consultations"])
def test_a_consultation_is_explained_as_it_was_given(name, expected, knowledge_bases):
    for folder in EXPECTED["knowledge_bases"] if knowledge_bases == "gone" else ():
        shutil.rmtree(folder)
    consultation = kbshell.resume(name)
    found = {key: getattr(consultation, key) for key in ("subject", "date", "answers", "notes")} | {"verdict": None}
    if not consultation.next_question():
        verdict = consultation.verdict()
        found["verdict"] = {
            **{key: getattr(verdict, key) for key in ("category", "tied", "provisional", "scores", "advice")},
            "reason": verdict.why().answers,
            "nearest": verdict.nearest and [verdict.nearest.name, verdict.nearest.category],
        }
    assert json.loads(json.dumps(found)) == expected


def test_an_unchanged_knowledge_base_is_not_called_changed_and_a_changed_one_is(cli):
    assert [name for name in EXPECTED["consultations"] if "has changed" in cli("why", name).said] == []
    cli("refs", "remove", "plant", "Acme Bottling")
    assert "has changed" in cli("why", "sent.json").said


def test_an_old_consultations_report_shows_no_single_case(cli):
    assert "typical case (rare)" in cli("why", "sessions/clinic.json", "--proof").out
    report = cli("report", "sessions/clinic.json").out
    assert ("Verdict: cold" in report, "typical case" in report) == (True, False)


@pytest.mark.parametrize("name", ["sessions/unfinished.json", "sent.json"])
def test_a_consultation_can_be_changed_and_opens_again(name):
    kbshell.resume(name).answer("queues", "?")
    before, after = EXPECTED["consultations"][name], kbshell.resume(name)
    assert (after.answers, after.notes) == (before["answers"] | {"queues": "don't know"}, before["notes"])
    assert after.kb.source == str(Path("plant").resolve())


def test_an_exported_workbook_still_matches_its_references():
    result = kbshell.import_table("plant", "plant.xlsx")
    assert (result.added, result.updated, result.removed) == (0, 0, 0)
