import json
import subprocess
import sys
from pathlib import Path

import pytest

import kbshell


def test_json_is_one_object_with_the_promised_keys(cli):
    result = json.loads(cli("consult", "--all", "--answers", "no,yes,no,yes,no", "--json").out)
    assert (result["category"], result["tied"], result["scores"]["very poor"]) == ("very poor", [], 1.7)
    assert result["asked"] == ["capacity", "breakdowns", "quality", "queues", "skills"]
    assert "Train a second operator for each key machine." in result["advice"]


def test_an_early_stop_gives_ranges_and_fills_nothing_in(cli):
    result = json.loads(cli("consult", "--json", stdin="y\nn\ny\nn\n").out)
    assert (result["category"], result["scores"]["very good"]) == ("very good", [1.4, 1.975])
    assert "skills" not in result["answers"]


def test_no_real_answer_gives_no_verdict(cli):
    assert "No verdict: every answer is don't know" in cli("consult", "--answers", "?,dk,0.5,не знаю,?").out


def test_piped_input_is_asked_again_until_it_is_an_answer(cli):
    result = cli("consult", stdin="\nperhaps\nДА\nN\n1\n0\ny\nproof\n")
    assert result.err.count("Please answer yes, no or don't know") == 2
    assert "no more answers are needed" in result.said
    assert (
        "Proof IF Can the plant meet peak demand without overtime? yes "
        "AND Do breakdowns stop production most weeks? no AND Does nearly all output pass inspection first time? yes "
        "AND Does unfinished work pile up between stages? no "
        "THEN very good, whatever the other answers are"
    ) in result.said


def test_findings_are_proved_down_to_the_answers(cli):
    assert "Findings - One stage probably" in cli("consult", "--answers", "n,y,n,y,n", "--why").said
    said = cli("why", "--proof").said
    assert (
        "- The equipment may be worn (rules.pl, line 5) because Do breakdowns stop production most weeks? yes "
        "and Does nearly all output pass inspection first time? no"
    ) in said
    assert "because the equipment may be worn (shown above)" in said


def test_back_change_and_note(cli):
    cli(
        "consult",
        "--all",
        "--save",
        "c.json",
        stdin="n\nback\ny\nn\ny\nn\ny\nchange 1\n?\nnote 2: rare\nchange skills no\n",
    )
    saved = kbshell.resume("c.json")
    assert list(saved.answers.values()) == ["don't know", "no", "yes", "no", "no"]
    assert saved.notes == {"breakdowns": "rare"}


def test_input_that_ends_early_is_saved_and_can_be_resumed(cli):
    result = cli("consult", "--save", "c.json", stdin="y\nn\n")
    assert (result.status, result.out) == (2, "")
    assert "kbshell consult --resume c.json" in result.err
    assert "Why this question?" in cli("why", "c.json").out
    assert "Finish it with" in cli("why", "c.json", "--not", "poor").err
    assert "Verdict: very good" in cli("consult", "--resume", "c.json", stdin="y\nn\n").out


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ("y,n,maybe,n,y", '"maybe" is not an answer to quality'),
        ("y,n,y,n,y,n", "6 answers"),
        ("y,,y", "Item 2 in --answers"),
    ],
)
def test_bad_answers_exit_with_2(cli, answers, cause):
    result = cli("consult", "--answers", answers)
    assert result.status == 2
    assert cause in result.err


def test_the_api_refuses_to_guess_a_missing_answer(production):
    with pytest.raises(kbshell.AnswerError, match="missing: breakdowns"):
        production.classify({"capacity": "yes"})
    with pytest.raises(kbshell.AnswerError, match="5 questions"):
        production.classify(["yes"])


def test_train_prints_the_weights_and_each_presentation(cli):
    result = json.loads(cli("train", "production-system", "--json").out)
    assert (result["passes"], result["corrections"], result["weights"]["poor"][3]) == (11, 44, 0.875)
    trace = cli("train", "production-system", "--trace").said
    assert trace.count(": corrected") == 44
    assert "very good 1.05 1 1.05 1 1.05 2.625 - c·x good 0.95 1 0.95 1 0.95 2.375 + c·x" in trace


def test_control_characters_do_not_reach_the_terminal(plant, cli):
    settings = plant / "kb.toml"
    settings.write_text(settings.read_text().replace("Can the plant", "\\u001b[2J\\u009bCan the plant"))
    result = cli("consult", plant, stdin="y\nn\ny\nn\nwhy\n")
    assert "Can the plant" in result.out
    assert not {"\x1b", "\x9b"} & set(result.out + result.err)


def test_a_closed_pipe_ends_quietly():
    command = f"'{sys.executable}' -m kbshell train production-system --trace | true"
    assert subprocess.run(command, shell=True, capture_output=True).stderr == b""


def test_a_resumed_file_stays_as_it_is_when_the_result_goes_elsewhere_or_the_command_fails(cli):
    cli("consult", "--answers", "y,n,y,n,y", "--save", "a.json")
    before = Path("a.json").read_bytes()
    assert cli("consult", "nonesuch", "--resume", "a.json", "--quick").status == 2
    cli("consult", "--resume", "a.json", "--all", "--answers", "n,y,n,y,n", "--subject", "later", "--save", "b.json")
    assert Path("a.json").read_bytes() == before
    other = kbshell.resume("b.json")
    assert (other.verdict().category, other.mode, other.subject) == ("very poor", "all", "later")


def test_json_compares_with_the_knowledge_base_that_is_named(cli, plant):
    cli("consult", "--answers", "y,n,y,n,y", "--save", "a.json")
    (plant / "rules.pl").write_text("conclude(poor) :- yes(capacity).")
    assert (
        json.loads(cli("consult", plant, "--resume", "a.json", "--json").out)["today"]["result"]["category"] == "poor"
    )


def test_a_mistyped_command_or_answer_number_gets_a_hint(cli):
    assert "Did you mean 'consult'?" in cli("consul").err
    assert "no answer number 0000000019. Type answers" in cli("consult", stdin="y\nchange 0000000019 no\n").said
