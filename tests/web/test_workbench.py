"""The workbench over HTTP: who gets in, what a form comes to, and that slow work holds nobody else up."""

import asyncio
import html
import re
import threading
from collections import Counter
from pathlib import Path

import httpx
import pytest
from owners import PLANTS, consulted, plants
from starlette.datastructures import FormData

import kbshell
from kbshell.consulting.following import Followed
from kbshell.consulting.knowledge_base import KnowledgeBase
from kbshell.consulting.verdict import Verdict
from kbshell.web.server import application
from kbshell.web.store import Store
from kbshell.web.workbench.controls import posted_cells
from kbshell.web.workbench.entrance import _ACTIONS, _PAGES

ADDRESSES = [("GET", name) for name in [*_PAGES, "workbench.js"]] + [("POST", name) for name in _ACTIONS]


def client(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False)


@pytest.fixture
def owner(serve):
    def enter(*arguments):
        url, process = serve(*arguments, "--edit")
        http = client(f"{url}/edit/")
        http.follow_redirects, http.url = True, url
        http.get(process.link).raise_for_status()
        return http

    return enter


def text_of(response):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", response.text)).split())


def links_in(response):
    found = (html.unescape(each).partition("#")[0] for each in re.findall(r'href="([^"]+)"', response.text))
    return {each for each in found if not each.startswith(("..", "data:"))}


def test_without_edit_no_route_exists(serve):
    http = client(serve(plants())[0])
    statuses = {http.request(method, f"/edit/{name}").status_code for method, name in ADDRESSES}
    assert statuses | {http.get("/edit?token=").status_code} == {404}


def test_every_route_needs_the_token_which_becomes_a_cookie(serve):
    url, process = serve(plants(), "--edit")
    token, stranger = process.link.partition("token=")[2], client(url)
    id = stranger.post("/api/consultations").json()["id"]
    for guess in ("", id, token[:-1], "é"):
        assert not stranger.get("/edit", params={"token": guess}).cookies
    for method, name in ADDRESSES:
        assert stranger.request(method, f"/edit/{name}", params={"token": token}).status_code == 403
    assert "/edit" not in stranger.get("/").text + stranger.get("/openapi.json").text
    http = client(url)
    entered = http.get(process.link)
    assert (entered.headers["location"], "HttpOnly" in entered.headers["set-cookie"]) == ("edit/", True)
    assert token not in entered.headers["set-cookie"] + http.get("/edit/").raise_for_status().text
    for headers in ({"Origin": "http://other.test"}, {"Sec-Fetch-Site": "same-site"}):
        assert http.post("/edit/category", data={"lines": "x"}, headers=headers).status_code == 403
    assert "All saved" in http.get("/edit/").text
    process.terminate()
    assert token not in process.stderr.read()
    again = client(serve("plants", "--edit", port=httpx.URL(url).port)[0])
    assert again.get("/edit/", headers={"cookie": entered.headers["set-cookie"]}).status_code == 403


def test_uploads_are_bounded_and_stay_in_their_folder(owner, tmp_path):
    http = owner("new")
    assert http.post("upload", files={"table": ("big.csv", b"x" * 20_000_001)}).status_code == 413
    assert client(http.url).post("/edit/upload", files={"table": ("a.csv", b"x" * 300_000)}).status_code == 413
    read = http.post("upload", files={"table": ("../../../<b>.csv", b"\x00\x01")})
    assert (str(tmp_path) in read.text, "Import and save" in read.text) == (False, False)
    assert [path.name for path in tmp_path.rglob("*.csv")] == ["_b_.csv"]
    assert "no longer kept" in text_of(http.get("reading", params={"upload": ".."}))


def test_an_upload_is_corrected_before_it_is_saved(owner):
    http = owner("new")
    assert client(http.url).get("/").status_code == 503
    unclear = http.post("upload", files={"table": ("plants.csv", PLANTS.encode())})
    assert "Which column is the category?" in text_of(unclear)
    corrected = {"upload": unclear.url.params["upload"], "category": "Problem", "role.Leaves crisp?": "drop"}
    shown = http.post(str(unclear.url), data=corrected)
    assert ("It has 3 questions and 3 categories" in text_of(shown), Path("new/kb.toml").exists()) == (True, False)
    assert "imported and saved" in text_of(http.post(str(shown.url), data=corrected))
    assert len(client(http.url).get("/api/knowledge-base").json()["questions"]) == 3
    assert list(Path("new/.kbshell/uploads").iterdir()) == []


