"""The workbench on pathfinder, through a real server: python benchmarks/workbench.py EXPERT_FOLDER."""

import csv
import html
import json
import os
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from common import SCRATCH
from synthetic import IMPORTS, answers, knowledge_base, process, timed

import kbshell

PAGES = ("", "questions", "question?key=f1", "normals", "grid", "settings", "history", "consultations", "upload")
LISTED = 10_000
LARGE = {"questions": 1000, "categories": 50, "references": 1000, "rules": 1000}


class Client:
    def __init__(self, link):
        self.base, self.opener = link.partition("edit?")[0], build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.opener.open(link)

    def page(self, address, **form):
        return self.opener.open(f"{self.base}edit/{address}", urlencode(form).encode() or None).read().decode()

    def api(self, method, address, **body):
        request = Request(f"{self.base}api/{address}", json.dumps(body).encode(), {"Content-Type": "application/json"})
        request.method = method
        return json.load(self.opener.open(request))

    def edit_and_preview(self, reference):
        """One cell changes, the reference's page opens again, and the panel gets what the edit does."""
        seen = html.unescape(re.search(r'name="seen" value="([^"]*)"', self.page(reference))[1])
        return timed(
            lambda: (
                self.page(reference, edit=secrets.token_hex(8), seen=seen, **{"cell.f1": "any"}),
                self.page("effects"),
            )
        )


def fill_sessions(folder):
    """Quick consultations on the tests' answers, of which a third are reviewed. The later ones are copies."""
    kb, review, paths = kbshell.load(folder), kbshell.review(folder), []
    for number, row in enumerate(csv.DictReader((folder / "tests.csv").read_text("utf-8").splitlines())):
        consultation = kb.consult("quick", f"specimen {number}", f"2026-{number % 12 + 1}-1")
        while question := consultation.next_question():
            consultation.answer(question.id, row[question.id])
        consultation.save()
        if number % 3 == 0:
            review.record(consultation.path, row["category"])
        paths.append(consultation.path)
    for number in range(len(paths), LISTED):
        shutil.copy(paths[number % len(paths)], paths[0].with_name(f"copy-{number}.json"))


def answer_times(client, until):
    """Of a respondent who goes on answering."""
    times = []
    while not until():
        state = client.api("POST", "consultations", mode="all")
        while state["question"] and not until():
            start, question = time.perf_counter(), state["question"]
            state = client.api(
                "PUT", f"consultations/{state['id']}/answers/{question['id']}", answer=question["options"][0]
            )
            times.append(time.perf_counter() - start)
    return times


def on_pathfinder(client, folder, say):
    references = re.findall(r'href="(reference\?key=[^"]+)"', client.page(""))
    for page in (*PAGES, references[0]):
        say(f"the page /edit/{page.partition('?')[0]}", [timed(lambda page=page: client.page(page)) for _ in range(7)])
    say("the first check", [timed(lambda: client.page("check"))])
    say("an edit and its preview", [client.edit_and_preview(each) for each in references[:7]])
    say("the check after it", [timed(lambda: client.page("check"))])
    say("the page /edit/tests", [timed(lambda: client.page("tests")) for _ in range(7)])
    deadline = time.monotonic() + 3
    say("a respondent's answer", answer_times(client, lambda: time.monotonic() > deadline))
    with ThreadPoolExecutor() as pool:
        training = pool.submit(lambda: [client.edit_and_preview(each) for each in references[7:12]])
        say("the same, beside retraining", answer_times(client, training.done))
    shutil.rmtree(os.environ["KBSHELL_SESSIONS"])
    fill_sessions(folder)
    say(f"the list of {LISTED:,} consultations, first", [timed(lambda: client.page("consultations"))])
    say("the same, again", [timed(lambda: client.page("consultations?status=wrong")) for _ in range(7)])
    say("an edit and its preview, with those", [client.edit_and_preview(each) for each in references[12:15]])
    say("the panel again, with no new edit", [timed(lambda: client.page("effects")) for _ in range(3)])


def beside_an_explanation(client, say):
    """`why` with its proof, on a large knowledge base with many rules."""
    theirs = dict(
        zip(
            (f"q{q}" for q in range(LARGE["questions"])),
            answers(1, LARGE["questions"], LARGE["categories"], 3)[0][0].tolist(),
            strict=True,
        )
    )
    with ThreadPoolExecutor() as pool:
        explaining = pool.submit(timed, lambda: client.api("POST", "classify", answers=theirs))
        say("a respondent's answer, beside another's explanation", answer_times(client, explaining.done))
    say("that explanation", [explaining.result()])


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "kbshell", "serve", folder, "--edit", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield Client(next(found[0] for line in server.stderr if (found := re.search(r"http\S+token=\S+", line))))
        finally:
            server.kill()


def main():
    def say(work, times):
        median, worst = statistics.median(times), max(times)
        print(f"| {work} | {median:.3f} s | {median / floor:.2f} F | {worst / floor:.2f} F |", flush=True)

    folder = Path(SCRATCH.name, "pathfinder")
    folder.mkdir()
    for file in Path(sys.argv[1], "pathfinder").iterdir():
        shutil.copyfile(file, folder / file.name)
    floor = statistics.median(process(*IMPORTS)[0] for _ in range(9))
    print(f"F is {floor:.3f} s.\n\n| work | median | | slowest |\n|---|---|---|---|")
    with serving(folder) as client:
        on_pathfinder(client, folder, say)
    with serving(knowledge_base(**LARGE)) as client:
        beside_an_explanation(client, say)


if __name__ == "__main__":
    main()
