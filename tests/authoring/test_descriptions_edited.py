"""Writing, importing, editing, teaching and checking descriptions."""

import json
from pathlib import Path

import openpyxl
import pytest
from support import DK, HEALTHY, LAPTOP, consult, imported, laptop, write_kb, write_table

import kbshell
from kbshell.authoring.teaching import Teaching


def table(text):
    return [line.split(",") for line in text.split(" / ")]


def cells(kb):
    return [list(reference.answers.values()) for reference in kbshell.draft(kb.folder).references]


def test_import_reads_every_kind_of_cell_and_says_so(cli):
    rows = table(
        "Wet?,Colour,Age,Risk,category / usually,red or white,0-5,HIGH,a / ,not red,5-10,-,b / sometimes yes,always"
        " blue,>10,*,c"
    )
    said = cli("import", "kb", "--references", write_table("t.csv", rows)).said
    kb = kbshell.load("kb")
    assert cells(kb) == [
        ["usually yes", "red | white", "[0..5)", "HIGH"],
        ["", "not red", "5..10", "any"],
        ["sometimes yes", "always blue", ">10", "any"],
    ]
    assert [(q.kind, q.normal, q.choices) for q in kb.questions] == [
        *(("yes/no", "no", ()), ("choice", "", ("blue", "red", "white"))),
        *(("number", "", ()), ("choice", "", ("HIGH", "other"))),
    ]
    assert "any 2 any answer will do" in said
    assert "yes/no: normally no" in said


@pytest.mark.parametrize(
    ("column", "options"),
    [
        ("never / sometimes / always", ("never", "sometimes", "always")),
        ("not at all / a little / a lot", ("not at all", "a little", "a lot")),
        ("never married / divorced / widowed", ("divorced", "never married", "widowed")),
        ("yes / no / sometimes", ("no", "sometimes", "yes")),
    ],
)
def test_options_that_look_like_syntax_stay_options_among_plain_answers(column, options):
    rows = [[cell, category] for cell, category in zip(column.split(" / "), "abc", strict=True)]
    assert imported([["q", "category"], *rows], choice=["q"] * ("yes" in column)).questions[0].choices == options


def test_option_and_choice_keep_a_cell_whole():
    rows = table("times,age,category / once or twice,5-12,a / daily,13-17,b")
    kb = imported(rows, option=["once or twice"], choice=["age"])
    assert [q.choices for q in kb.questions] == [("daily", "once or twice"), ("5-12", "13-17")]


def test_russian_ranges_with_decimal_commas():
    rows = [
        ["Ликвидность", "Долги", "category"],
        [">2", "нет", "а"],
        ["1,5-2", "обычно нет", "б"],
        ["<1,5", "неважно", "в"],
    ]
    assert cells(imported(rows)) == [[">2", "no"], ["1.5..2", "usually no"], ["<1.5", "any"]]


def test_a_priority_column_decides_and_one_of_words_is_a_question():
    kb = imported(table("a,b,Priority,category / yes,-,2,x / -,yes,1,y"))
    assert (len(kb.questions), kb.classify(["yes", "yes"]).category) == (2, "y")
    kb = imported(table("priority,b,category / high,-,x / -,yes,y"), first_hit=True)
    assert kbshell.load(kb.folder).classify(["high", "yes"]).category == "x"
    assert [reference.priority for reference in kbshell.draft(kb.folder).references] == [1, 2]


def test_importing_a_first_hit_table_again_adds_nothing():
    kb = imported(table("a,b,category / yes,-,x / -,yes,y"), first_hit=True)
    assert kbshell.import_table(kb.folder, "table.csv", first_hit=True).added == 0


