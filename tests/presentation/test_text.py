from kbshell.presentation.document import Table, Text
from kbshell.presentation.renderers.text import Canvas


def drawn(width, *blocks):
    return list(Canvas(width).lines(blocks))


def test_a_short_answer_and_a_long_path_are_never_broken():
    path = "/" + "long/" * 8
    assert drawn(24, Text("Is the oven hot?", "don't know", marker="-")) == ["- Is the oven hot?", "  don't know"]
    assert drawn(24, Text(f"See {path} and then all of the other files")) == [
        "See",
        path,
        "and then all of the",
        "other files",
    ]


def test_text_is_never_markup():
    text = "[bold]x[/] :smile:"
    assert drawn(80, Text(text), Table([text], [[text]])) == [text, f"  {text}", f"  {text}"]


def test_a_wide_table_goes_on_below_with_its_first_column():
    table = Table(["name", *"abcdef"], [["猫", *["10.5"] * 6]])
    assert drawn(24, table) == [
        "  name     a     b     c",
        "  猫    10.5  10.5  10.5",
        "",
        "  name     d     e     f",
        "  猫    10.5  10.5  10.5",
    ]
