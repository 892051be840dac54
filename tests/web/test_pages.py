"""What makes the pages easy to use, in a real browser."""

from pathlib import Path

from playwright.sync_api import expect
from support import imported, write_kb, yes_no_table

import kbshell

PHONE = {"width": 360, "height": 700}


def started(browser, url):
    page = browser.new_page(viewport=PHONE)
    page.goto(url)
    page.get_by_label("All of them").check()
    page.get_by_role("button", name="Start").click()
    return page


def answer(page, *labels):
    for label in labels:
        with page.expect_navigation():
            page.get_by_role("button", name=label, exact=True).click()


def is_as_wide_as_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_options_are_shown_as_written_and_a_long_list_narrows_by_typing(browser, serve):
    places = [*(f"site {n}" for n in range(28)), "São Paulo", "site 10 north"]
    questions = {"tool": ["pH meter", "electrophotometrically"], "place": places, "acidity": (7,)}
    folder = write_kb("kb", questions, rules="conclude(x) :- answer(place, 'São Paulo').\nconclude(y).")
    page = started(browser, serve(folder)[0])
    assert page.get_by_text("electrophotometrically").evaluate("word => word.offsetHeight") < 40
    answer(page, "pH meter")
    page.get_by_role("link", name="Why this question?").click()
    expect(page.get_by_text("if any other answer")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("site 1")
    expect(page.locator("#answer button:visible")).to_have_count(13)
    page.get_by_role("searchbox").fill("sao")
    page.keyboard.press("Enter")
    page.locator("[name=number]").fill("sour")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text('"sour" is not an answer to this question.')
    expect(page.locator("[name=number]")).to_have_value("sour")
    answer(page, "Don't know")
    expect(page.get_by_role("heading", level=1)).to_have_text("Verdict: x")


def test_the_keys_y_and_n_work_in_a_russian_layout(browser, serve):
    page = started(browser, serve("trees")[0])
    keyboard = page.context.new_cdp_session(page)
    for letter, code in (("н", "KeyY"), ("т", "KeyN")):
        page.wait_for_load_state()
        with page.expect_navigation():
            keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": letter, "code": code})
    assert kbshell.resume(kbshell.saved_consultations()[0].file).answers == {"needles": "yes", "bundled": "no"}


def test_the_start_page_offers_to_continue_until_there_is_a_result(browser, serve):
    url, _ = serve("production-system")
    page = started(browser, url)
    answer(page, "Yes", "No")
    page.goto(url)
    page.get_by_role("link", name="Continue it").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("inspection")
    answer(page, "Yes", "No", "Yes")
    page.goto(url)
    expect(page.get_by_role("link", name="Continue it")).to_be_hidden()


def test_why_fits_a_screen_and_proofs_and_changes_are_a_tap_away(browser, serve):
    kb = imported(yes_no_table(6, 200, lambda row: "both" if row[0] and row[1] else "not"), "cases")
    (kb.folder / "rules.pl").write_text('odd :- yes(q5).\nsays(odd, "pH is odd").')
    page = started(browser, serve(kb.folder)[0])
    answer(page, *["Yes"] * 6)
    page.get_by_role("link", name="Why", exact=True).click()
    expect(page.get_by_role("link", name="The full proof")).to_be_in_viewport()
    expect(page.get_by_text("because")).to_be_hidden()
    page.get_by_text("pH is odd", exact=True).click()
    expect(page.get_by_text("because")).to_be_visible()
    page.get_by_role("link", name="The full proof").click()
    expect(page.get_by_text("(rules.pl, line 1)")).to_be_visible()
    page.get_by_role("link", name="The scores").click()
    expect(page.get_by_role("rowheader", name="both", exact=True)).to_be_visible()
    page.get_by_role("link", name="Why not").click()
    page.get_by_role("listitem").get_by_role("link").click()
    answer(page, "No")
    expect(page.get_by_role("heading", level=1)).to_have_text("Verdict: not")


def test_a_report_can_be_downloaded_printed_and_left_and_a_long_link_does_not_widen_it(browser, serve):
    folder = write_kb("kb", {"a": None}, rules="conclude(x) :- yes(a).")
    settings = folder / "kb.toml"
    settings.write_text(settings.read_text().replace("A?", f"See https://example.test/{'x' * 300} first?"))
    page = started(browser, serve(folder)[0])
    answer(page, "Yes")
    page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    saved = Path(download.value.path()).read_text("utf-8")
    assert ("Verdict: x" in saved, "/c/" in saved, "<script" in saved) == (True, False, False)
    page.evaluate("window.print = () => { document.title = 'printed' }; 0")
    page.get_by_role("button", name="Print").click()
    assert page.title() == "printed"
    page.emulate_media(media="print")
    assert is_as_wide_as_the_screen(page)
    expect(page.get_by_role("link", name="Download")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Verdict: x")


def test_weights_are_readable_on_a_phone_and_many_are_left_off_paper(browser, cli):
    cli("report", "bread", "-o", "kb.html")
    page = browser.new_page(viewport=PHONE)
    page.goto(Path("kb.html").resolve().as_uri())
    page.emulate_media(media="print")
    expect(page.locator("details")).to_be_hidden()
    page.emulate_media(media="screen")
    page.locator("summary").click()
    assert page.get_by_role("columnheader", name="dead yeast").bounding_box()["width"] > 40
    assert is_as_wide_as_the_screen(page)
