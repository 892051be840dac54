import itertools
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from support import possible_answers

import kbshell
from kbshell.consulting.following import Followed
from kbshell.web.store import Store


def client(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False)


def test_fifty_concurrent_consultations_get_the_verdicts_of_classify(serve):
    url, _ = serve("bread")
    kb, rng = kbshell.load("bread"), random.Random(0)
    sets = [{question.id: rng.choice(possible_answers(question)) for question in kb.questions} for _ in range(50)]

    def run(answers):
        with client(url) as http:
            state = http.post("/api/consultations").raise_for_status().json()
            path = f"/api/consultations/{state['id']}"
            while question := state["question"]:
                state = (
                    http.put(f"{path}/answers/{question['id']}", json={"answer": answers[question["id"]]})
                    .raise_for_status()
                    .json()
                )
            return state["verdict"]["category"], http.get(f"{path}/why").raise_for_status().json()["category"]

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(run, sets)) == [(kb.classify(answers).category,) * 2 for answers in sets]


def test_the_api_classifies_steps_and_explains(serve):
    http = client(serve("production-system")[0])
    assert "/api/classify" in http.get("/openapi.json").json()["paths"]
    assert http.get("/api/knowledge-base").json()["questions"][0]["options"] == ["yes", "no"]
    result = http.post("/api/classify", json={"answers": [True, 0, "y", "нет", None]}).json()
    assert (result["category"], result["why"]["answers"]["capacity"]) == ("very good", "yes")
    for bad in ({"answers": ["perhaps"] * 5}, {"answers": {"nope": 1}}, {"answers": 3}, {}):
        assert http.post("/api/classify", json=bad).status_code == 422
    path = "/api/consultations/" + http.post("/api/consultations", json={"mode": "all"}).json()["id"]
    assert (http.get(f"{path}/why").status_code, http.get(f"{path}/why-asked").json()["question"]) == (409, "capacity")
    assert http.post(f"{path}/skip").json()["question"]["id"] == "breakdowns"
    for question in result["answers"]:
        http.put(f"{path}/answers/{question}", json={"answer": "no"})
    assert len(http.get(path).json()["verdict"]["tied"]) == 6
    assert http.get(f"{path}/why-not", params={"category": "very good"}).json()["changes"] == {"capacity": "yes"}
    assert (
        http.get(f"{path}/what-if", params={"question": "capacity", "answer": "y"}).json()[0]["category"] == "very good"
    )
    assert all(http.get(f"{path}/{part}").json() for part in ("scores", "trace", "what-if"))
    assert http.post(f"{path}/back").json()["question"]["id"] == "skills"


