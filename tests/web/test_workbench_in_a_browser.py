import httpx
import pytest
from owners import plants
from playwright.sync_api import expect

import kbshell


def enter(browser, link, **options):
    page = browser.new_context(**options).new_page()
    page.requested, page.problems = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: page.problems.append(error))
    page.goto(link)
    return page


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def sign(page, question):
    return page.locator("main").get_by_label(question, exact=True)


def save(page):
    click(page, "Save…", "link")
    click(page, "Save")
    expect(page.get_by_text("Saved. New consultations use this version.")).to_be_visible()


def consult(page, url, subject, answers):
    page.goto(url)
    page.get_by_label("Who or what").fill(subject)
    page.get_by_label("All of them").check()
    click(page, "Start")
    for answer in answers:
        if answer.isdecimal():
            page.get_by_role("textbox").fill(answer)
        click(page, "Next" if answer.isdecimal() else answer)
    return page.get_by_role("heading", level=1)


def test_a_key_is_built_from_nothing_answered_found_wrong_and_corrected(browser, serve):
    url, process = serve("birds", "--edit")
    page = enter(browser, process.link)
    page.get_by_label("Title").fill("Garden birds")
    page.get_by_label("Categories", exact=True).fill("robin\nblackbird\nsparrow")
    page.get_by_label("Questions").fill("Red breast?\nColour? black, brown, grey\nLength? number in cm")
    click(page, "Create it")
    click(page, "Describe it", "link")
    sign(page, "Red breast?").select_option("always yes")
    click(page, 'Apply, and go on to "blackbird"')
    page.get_by_role("checkbox", name="black").check()
    sign(page, "Length?").get_by_label("Lower end", exact=True).fill("20")
    click(page, 'Apply, and go on to "sparrow"')
    sign(page, "Red breast?").select_option("no")
    for colour in ("brown", "grey"):
        page.get_by_role("checkbox", name=colour).check()
    sign(page, "Colour?").get_by_label("How often").select_option("usually")
    save(page)
    expect(page.get_by_role("region", name="sparrow")).to_contain_text("Colour? usually brown or grey")

    visitor, under_way, hen = browser.new_page(), browser.new_page(), ["No", "brown", "25"]
    expect(consult(visitor, url, "Hen by the shed", hen)).to_have_text("Verdict: sparrow")
    visitor.get_by_text("Did you find out").click()
    visitor.get_by_label("It really was").select_option("blackbird")
    visitor.get_by_role("button", name="Tell the expert").click()
    expect(visitor.get_by_text("Thank you.")).to_be_visible()
    consult(under_way, url, "", hen[:2])

    click(page, "Consultations", "link")
    expect(page.get_by_text("No outcome has been recorded yet.")).to_be_visible()
    click(page, "Hen by the shed", "link")
    click(page, "Accept")
    click(page, "Keep as a test")
    expect(page.locator("aside")).to_contain_text(
        'The test in row 2 ("Hen by the shed") expects blackbird, and gets sparrow.'
    )
    page.get_by_role("link", name="Try these answers on the draft").click()
    expect(page.locator("#tried")).to_contain_text("Verdict: sparrow")
    save(page)
    click(page, "Edit row 3 of blackbird", "link")
    page.get_by_role("checkbox", name="brown").check()
    click(page, "Categories", "link")
    click(page, "Edit row 4 of sparrow", "link")
    sign(page, "Length?").get_by_label("Upper end", exact=True).fill("17")
    click(page, "Apply")
    for shown in ("It mends 1 test", "It mends 1 past consultation", "Verdict: blackbird", "1 of 1 test passes"):
        expect(page.locator("aside")).to_contain_text(shown)
    expect(consult(visitor, url, "", hen)).to_have_text("Verdict: sparrow")
    save(page)

    expect(consult(visitor, url, "", hen)).to_have_text("Verdict: blackbird")
    under_way.get_by_role("textbox").fill("25")
    click(under_way, "Next")
    expect(under_way.get_by_role("heading", level=1)).to_have_text("Verdict: sparrow")
    click(page, "Consultations", "link")
    expect(page.get_by_role("link", name="blackbird was taken for sparrow (1)")).to_be_visible()
    assert page.problems == []
    assert all(address.startswith(url) and "token" not in address for address in page.requested[1:])