def test_an_unreadable_cell_gets_its_row_column_and_likely_meaning(cli):
    path = laptop() / "references.csv"
    path.write_text(path.read_text().replace("always no", "alwys no"))
    assert (
        'row 3, column vpn: "alwys no" is not an answer to vpn. Did you mean "always no"?'
        in cli("check", "laptop").said
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('remote = "yes", power', 'remot = "yes", power', "Did you mean remote?"),
        ('normal = "never"', 'normal = "rarely often"', "`normal` takes real answers"),
        ('home?"', 'home?"\nask_if = { vpn = "yes" }', "goes in a circle"),
        ("cost = 120", "cost = 0", "`cost` must be a number above 0"),
        ("min = 0", "min = 200", "`min` the smaller"),
        ("overheating = ", "overheat = ", "Did you mean overheating?"),
    ],
)
def test_a_wrong_key_gets_its_line(old, new, said):
    path = laptop() / "kb.toml"
    text = path.read_text("utf-8").replace(old, new)
    path.write_text(text, "utf-8")
    with pytest.raises(kbshell.FileError) as caught:
        kbshell.load("laptop")
    assert said in str(caught.value)
    assert any(
        key in text.split("\n")[caught.value.line - 1] for key in ("ask_if", "normal", "cost", "max", "overheat")
    )


def test_format_1_keeps_its_meaning_and_is_spelled_out_at_its_next_save():
    folder = write_kb("kb", dict.fromkeys("ab"), "yes,-,x\n,no,y\nyes,yes,z\n")
    before = [kbshell.load(folder).classify(answers).scores for answers in (["yes", "no"], ["no", "?"])]
    with kbshell.edit(folder) as draft:
        draft.reword_question("a", "Another text?")
    assert "format = 2" in (folder / "kb.toml").read_text()
    assert cells(kbshell.load(folder)) == [["yes", DK], [DK, "no"], ["yes", "yes"]]
    assert [kbshell.load(folder).classify(answers).scores for answers in (["yes", "no"], ["no", "?"])] == before


def test_a_description_in_format_1_is_refused_with_the_way_out():
    with pytest.raises(kbshell.FileError, match="set format = 2"):
        kbshell.load(write_kb("kb", dict.fromkeys("ab"), "usually yes,no,x\n"))


def test_refs_takes_cells_keys_options_and_advice(cli):
    folder = laptop()
    for arguments in (
        ("option", folder, "crashes", "rarely", "--before", "sometimes"),
        ("question", folder, "remote", "normal=no", "cost=2", "ask_if=power = yes"),
        ("add", folder, "--category", "bad memory", "crashes=rarely..often", "heat=not 0..70", "--priority", "3"),
        ("set", folder, "5", "crashes=", "heat=always >=80"),
        ("advice", folder, "bad memory", "Swap it."),
        ("question", folder, "memtest", "cost="),
    ):
        assert cli("refs", *arguments).status == 0
    kb = kbshell.load(folder)
    remote, crashes, memtest = (kb.form.questions.named(id) for id in ("remote", "crashes", "memtest"))
    assert (remote.normal, remote.cost, remote.ask_if, memtest.cost) == ("no", 2, (("power", "yes"),), 1)
    assert (crashes.choices[1], dict(kb.form.advice)["bad memory"]) == ("rarely", "Swap it.")
    assert cells(kb)[3:] == [
        ["", "", "", "", "always >=80", ""],
        ["", "", "", "rarely | sometimes | often", "not 0..70", ""],
    ]
    assert "hot,yes,no,,sometimes,90,no" in (folder / "tests.csv").read_text()
    assert "Row 6: bad memory (priority 3)" in cli("refs", "list", folder).said


def test_limits_that_a_test_or_reference_breaks_are_refused():
    draft = kbshell.draft(laptop())
    with pytest.raises(kbshell.Error, match='"90.0" is out of range|"90" is out of range'):
        draft.set_question("heat", max=85)


def test_renaming_and_removing_keep_premises_advice_and_tests_in_step():
    with kbshell.edit(laptop()) as draft:
        draft.rename_question("power", "on")
        draft.remove_question("remote")
        draft.rename_category("overheating", "too hot")
        draft.remove_category("VPN down")
        assert (draft.preview().mends, draft.preview().breaks) == ([], [])
    kb, check = kbshell.load("laptop"), kbshell.check("laptop")
    assert (kb.form.questions.named("vpn").ask_if, kb.form.advice) == (
        (("on", "yes"),),
        (("too hot", "Clean the fan."),),
    )
    assert [(test.expected, test.passed) for test in check.tests] == [
        ("dead charger", True),
        ("too hot", True),
        (None, True),
    ]