def test_other_hosts_other_sites_and_large_requests_are_refused(serve):
    url, _ = serve("production-system", "--allow-host", "kb.example")
    http = client(url)
    assert url.startswith("http://127.0.0.1:")
    assert [http.get("/", headers={"Host": name}).status_code for name in ("evil.example", "kb.example:80")] == [
        400,
        200,
    ]
    for headers in ({"Origin": "http://evil.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}):
        assert http.post("/start", headers=headers).status_code == 403
    assert http.post("/api/classify", content=iter([b" " * 100_000] * 3)).status_code == 413
    assert not Path("sessions").exists()
    assert "default-src 'none'" in http.get("/").headers["Content-Security-Policy"]


def test_consultations_are_bounded_unlisted_and_reached_only_by_id(serve):
    http = client(serve("production-system", "--max-consultations", 2)[0])
    ids = [http.post("/api/consultations").json()["id"] for _ in range(2)]
    assert http.post("/api/consultations").status_code == 503
    assert http.get("/api/consultations").status_code == 405
    for path in Path("sessions").glob("*.json"):
        assert not any(id in path.name + path.read_text() for id in ids)
        assert http.get(f"/c/{path.stem}").status_code == 404
    assert client(serve("bread")[0]).get(f"/c/{ids[0]}").status_code == 404


def finished(http, answers):
    """A finished consultation's id."""
    id = http.post("/api/consultations", json={"mode": "all"}).json()["id"]
    for question, answer in zip(http.get("/api/knowledge-base").json()["questions"], answers, strict=True):
        http.put(f"/api/consultations/{id}/answers/{question['id']}", json={"answer": answer}).raise_for_status()
    return id


def test_a_proxys_public_name_may_post_and_its_other_ports_may_not(serve):
    http = client(serve("production-system", "--allow-host", "kb.example")[0])
    for headers, status in [
        ({"Origin": "https://kb.example"}, 303),
        ({"Origin": "https://kb.example:8443", "Host": "kb.example"}, 303),
        ({"Origin": "http://kb.example:81", "Host": "kb.example:8000"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "https://kb.example", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://evil.example", "Cookie": "kbshell-origin=http://office"}, 403),
    ]:
        assert http.post("/start", headers=headers).status_code == status


def test_the_server_and_a_prompt_share_a_consultation(serve):
    http = client(serve("production-system")[0])
    path = "/api/consultations/" + http.post("/api/consultations").json()["id"]
    prompt = kbshell.resume(kbshell.saved_consultations()[0].file)
    http.put(f"{path}/answers/capacity", json={"answer": "no"})
    prompt.answer("queues", "yes")
    assert http.get(path).json()["answers"] == {"capacity": "no", "queues": "yes"}


def test_an_answer_that_was_not_saved_is_not_listed(serve):
    http = client(serve("production-system")[0])
    path = "/api/consultations/" + http.post("/api/consultations").json()["id"]
    shutil.rmtree("sessions/snapshots")
    Path("sessions/snapshots").write_text("in the way")
    assert http.put(f"{path}/answers/capacity", json={"answer": "no"}).status_code == 503
    assert http.get(path).json()["answers"] == {}


def test_a_changed_knowledge_base_serves_new_visitors_and_is_noted_to_earlier_ones(serve, plant):
    http = client(serve(plant)[0])
    earlier, rules = finished(http, "ynyny"), plant / "rules.pl"
    assert "has changed" not in http.get(f"/c/{earlier}").text
    rules.write_text(rules.read_text() + "conclude(fair) :- yes(capacity).")
    for tab in ("", "/why", "/report"):
        text = http.get(f"/c/{earlier}{tab}").text
        assert ("Verdict: very good" in text, "would give fair" in text) == (True, True)
    assert http.get(f"/api/consultations/{earlier}").json()["today"]["result"]["category"] == "fair"
    rules.write_text("half written(")
    text = http.get(f"/c/{finished(http, 'ynyny')}").text
    assert ("Verdict: fair" in text, "has changed" in text) == (True, False)


def test_visitors_see_no_names_or_paths(serve, plant, tmp_path):
    settings = plant / "kb.toml"
    settings.write_text(settings.read_text().replace("title =", "# title ="))
    http = client(serve(plant)[0])
    id = finished(http, "n?nyn")
    pages = ["/", "/openapi.json", "/api/knowledge-base", f"/c/{id}", f"/c/{id}/proof", f"/c/{id}/report"]
    seen = [http.get(path).text for path in (*pages, f"/api/consultations/{id}", f"/api/consultations/{id}/why")]
    seen = "".join([*seen, http.post("/api/classify", json={"answers": list("n?nyn")}).text])
    assert "Nearest reference: poor" in seen
    assert ("congested plant" in seen, str(tmp_path) in seen) == (False, False)


def test_reopened_consultations_share_their_snapshot(plant):
    store = Store(Followed(plant), 10)
    ids = [store.start("all", "") for _ in range(3)]
    (plant / "rules.pl").write_text("")
    restarted = Store(Followed(plant), 10)
    [shared] = {restarted[id].kb for id in ids}
    assert shared.fingerprint != restarted.kb.fingerprint


def test_the_api_offers_only_the_visitors_inquiries_and_names_no_command_of_the_prompt(serve):
    http = client(serve("production-system")[0])
    path = "/api/consultations/" + http.post("/api/consultations").json()["id"]
    http.put(f"{path}/answers/capacity", json={"answer": "yes"})
    http.post(f"{path}/done")
    assert http.get(f"{path}/what-if").json() == {
        "detail": "The verdict is provisional, so the questions that weren't asked could still change it."
    }
    described = http.get("/openapi.json").json()["paths"]
    offered = {
        address.rpartition("/")[2] for address, methods in described.items() if "{id}/" in address and "get" in methods
    }
    assert offered == {"why", "why-asked", "candidates", "why-not", "what-if", "improve", "scores", "trace"}


def test_the_description_has_every_refusal_in_its_real_shape(serve):
    http = client(serve("bread")[0])
    described, one = http.get("/openapi.json").json(), "/api/consultations/{id}"
    id = http.post("/api/consultations").json()["id"]
    refused = [
        ("post", "/api/classify", {"json": {}}),
        ("post", "/api/classify", {"content": "x" * 300_000}),
        ("post", "/api/consultations", {"headers": {"origin": "http://other.test"}}),
        ("get", "/api/knowledge-base", {"headers": {"host": "other.test"}}),
        ("get", one + "/why", {}),
        ("get", one + "/why-not", {}),
        ("post", one + "/{step}", {}),
    ]
    statuses = set()
    for (method, path, request), consultation in itertools.product(refused, (id, "unknown")):
        response = http.request(method, path.format(id=consultation, step="back"), **request)
        schema = described["paths"][path][method]["responses"][str(response.status_code)]["content"]["application/json"]
        assert (schema["schema"]["$ref"].rpartition("/")[2], list(response.json())) == ("Refusal", ["detail"])
        statuses.add(response.status_code)
    assert statuses == {400, 403, 404, 409, 413, 422}
    assert "HTTPValidationError" not in described["components"]["schemas"]
    room = next(q for q in http.get("/api/knowledge-base").json()["questions"] if q["id"] == "room")
    assert (len(room["options"]), room["ranges"]) == (3, ["under 18", "18 to under 27", "27 or more"])


def test_only_the_pages_own_scripts_are_served(serve):
    http = client(serve("trees")[0])
    assert [http.get(f"/{name}.js").status_code for name in ("keys", "aids", "other")] == [200, 200, 404]