@pytest.mark.parametrize(
    ("example", "language"), [("bread", "en"), ("trees", "en"), ("plant", "ru"), ("production-system", "en")]
)
def test_every_link_of_an_example_opens(owner, example, language):
    http = owner("new", "--language", language)
    http.post("start", data={"example": example}).raise_for_status()
    consultation = kbshell.load("new").consult(subject="<script>x</script>")
    while question := consultation.next_question():
        consultation.answer(question.id, question.options[0])
    consultation.save()
    kbshell.review("new").record(consultation.path, consultation.kb.categories[-1])
    kept = http.post("consultation", params={"name": consultation.path.stem}, data={"keep": "test", "category": ""})
    assert 'class="button waiting"' in kept.text
    waiting, opened = {"./"}, Counter()
    while waiting:
        response = http.get(address := waiting.pop())
        opened[address] += 1
        assert (address, response.status_code) == (address, 200)
        if "html" in response.headers["content-type"]:
            assert "<script>x" not in response.text
            visits = Counter(each.partition("?")[0] for each in opened)
            waiting = {
                each
                for each in waiting | links_in(response)
                if each not in opened and visits[each.partition("?")[0]] < 8
            }
    assert {each.partition("?")[0] for each in opened} >= {"check", "try", "question", "test", "consultation", "export"}


def test_findings_link_to_their_places(owner):
    http = owner(plants())
    http.post(
        "reference", data={"category": "too little light", "cell.soil_wet": "yes", "cell.days_since_watering": "<4"}
    )
    check, save = http.get("check"), http.get("save")
    assert "the same answers have the categories" in text_of(check)
    places = [text_of(http.get(each)) for each in links_in(check) if each.startswith("reference?key")]
    assert {re.search(r"What marks out (.*?)\?", each)[1] for each in places} >= {"too much water", "too little light"}
    assert ("It can't be saved yet" in text_of(save), ">Save</button>" in save.text) == (True, False)


def test_a_refused_form_comes_back_as_it_was_typed(owner):
    typed = {"category": "too much water", "name": "<mine>", "cell.days_since_watering:shape": "range"}
    refused = owner(plants()).post("reference", data=typed | {"cell.days_since_watering:low": "soon"})
    assert (refused.status_code, 'At "Days since watering": "soon" doesn' in text_of(refused)) == (422, True)
    assert ('value="&lt;mine&gt;"' in refused.text, 'value="soon"' in refused.text) == (True, True)


@pytest.mark.parametrize(
    ("id", "seen", "parts", "cell"),
    [
        ("light", "", {"is": ["sun", "dark"], "often": "usually"}, "usually dark | sun"),
        ("light", "", {"is": ["sun"], "not": "yes"}, "not sun"),
        ("light", "sun", {"is": ["sun"], "often": "any"}, "any"),
        ("light", "any", {"is": ["sun"], "often": "any"}, "sun"),
        ("light", "usually sun", {"often": "usually"}, ""),
        ("days_since_watering", "", {"low": "2", "high": "5,5"}, "2..5.5"),
        ("days_since_watering", "", {"low": "2", "over": "yes", "high": "5", "under": "yes"}, "(2..5)"),
        ("days_since_watering", "", {"high": "4", "under": "yes", "often": "always"}, "always <4"),
        ("days_since_watering", "", {"low": "-3"}, ">=-3"),
        ("days_since_watering", "", {"low": "10-20"}, "10..20"),
    ],
)
def test_the_controls_come_to_a_cell(id, seen, parts, cell):
    name = f"cell.{id}"
    pairs = [(f"{name}:{part}", each) for part, value in parts.items() for each in (value if part == "is" else [value])]
    form = FormData([(f"{name}:shape", "x"), *pairs])
    assert posted_cells(form, kbshell.load(plants()).form.questions, {name: seen}) == {name: cell}