def test_an_exported_workbook_brings_back_cells_priorities_and_keys():
    folder = laptop()
    kbshell.export(folder, "refs.xlsx")
    result = kbshell.import_table(folder, "refs.xlsx")
    assert (result.added, result.updated, result.removed, (folder / "kb.toml").read_text("utf-8").strip()) == (
        0,
        0,
        0,
        LAPTOP.strip(),
    )
    book = openpyxl.load_workbook("refs.xlsx")
    book["references"]["E5"], book["references"]["J5"], book["references"]["E4"] = "usually daily", 1, "often or hourly"
    book["kbshell questions"]["D5"], book["kbshell questions"]["H7"] = "never; sometimes; daily; often", 60
    book["kbshell questions"]["K2"] = "W"
    book.save("refs.xlsx")
    with kbshell.edit(folder) as draft:
        draft.set_question("memtest", help="It takes two hours.")
    assert kbshell.import_table(folder, "refs.xlsx").updated == 2
    kb, last = kbshell.load(folder), kbshell.draft(folder).references[-1]
    assert (last.answers["crashes"], last.priority) == ("usually daily", 1)
    assert kb.questions[3].choices == ("never", "sometimes", "daily", "often", "hourly")
    assert kb.questions[0].unit == "W"
    assert (kb.questions[5].cost, kb.questions[5].help) == (60, "It takes two hours.")


def test_teaching_needs_no_unasked_answer_and_keeps_what_always_holds():
    kb = kbshell.load(laptop())
    answers = HEALTHY | {"vpn": "no", "crashes": "sometimes", "heat": 85}
    consultation = kb.consult()
    for id in ("power", "remote", "vpn", "crashes", "heat"):
        consultation.answer(id, answers[id])
    with kbshell.edit(kb.folder) as draft:
        teaching = Teaching(draft, consultation, "VPN down")
        assert teaching.missing == []
        teaching.apply()
    taught = kbshell.load(kb.folder)
    assert cells(taught)[-1] == ["yes", "yes", "always no", "sometimes", 85, ""]
    verdict = consult(taught.consult(), answers).verdict()
    assert (verdict.category, verdict.also) == ("VPN down", [])
    assert taught.classify(HEALTHY | {"heat": 75}).ruled_out == ["VPN down"]


def test_check_runs_the_tests_and_a_preview_names_those_that_an_edit_mends_or_breaks(cli):
    folder = laptop()
    assert "3 of 3 tests pass" in cli("check", folder).said
    said = cli("refs", "set", folder, "2", "--category", "bad memory").said
    assert "It breaks 1 test: row 2 (off) expects dead charger, and gets bad memory - Answer sets" in said
    failed = cli("check", folder, "--json")
    assert (failed.status, [test["passed"] for test in json.loads(failed.out)["tests"]]) == (1, [False, True, True])
    assert (
        "It mends 1 test: row 2 (off) now gets dead charger"
        in cli("refs", "set", folder, "2", "--category", "dead charger").said
    )


def test_tests_that_cannot_be_read_stop_no_consultation_and_are_never_overwritten(cli):
    path = laptop() / "tests.csv"
    path.write_text("my own file\n1\n")
    assert kbshell.load("laptop").classify(HEALTHY | {"power": "no"}).category == "dead charger"
    assert "there is no column for power" in cli("check", "laptop").said
    with kbshell.edit("laptop") as draft:
        draft.rename_question("power", "on")
    assert path.read_text() == "my own file\n1\n"
    path.write_text("edited since")
    kbshell.undo("laptop")
    assert (kbshell.load("laptop").questions[0].id, path.read_text()) == ("power", "edited since")


def found(kb, kind):
    return [problem.message for problem in kbshell.check(kb.folder).warnings if problem.kind == kind]


def test_check_finds_the_hole_in_a_table_and_its_overlap():
    kb = imported(table("New?,Score,category / yes,[0..130),low / yes,>130,high / no,-,low / -,<0,high"), strict=True)
    assert found(kb, "gap") == ["A gap: there is no verdict for these answers. New? yes; Score: 130"]
    [overlap] = found(kb, "overlap")
    assert overlap.startswith('Rows 4 and 5 overlap: "low" and "high" both fit')
    assert overlap.endswith("New? no; Score: under 0")


def test_two_faults_at_once_are_no_overlap():
    assert found(kbshell.load(laptop()), "overlap") == []


