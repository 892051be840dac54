from screen import Screen
from support import imported, laptop, yes_no_table

import kbshell

DOWN, RIGHT, END, PAGE_DOWN = "\x1b[B", "\x1b[C", "\x1b[F", "\x1b[6~"


def test_create_edit_save_and_consult():
    with Screen("new", "pets") as screen:
        screen.see("Title:")
        for keys, then in [
            *(("Pets\r", "Category 1"), ("cat\r", "Category 2"), ("dog\r", "Category 3"), ("\r", "Question 1")),
            *(
                ("Barks?\r", "Its answers"),
                ("\r", "Question 2"),
                ("Climbs?\r\r", "Question 3"),
                ("\r", "normal state"),
                ("n\r", "What marks out cat"),
            ),
            *(("1 n\r2 y\r\r\r", "What marks out dog"), ("1 n\rback\r", "Taken back: 1 n")),
            ("1 y\r2 n\r\r\r", "Created pets"),
        ]:
            screen.type(keys, then)
    assert kbshell.load("pets").classify(["y", "n"]).category == "dog"
    with Screen("edit", "pets") as screen:
        screen.see("2 references | margin: no conflicts | saved", "Barks? (1/2)", "s save")
        screen.type("y", "Climbs? (2/2)", "unsaved")
        screen.type("n", "2 rows in conflict", 'the same answers have the categories "cat" and "dog"')
        screen.type("s", "This can't be saved")
        screen.type("\r", "3!")
        screen.type("y", "no conflicts")
        screen.type("u", "2 rows in conflict", "Undone: change row 3")
        screen.type("r", "no conflicts")
        screen.type("s", "Answer sets that get another result")
        screen.type("\r", "Saved.")
        screen.type("q")
        assert screen.exit_status() == 0
    with Screen("consult", "pets", "--all") as screen:
        screen.see("Barks?")
        screen.type("y\r", "Climbs?")
        screen.type("n\r", "Verdict: cat")


def test_a_large_grid_scrolls_and_can_be_searched():
    table = yes_no_table(40, 100, lambda bits: "xy"[bits[0]])
    kb = imported([["name", *table[0]], *([f"ref{i}", *row] for i, row in enumerate(table[1:]))])
    with Screen("edit", kb.folder) as screen:
        screen.see("ref0 ", "q0 (1/40)")
        screen.type(END + PAGE_DOWN * 2, "q39", "ref28 ")
        assert "ref0 " not in screen.text
        screen.type("/ref99\r", "101  ref99")
        screen.type("d", "102  ref99 (co")
        screen.type("x", "100 references", "Deleted")
        screen.type("q", "discard the unsaved edits")
        screen.type("d")
        assert screen.exit_status() == 0


def test_a_copy_a_proposal_and_another_method_are_offered():
    with Screen("edit", "production-system") as screen:
        screen.see("Work on a copy?")
        screen.type("y\r\r", "my-production-system | 6 references")
        screen.type("p", "7 references", "These answers lie between")
        screen.type("apoor\rnnnnn", "the classic method can't learn it")
        screen.type("s", "switch to the margin method")
        screen.type("m", "get another result")
        screen.type("\r", "Saved.")
    assert kbshell.load("my-production-system").classify(["n"] * 5).category == "poor"


def test_a_change_on_the_disk_is_not_overwritten_unasked(plant):
    with Screen("edit", plant) as screen:
        screen.see("6 references")
        screen.type("Q", "reword this one")
        screen.type("w\x15Enough room?\r", "Enough room? (1/5)")
        (plant / "rules.pl").write_text("% theirs")
        screen.type("s", "The edit: reword capacity")
        screen.type("\r", "rules.pl changed on the disk")
        screen.type("\x03", "unsaved")
    assert (plant / "rules.pl").read_text() == "% theirs"


def test_cells_keys_and_options_in_the_editor():
    folder = laptop()
    with Screen("edit", str(folder)) as screen:
        screen.see("4 references | margin: no conflicts", "Normally yes.")
        screen.type("f", "usually no")
        screen.type("\t*", "any", "Asked if remote = yes; power = yes.")
        screen.type("\t\r", "Tab completes")
        screen.type("rarely often\r", "How hot is it?")
        screen.type("<50\r", "memory test")
        screen.type("Qk3", "effort of answering")
        screen.type("\x7f" * 3 + "90\r", "memory test")
        screen.type("P", "Its priority")
        screen.type("1\r", "#1")
        screen.type("s", "It mends no test, and breaks none.")
        screen.type("\r", "Saved.")
    draft = kbshell.draft(folder)
    first = draft.references[0]
    assert (list(first.answers.values()), first.priority) == (["usually no", "any", "", "rarely often", "<50", ""], 1)
    assert draft.form.questions[-1].cost == 90
