import time

import pytest
from playwright.sync_api import expect
from support import write_kb

import kbshell


def start(browser, url, mode="All of them", **options):
    page = browser.new_page(**options)
    page.requested, page.problems = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("console", lambda message: page.problems.append(message.text))
    page.on("dialog", lambda dialog: page.problems.append(dialog.message))
    page.goto(url)
    page.get_by_label("Who or what").fill("<img src=x onerror=alert(1)>")
    page.get_by_label(mode).check()
    page.get_by_role("button", name="Start").click()
    return page


def sees(page, text):
    expect(page.get_by_role("heading", level=1)).to_contain_text(text)
    page.wait_for_load_state()


def test_a_consultation_on_a_phone_with_a_change_and_why_not(browser, serve):
    url, _ = serve("production-system")
    page = start(browser, url, viewport={"width": 360, "height": 700})
    page.get_by_role("link", name="Why this question?").click()
    expect(page.get_by_text("It is needed by a rule").first).to_be_visible()
    page.get_by_role("link", name="What could it be?").click()
    expect(page.get_by_text("Still possible: 6 of 6")).to_be_in_viewport()
    for words, key in [
        ("peak demand", "y"),
        ("breakdowns", "n"),
        ("inspection", "y"),
        ("pile up", "n"),
        ("key machine", "y"),
    ]:
        sees(page, words)
        page.keyboard.press(key)
    sees(page, "Verdict: very good")
    page.get_by_role("link", name="Change an answer").click()
    page.get_by_role("link", name="Change: Can the plant meet").click()
    expect(page.get_by_role("button", name="Yes", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Don't know").click()
    sees(page, "Verdict: good")
    page.get_by_role("link", name="Why not").click()
    page.get_by_label("Why not").select_option("very good")
    page.get_by_role("button", name="Explain").click()
    expect(page.get_by_role("heading", name='It would be "very good" with this change')).to_be_visible()
    for tab in ("Why", "What if", "Verdict", "Report"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.get_by_text("<img src=x onerror=alert(1)>")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.problems == []
    assert all(address.startswith(url) for address in page.requested)


def test_double_click_back_reload_and_restart_lose_nothing(browser, serve):
    url, server = serve("production-system")
    page = start(browser, url)
    sees(page, "peak demand")
    page.get_by_role("button", name="Yes").click()
    sees(page, "breakdowns")
    # The second press of a double click, arriving after the next page has.
    box = page.get_by_role("button", name="Yes").bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.reload()
    sees(page, "breakdowns")
    page.get_by_role("button", name="No", exact=True).dblclick()
    sees(page, "inspection")
    page.go_back()
    sees(page, "breakdowns")
    server.kill()
    server.wait()
    serve("production-system", port=url.rpartition(":")[2])
    page.get_by_role("button", name="Don't know").click()
    sees(page, "inspection")
    [saved] = kbshell.saved_consultations()
    assert kbshell.resume(saved.file).answers == {"capacity": "yes", "breakdowns": "don't know"}


def test_choices_and_numbers_work_with_only_a_keyboard(browser, serve):
    page = start(browser, serve("trees")[0], "Until the verdict")
    for words in ("leaves needles", "bundles"):
        sees(page, words)
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    sees(page, "How many needles")
    page.keyboard.type("many\n")
    expect(page.get_by_role("alert")).to_contain_text("Use a number")
    page.get_by_role("textbox").fill("2")
    page.keyboard.press("Enter")
    sees(page, "Verdict: pine")


PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def saved_answers():
    [saved] = kbshell.saved_consultations()
    return kbshell.resume(saved.file).answers


def double_tap(page, control, pause, then):
    """The second tap lands on an answer of the next page, which is moved there if it isn't."""
    time.sleep(0.7)
    box = control.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.add_init_script(
        "addEventListener('DOMContentLoaded', () => { if (!sessionStorage.cover) return; delete sessionStorage.cover;"
        "document.querySelector('[value=no]').style = 'position: fixed; inset: 0; width: 100%' })"
    )
    page.evaluate("sessionStorage.cover = 1")
    page.touchscreen.tap(*spot)
    tapped = time.time()
    page.wait_for_selector("[value=no][style]")
    # The tap carries its own time, so that a slow machine can't stretch the pause.
    touch = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [{"x": spot[0], "y": spot[1]}]), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": tapped + pause})
    time.sleep(0.3)
    page.reload()
    sees(page, then)


def test_a_double_tap_answers_nothing_on_the_next_page(browser, serve):
    page = start(browser, serve("production-system")[0], **PHONE)
    double_tap(page, page.get_by_role("button", name="Yes"), 0.4, then="breakdowns")
    double_tap(page, page.get_by_role("link", name="Back"), 0.15, then="peak demand")
    page.get_by_role("link", name="My answers").click()
    double_tap(page, page.get_by_role("link", name="Change"), 0.3, then="peak demand")
    assert saved_answers() == {"capacity": "yes"}
    time.sleep(0.7)
    page.get_by_role("button", name="No", exact=True).tap()
    sees(page, "breakdowns")
    assert saved_answers() == {"capacity": "no"}


def test_a_number_is_corrected_kept_and_refused_without_surprises(browser, serve):
    url, _ = serve(write_kb("kb", {"size": (10,), "a": None, "b": None}, "1,yes,no,x\n20,no,no,y\n", categories="xy"))
    page = start(browser, url)
    page.get_by_role("textbox").fill("big")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Use a number")
    expect(page.get_by_role("textbox")).to_have_value("big")
    page.get_by_role("textbox").fill("0")
    page.keyboard.press("Enter")
    sees(page, "A?")
    page.go_back()
    expect(page.get_by_role("textbox")).to_have_value("0")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("textbox").fill("15")
    page.get_by_text("Keep this answer").click()
    sees(page, "A?")
    assert saved_answers() == {"size": 15}
    page.goto(page.url[:-1] + "b")
    expect(page.get_by_text("Keep this answer")).to_have_count(0)


@pytest.mark.parametrize(
    ("options", "typed", "recorded"),
    [
        (["0", "1", "2", "3 or more"], "2", "2"),
        (["red", "green"], "2", "green"),
        (["under 5", "5 to 10", "2.5"], "125", None),
        ([f"kind {letter}" for letter in "abcdefghijklmnop"], "12", None),
        ([str(number) for number in range(1, 31)], "12", None),
    ],
)
def test_a_digit_gives_the_option_that_it_names_or_none(browser, serve, options, typed, recorded):
    references = f"{options[0]},yes,x\n{options[1]},no,y\n"
    page = start(browser, serve(write_kb("kb", {"pick": options, "a": None}, references, categories="xy"))[0])
    sees(page, "Pick?")
    page.keyboard.type(typed)
    if recorded is None:
        page.keyboard.press("?")
    sees(page, "A?")
    assert saved_answers() == {"pick": recorded or "don't know"}


@pytest.mark.parametrize(("name", "prefix"), [("office.test", "/"), ("office.test", "/a/kb/"), ("localhost", "/kb/")])
def test_it_works_behind_a_default_proxy_and_refuses_other_sites(browser, serve, nginx, name, prefix):
    url, _ = serve("production-system")
    foreign = f"""<form method=post action="http://{name}:$server_port{prefix}start"><button>Go</button></form>"""
    elsewhere = f"location = /form {{ default_type text/html; return 200 '{foreign}'; }}"
    port = nginx(f"location {prefix} {{ proxy_pass {url}/; }} {elsewhere}")
    page = start(browser, public := f"http://{name}:{port}{prefix}")
    for words in ("peak demand", "breakdowns", "inspection", "pile up", "key machine"):
        sees(page, words)
        page.keyboard.press("y")
    for link in ("Why not", "Answers", "Change: Can the plant", "Keep this answer", "Start again"):
        page.get_by_role("link", name=link).click()
    sees(page, "Start a consultation")
    assert (page.problems, all(address.startswith(public) for address in page.requested)) == ([], True)
    page.goto(f"http://other.test:{port}/form")
    page.get_by_role("button").click()
    expect(page.get_by_text("Another site can't act on this one")).to_be_visible()
    assert len(kbshell.saved_consultations()) == 1


def test_an_assessment_in_russian_opens_into_its_parts(serve, browser):
    address, _ = serve("plant", "--language", "ru")
    page = browser.new_page()
    page.goto(address)
    page.get_by_role("button", name="Начать").click()
    for answer in ["3", "0,5", "д", "д", "н", "usually", "2", "н", "н", "12", "yearly", "д", "н"]:
        with page.expect_navigation():
            if answer in "дн":  # On a Russian keyboard, н is on the key that is marked Y.
                page.wait_for_load_state()
                page.dispatch_event("body", "keydown", {"key": answer, "code": {"д": "KeyL", "н": "KeyY"}[answer]})
            elif answer.isalpha():
                page.get_by_role("button", name=answer).click()
            else:
                page.fill("[name=number]", answer)
                page.keyboard.press("Enter")
    assert (page.inner_text("h1"), page.get_attribute("html", "lang")) == ("Вердикт: poor", "ru")
    page.get_by_role("link", name="Что улучшить").click()
    assert "сейчас: нет; цель: да" in " ".join(page.inner_text("main").split())
    page.get_by_role("link", name="Вердикт").click()
    page.get_by_role("link", name="Finance").click()
    assert page.inner_text("h2") == "Finance — poor"
    page.get_by_role("link", name="Are any debts overdue?").click()
    assert page.inner_text("[aria-pressed=true] span") == "Да"