def test_typing_outlasts_a_reload_a_restart_and_a_double_click(browser, serve):
    url, process = serve(plants(), "--edit")
    page = enter(browser, process.link)
    page.get_by_label("Add categories").fill("frost")
    click(page, "Add")
    expect(page.get_by_label("Add categories")).to_be_empty()
    click(page, "Describe it", "link")
    page.get_by_role("checkbox", name="sun").check()
    sign(page, "Leaves crisp?").select_option("usually yes")
    page.reload()
    expect(page.get_by_text("what you typed before")).to_be_visible()
    process.kill()
    process.wait()
    _, process = serve("plants", "--edit", port=httpx.URL(url).port)
    address = page.url
    click(page, "Apply")
    expect(page.get_by_text("This page is for the owner")).to_be_visible()
    page.goto(process.link)
    page.goto(address)
    page.get_by_role("button", name="Apply", exact=True).dblclick()
    expect(page.get_by_text("2 unsaved edits")).to_be_visible()
    save(page)
    [frost] = kbshell.draft("plants").references[3:]
    assert (frost.category, list(frost.answers.values())) == ("frost", ["", "usually yes", "sun", ""])


def test_two_tabs_are_asked_about_a_clash(browser, serve):
    one = enter(browser, serve(plants(), "--edit")[1].link)
    other = one.context.new_page()
    other.goto(one.url)
    for page in (one, other):
        click(page, "Name and advice", "link")
    for page, advice in ((one, "Let it dry."), (other, "Repot it.")):
        page.get_by_label("Advice").fill(advice)
        click(page, "Apply")
    expect(other.get_by_role("alert").get_by_role("row", name="Advice Repot it. Let it dry.")).to_be_visible()
    click(other, "Use mine")
    expect(other.get_by_label("Advice")).to_have_value("Repot it.")
    click(other, "Undo")
    expect(other.get_by_label("Advice")).to_have_value("Let it dry.")


def test_a_reference_by_keyboard_alone(browser, serve):
    page = enter(browser, serve(kbshell.copy("bread", "loaf"), "--edit")[1].link)
    click(page, "Add a reference", "link")
    question = next(each for each in reversed(kbshell.load("loaf").questions) if each.is_binary)
    page.keyboard.type(question.text)
    page.keyboard.press("Enter")
    page.keyboard.type("u")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("region").first).to_contain_text(f"{question.text} usually yes")


@pytest.mark.parametrize("example", ["bread", "plant/finance", "production-system"])
def test_applying_an_untouched_form_changes_nothing_even_without_scripts(browser, serve, example):
    folder = kbshell.copy(example.partition("/")[0], "mine") / example.partition("/")[2]
    url, process = serve(folder, "--edit")
    page, draft = enter(browser, process.link, java_script_enabled=False), kbshell.draft(folder)
    forms = [f"reference?key={each.id}" for each in draft.references[:6]] + ["settings", "normals"]
    for form in forms + [f"question?key={each.id}" for each in draft.form.questions[:6]]:
        page.goto(f"{url}/edit/{form}")
        click(page, "Apply")
        assert (form, page.get_by_role("status").all_inner_texts(), page.get_by_role("alert").count()) == (
            form,
            ["All saved"],
            0,
        )


def test_it_works_behind_a_proxy_under_a_path(browser, serve, nginx):
    url, process = serve(plants(), "--edit")
    port = nginx(f"location /advice/ {{ proxy_pass {url}/; }}")
    page = enter(browser, process.link.replace(url, f"http://office.test:{port}/advice"))
    page.get_by_label("Add categories").fill("frost")
    click(page, "Add")
    expect(page.locator("aside")).to_contain_text("Not described yet: frost")
    assert {cookie["path"].rstrip("/") for cookie in page.context.cookies()} == {"/advice"}


def test_a_refused_form_can_be_left_and_back_brings_no_sent_typing_back(browser, serve):
    page = enter(browser, serve(plants(), "--edit")[1].link)
    click(page, "Settings", "link")
    page.get_by_label("Method").select_option("points")
    click(page, "Questions", "link")
    expect(page.get_by_role("alert")).to_contain_text("oints need the least total")
    click(page, "Categories", "link")
    click(page, "Add a reference", "link")
    sign(page, "Soil wet?").select_option("no")
    click(page, "Apply")
    page.go_back()
    expect(sign(page, "Soil wet?")).to_have_value("")
    click(page, "Settings", "link")
    expect(page.get_by_label("Method")).to_have_value("points")