def test_check_finds_references_and_rules_that_never_decide():
    kb = imported(table("a,b,category / yes,-,x / no,-,y / -,yes,x"), first_hit=True)
    assert [message[:26] for message in found(kb, "never decides")] == ["Row 4 (x) can never decide"]
    rules = "conclude(x) :- yes(a).\nconclude(y) :- yes(a), yes(b).\n"
    rules += "exclude(x) :- yes(b), no(b).\nconclude(y) :- no(a), no(b)."
    kb = kbshell.load(write_kb("ruled", dict.fromkeys("ab"), rules=rules, categories="xy"))
    late, never = found(kb, "never decides")
    assert ("line 2" in late, "an earlier one" in late, "line 3" in never, "no answers make it true" in never) == (
        True,
    ) * 4
    assert [gap.rpartition(". ")[2] for gap in found(kb, "gap")] == ["A? no; B? yes"]


def test_new_asks_for_the_normal_answers_once_and_then_only_for_signs_and_has_back(cli):
    replies = [
        *("Plants", "dry", "wett", "back", "wet", "", "Crisp?", "", "Days", "number in days", ""),
        *("y", "no", "3..7"),
        *("1 usually", "2 over 7 days", "", "Water it."),
        *("back", "Water it well."),
        *("7 yes", "2", "<3", "", ""),
    ]
    result = cli("new", "plants", stdin="\n".join(replies) + "\n")
    kb = kbshell.load("plants")
    assert (result.status, kb.categories, [q.normal for q in kb.questions]) == (0, ["dry", "wet"], ["no", "3..7"])
    assert cells(kb) == [["usually yes", ">7"], ["", "<3"]]
    assert kb.classify(["yes", 9]).advice == ["Water it well."]
    assert sorted(path.name for path in Path("plants").glob("[a-z]*")) == ["kb.toml", "references.csv"]


@pytest.mark.parametrize(("slip", "meant"), [("usualy", "usually yes"), ("somtimes no", "sometimes no")])
def test_import_reports_a_slip_in_a_word_and_makes_no_option_of_it(slip, meant):
    with pytest.raises(kbshell.FileError, match=f'row 3, column Wet.*Did you mean "{meant}"'):
        imported(table(f"Wet,Hot,category / usually.,,a / {slip},yes,b / ,no,c"))


def test_a_footer_makes_no_normal_answer():
    kb = imported(table("a,b,c,category / yes,-,no,x / -,yes,yes,y / ,,yes,"))
    assert [question.normal for question in kb.questions] == ["", "", ""]


def test_check_warns_of_a_reference_that_is_a_default_by_accident():
    [warning] = found(imported(table("a,b,category / yes,,x / ,sometimes yes,y / -,-,z")), "needs nothing")
    assert warning.startswith("Row 3 (y)")


def test_changing_a_key_leaves_the_references_as_typed_unless_they_depend_on_it():
    path = laptop() / "references.csv"
    typed = path.read_text()
    with kbshell.edit("laptop") as draft:
        draft.set_question("memtest", cost=5)
    assert path.read_text() == typed
    with kbshell.edit("laptop") as draft:
        draft.set_question("crashes", ordered=False)
    assert cells(kbshell.load("laptop"))[2][3] == "sometimes | often"


def column(*texts, **options):
    rows = [[text, "yes" if row % 2 else "no", f"c{row}"] for row, text in enumerate(texts)]
    kb = imported([["q", "other", "category"], *rows], **options)
    return kb.questions[0], [row[0] for row in cells(kb)]


@pytest.mark.parametrize(
    ("texts", "options", "written"),
    [
        (["not red or blue", "green"], ("blue", "green", "red"), ["not red | blue", "green"]),
        (["F28/F29", "F28 or F22", "F29"], ("F22", "F28", "F29"), ["F28 | F29", "F28 | F22", "F29"]),
        (["red (usually)", "anything but red", "blue"], ("blue", "red"), ["usually red", "not red", "blue"]),
        (["always 0 or below", "", "1"], (), ["always <=0", "", 1]),
        (["<1", "between 1 and 5"], (), ["<1", "1..5"]),
    ],
)
def test_import_reads_a_cell_as_people_word_it(texts, options, written):
    question, found = column(*texts)
    assert (question.choices, found) == (options, written)


