import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support import imported

import kbshell

NASTY = '<script>alert(1)</script> [x](http://e.example) "|"'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.words = set(), [], []
        self.feed(Path(path).read_text("utf-8"))
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href") and not value.startswith("data:")]

    def handle_data(self, data):
        self.words.append(data)


def test_a_consultations_report_has_every_part_and_needs_nothing_else(cli, production):
    cli(
        "consult",
        "--all",
        "--subject",
        "Press shop",
        "--save",
        "c.json",
        stdin="n\nnote since May\ny\nn\ny\nn\nreport\n",
    )
    cli("report", "c.json", "-o", "out.html")
    page = Page("out.html")
    for part in (
        *(
            "Press shop",
            production.fingerprint,
            kbshell.resume("c.json").date[:10],
            "Verdict: very poor",
            "Why very poor?",
        ),
        *(
            "Train a second operator",
            "(rules.pl, line 8)",
            "Points for very poor over",
            "What would change",
            "since May",
        ),
    ):
        assert part in page.text
    assert (page.links, "svg" in page.tags, "script" in page.tags) == ([], True, False)
    assert Path("report-1.html").read_text("utf-8") == Path("out.html").read_text("utf-8")
    assert "## Verdict: very poor" in cli("report", "c.json").out


@pytest.mark.parametrize("name", ["production-system", "bread", "trees"])
def test_a_knowledge_bases_report(cli, name):
    cli("report", name, "-o", "kb.html")
    cli("report", name, "-o", "kb.md")
    kb, page = kbshell.load(name), Page("kb.html")
    assert all(question.text in page.text for question in kb.questions)
    assert ("Weights" in page.text, "polyline" in page.tags) == (name != "trees",) * 2
    assert "No errors" in page.text
    assert kb.system.rules.source in Path("kb.md").read_text("utf-8")


def test_text_stays_text(cli):
    kb = imported([["name", NASTY, "category"], [NASTY, "yes", NASTY], ["b", "no", "plain"]])
    cli("consult", kb.folder, "--answers", "yes", "--subject", NASTY, "--save", "c.json")
    for subject in ("c.json", kb.folder):
        cli("report", subject, "-o", "out.html")
        assert (NASTY in Page("out.html").text, "script" in Page("out.html").tags) == (True, False)
        assert not re.search(r'<script|[^\\]\]\(|"\|"', cli("report", subject).out)