def test_the_owner_reaches_only_this_knowledge_bases_consultations(owner):
    http, other = owner(plants()), consulted("trees")
    elsewhere = consulted("plants", soil_wet="yes")
    elsewhere.save("elsewhere.json")
    for name in (other.path.stem, str(Path("elsewhere.json").absolute()), "../elsewhere"):
        assert http.post("consultation", params={"name": name}, data={"do": "delete"}).status_code == 422
    assert (other.path.exists(), elsewhere.path.exists()) == (True, True)


def test_a_respondent_sees_neither_the_record_nor_a_deleted_consultation(owner):
    http = owner(plants())
    visitor = client(http.url)
    id = visitor.post("/api/consultations").json()["id"]
    assert visitor.post(f"/c/{id}/really", data={"category": "too much water"}).status_code == 422
    visitor.put(f"/api/consultations/{id}/answers/soil_wet", json={"answer": "yes"})
    visitor.post(f"/api/consultations/{id}/done")
    [listing] = kbshell.saved_consultations()
    http.post("consultation", params={"name": listing.name}, data={"do": "record", "category": "", "note": "private"})
    visitor.post(f"/c/{id}/really", data={"category": "too much water"})
    assert visitor.put(f"/api/consultations/{id}/answers/soil_wet", json={"answer": "no"}).status_code == 422
    assert kbshell.saved_consultations()[0].actual.note == "private"
    assert not any(
        "private" in visitor.get(page).text for page in (f"/c/{id}", f"/c/{id}/report", f"/api/consultations/{id}")
    )
    http.post("consultation", params={"name": listing.name}, data={"do": "delete"})
    assert (visitor.get(f"/c/{id}").status_code, kbshell.saved_consultations()) == (404, [])


@pytest.mark.parametrize("slow", ["explanation", "retraining"])
def test_slow_work_holds_up_no_other_consultation(monkeypatch, slow):
    """The slow work is held until the other consultation has reached its verdict."""
    followed, begun, released = Followed(plants()), threading.Event(), threading.Event()
    app = application(followed, Store(followed, 10), None)
    owner, name = (Verdict, "why") if slow == "explanation" else (KnowledgeBase, "_trained")
    work = getattr(owner, name)

    def held(self):
        begun.set()
        assert released.wait(60)
        return work(self)

    async def visit():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as http:
            mine, theirs = [(await http.post("/api/consultations")).json()["id"] for _ in range(2)]
            await http.post(f"/api/consultations/{theirs}/done")
            monkeypatch.setattr(owner, name, held)
            if slow == "retraining":
                Path("plants/rules.pl").write_text("% changed")
            asked = (
                http.get(f"/api/consultations/{theirs}/why")
                if slow == "explanation"
                else http.post("/api/consultations")
            )
            waiting = asyncio.create_task(asked)
            assert await asyncio.to_thread(begun.wait, 60)
            await http.put(f"/api/consultations/{mine}/answers/soil_wet", json={"answer": "yes"})
            verdict = (await http.post(f"/api/consultations/{mine}/done")).json()["verdict"]
            assert (verdict["category"], waiting.done()) == ("too much water", False)
            released.set()
            assert (await waiting).is_success

    asyncio.run(visit())


def test_a_stale_tab_does_not_replace_a_record(owner):
    http, review = owner(plants()), kbshell.review("plants")
    address = f"consultation?name={review.record(consulted('plants', soil_wet='yes').path, None, 'first').name}"
    wanted = {"do": "record", "category": "too much water", "note": "second"}
    refused = http.post(address, data=wanted)
    assert ("Yours was: too much water. second" in refused.text, review.consultations()[0].actual.note) == (
        True,
        "first",
    )
    seen = html.unescape(re.search(r'name="seen" value="([^"]*)"', refused.text)[1])
    assert [http.post(address, data=wanted | {"seen": seen}).status_code for _ in range(2)] == [200, 200]
    assert review.consultations()[0].right
