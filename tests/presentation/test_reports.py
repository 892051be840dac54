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


def test_a_clients_report_has_every_part_in_plain_words_and_needs_nothing_else(cli, production):
    answers = "n\nnote since May\ny\nn\ny\nn\nreport\n"
    cli("consult", "--all", "--subject", "Press shop", "--save", "c.json", stdin=answers)
    cli("report", "c.json", "-o", "out.html")
    page, markdown = Page("out.html"), cli("report", "c.json").out
    particulars = ("Press shop", production.fingerprint, kbshell.resume("c.json").date[:10], "since May")
    for part in (*particulars, "Verdict: very poor", "(typical of very poor)", "may be worn because", "Train a second"):
        assert part in page.text
    assert (page.links, "script" in page.tags) == ([], False)
    assert Path("report-1.html").read_text("utf-8") == Path("out.html").read_text("utf-8")
    assert "## Verdict: very poor" in markdown
    assert not re.search(r"rules\.pl|line \d|\d\.\d\d|skills|queues", markdown)


def test_a_clients_report_says_what_would_change_the_result_in_ranges(cli):
    cli("consult", "trees", stdin="y\ny\n2\n")
    report = cli("report").said
    assert "in one bundle? (answered 2) - if 6 or more: **larch**" in report
    assert "bundle <" not in report.replace("&lt;", "<")


def test_long_references_share_what_most_of_them_say(cli):
    rows = [[*("yes" if q == r else "no" for q in range(12)), f"c{r}"] for r in range(5)]
    report = cli("report", imported([[*(f"q{q}" for q in range(12)), "category"], *rows]).folder).said
    assert "Unless a reference says otherwise q0: no; q1: no;" in report
    assert "### c3 - q3: **yes** Row 5." in report


@pytest.mark.parametrize("name", ["production-system", "bread", "trees"])
def test_a_knowledge_bases_report(cli, name):
    cli("report", name, "-o", "kb.html")
    cli("report", name, "-o", "kb.md")
    kb, page = kbshell.load(name), Page("kb.html")
    assert all(question.text in page.text for question in kb.questions)
    assert ("Weights" in page.text, "polyline" in page.tags) == (name != "trees",) * 2
    assert "No errors" in page.text
    assert page.links[: 2 - (name == "trees")] == ["#references", "#check"][name == "trees" :]
    assert all(f'id="{link[1:]}"' in Path("kb.html").read_text("utf-8") for link in page.links)
    assert kb.system.rules.source in Path("kb.md").read_text("utf-8")


def test_text_stays_text(cli):
    kb = imported([["name", NASTY, "category"], [NASTY, "yes", NASTY], ["b", "no", "plain"]])
    cli("consult", kb.folder, "--answers", "yes", "--subject", NASTY, "--save", "c.json")
    for subject in ("c.json", kb.folder):
        cli("report", subject, "-o", "out.html")
        assert (NASTY in Page("out.html").text, "script" in Page("out.html").tags) == (True, False)
        assert not re.search(r'<script|[^\\]\]\((?!#)|"\|"', cli("report", subject).out)