@pytest.mark.parametrize(("texts", "unit"), [(["<5 °C", ""], "°C"), (["10-20 cm", "30-40 cm"], "cm")])
def test_a_range_gives_its_unit(texts, unit):
    assert (column(*texts)[0].kind, column(*texts)[0].unit) == ("number", unit)


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        (["usually green, sometimes blue", "blue"], "only once how often"),
        (["Y", "often", "never", "usually"], 'Did you mean "usually yes"'),
        (["usualy red", "blue", ""], 'Did you mean "usually red"'),
        (["about 3", ">5"], "a range such as 10..20"),
        (["over 1,000", "<5"], "--decimal"),
    ],
)
def test_import_refuses_what_it_would_otherwise_make_an_option_of(texts, said):
    with pytest.raises(kbshell.FileError, match=said):
        column(*texts)


def test_import_warns_of_an_option_that_looks_like_a_description(cli):
    said = cli("import", "kb", "--references", write_table("t.csv", table("q,category / mostly red,a / blue,b"))).said
    assert '"mostly red" is an answer of its own to q' in said


def test_an_option_can_go_only_if_nothing_has_it():
    draft = kbshell.draft(laptop())
    draft.add_option("crashes", "hourly")
    draft.set_question("crashes", options="never, sometimes, often")
    assert draft.form.questions.named("crashes").choices == ("never", "sometimes", "often")
    with pytest.raises(kbshell.Error, match='must keep "often"'):
        draft.set_question("crashes", options="never, sometimes")


def test_teaching_against_an_always_says_so(cli):
    laptop()
    said = cli("consult", "laptop", "--all", stdin="y\ny\ny\nnever\n75\nn\nteach VPN down\n").said
    assert 'VPN down has an always or a never for "Is the VPN connected?"' in said


def test_a_number_among_ranges_is_exact_only_where_its_band_would_not_do():
    assert column("21", "<18", ">27")[1] == [21, "<18", ">27"]
    assert column("21", "<18", ">27", strict=True)[1] == ["21..21", "<18", ">27"]
    assert column("0", "not 3", "<5")[1] == ["0..0", "not 3", "<5"]


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"VPN down": "Sign in."}, {"VPN down": "Sign in.", "overheating": "Clean the fan."}),
        ({"bad memory": "Swap it.", "VPN down": ""}, {"overheating": "Clean the fan.", "bad memory": "Swap it."}),
        ({"VPN down": "", "overheating": ""}, {}),
    ],
)
def test_changing_advice_keeps_the_comments_around_it(changes, advice):
    settings = laptop() / "kb.toml"
    commented = LAPTOP.replace('"VPN down" =', '# From the handbook\n"vpn down" =')
    settings.write_text(commented.replace("[[questions]]", "# Power first\n[[questions]]", 1))
    with kbshell.edit("laptop") as draft:
        for category, text in changes.items():
            draft.set_advice(category, text)
    assert dict(kbshell.load("laptop").form.advice) == advice
    assert "# From the handbook\n" in settings.read_text()
    assert "# Power first\n" in settings.read_text()


@pytest.mark.parametrize(
    "written",
    [
        'ask_if = { remote = "yes", power = true }',
        'ask_if.Remote = "yes"\nask_if.power = true',
        '[questions.ask_if]\nremote = "yes"\npower = true',
    ],
)
def test_changing_premises_keeps_the_comments_around_them(written):
    settings = laptop() / "kb.toml"
    settings.write_text(LAPTOP.replace('ask_if = { remote = "yes", power = true }', f"{written}\n# Memory next"))
    with kbshell.edit("laptop") as draft:
        draft.rename_question("power", "on")
        draft.remove_question("remote")
    assert kbshell.load("laptop").form.questions.named("vpn").ask_if == (("on", "yes"),)
    assert "# Memory next\n" in settings.read_text()


@pytest.mark.parametrize("key", ["min", "max"])
def test_only_a_number_has_limits_even_of_zero(key):
    (laptop() / "kb.toml").write_text(LAPTOP.replace('id = "remote"', f'id = "remote"\n{key} = 0'))
    with pytest.raises(kbshell.Error, match=f"only a number question has {key}"):
        kbshell.load("laptop")
