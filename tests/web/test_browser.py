from playwright.sync_api import expect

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
    expect(page.get_by_role("heading", name="It would be very good with 1 change")).to_be_visible()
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
