import re
import signal

import pytest
from screen import Screen

import kbshell


def test_a_consultation_from_the_first_question_to_why():
    with Screen("consult", "--all", rows=50) as screen:
        screen.see("1. Can the plant meet peak demand", "0 of 5 answered")
        screen.type("\r", "Please answer yes, no or don't know, or type help.", "0 of 5 answered")
        screen.type("Да\r", "2. Do breakdowns", "1 of 5 answered")
        screen.type("don'\t", "> don't know")
        screen.type("\r", "2 of 5 answered")
        screen.type("back\r", "1 of 5 answered")
        screen.type("n\r", "2 of 5 answered")
        screen.type("y\r", "3 of 5 answered")
        screen.type("\x1b[A\x1b[A\r", "4 of 5 answered")
        screen.type("y\r", "Verdict: very good", "It is grade", "5 of 5 answered")
        screen.type("why\r", 'Why "very good"?', "no (typical of very good)", "or proof.")
        screen.type("scores\r", "Points for very good over")
        screen.type("proof\r", "THEN very good", "Nearest reference: model plant", "5 of 5 answered")
        screen.type("change capacity ?\r", "Verdict: good", " good | 5 of 5")
        screen.type("quit\r", "Saved as")
        assert screen.exit_status() == 0


@pytest.mark.parametrize("ending", ["\x03", "\x04", signal.SIGKILL])
def test_no_way_of_leaving_loses_an_answer(ending):
    with Screen("consult") as screen:
        screen.see("0 of 5 answered")
        screen.type("n\r", "1 of 5 answered")
        if ending == signal.SIGKILL:
            screen.child.kill(ending)
        else:
            screen.type(ending, "kbshell consult --resume")
    [saved] = kbshell.saved_consultations()
    with Screen("consult", "--resume", saved.file) as screen:
        screen.see("1 of 5 answered")
    assert list(kbshell.resume(saved.file).answers.values()) == ["no"]


@pytest.mark.parametrize(("setting", "coloured"), [("", True), ("1", False)])
def test_no_color_is_honoured(setting, coloured):
    with Screen("consult", "--answers", "y,n,y", NO_COLOR=setting) as screen:
        screen.see("3 of 5 answered")
        screen.type("n\r", "Verdict: very good", "4 of 5 answered")
        assert bool(re.search(r"\x1b\[(\d+;)*[34]\d[;m]", screen.raw)) == coloured


def test_the_bare_shell_lists_knowledge_bases_and_runs_commands():
    with Screen() as screen:
        screen.see("production-system", "kbshell>")
        screen.type("train prod\t", "train production-system")
        screen.type("\r", "11 passes and 44 corrections", "a number or a name")
        screen.type("production-system\r", "0 of 5 answered")
        screen.type("quit\r", "a number or a name")
        screen.type("\x04")
        assert screen.exit_status() == 0
