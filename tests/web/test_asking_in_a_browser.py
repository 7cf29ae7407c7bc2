import pytest
from serving import DESKTOP, PHONE, app_for, served
from trips import TRIPS, TRIPS_BOOK, trips_book

HOSTILE = "<img src=x onerror=alert(1)></textarea><script>alert(1)</script>"
CONTRAST = """element => {
  const light = colour => {
    const [r, g, b] = colour.match(/[0-9.]+/g).map(each => each / 255)
      .map(each => each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  let behind = element;
  while (getComputedStyle(behind).backgroundColor == "rgba(0, 0, 0, 0)") behind = behind.parentElement;
  const pair = [light(getComputedStyle(element).color), light(getComputedStyle(behind).backgroundColor)];
  return Math.max(...pair) / Math.min(...pair);
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "trips.md").write_text(f"{TRIPS}\n{HOSTILE.replace('<', '&lt;')}\n", encoding="utf-8")
    book = trips_book(folder, TRIPS_BOOK.replace("Do I need a porter?", f"'{HOSTILE}'"))
    with served(app_for([folder / "trips.md"], book)) as own:
        yield own


@pytest.fixture
def opened(browser, address):
    def open_page(question, size=DESKTOP, **options):
        page = browser.new_page(viewport=size, **options)
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(address)
        page.get_by_role("button", name=question).click()
        return page

    return open_page


def go_on(page, button="Continue"):
    page.get_by_role("button", name=button, exact=True).click()
    return heading(page)


def heading(page):
    return page.get_by_role("heading", level=1).inner_text()


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_a_list_is_added_to_corrected_and_worked_out(opened, address, size, scheme):
    page = opened("How much mileage", size, color_scheme=scheme)
    page.get_by_label("Yes").check()
    assert go_on(page) == "Which trips did you make?"
    for miles in ("10", "999", "far"):
        page.get_by_label("How far was it?").last.fill(miles)
        page.get_by_label("No", exact=True).last.check()
        go_on(page, "Add another" if miles != "far" else "Remove item 2")
    go_on(page)
    wrong = page.get_by_label("How far was it?").last
    assert (wrong.input_value(), wrong.get_attribute("aria-invalid")) == ("far", "true")
    assert "Enter a number, in miles" in page.inner_text(f"[id='{wrong.get_attribute('id')}-error']")
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    wrong.fill("16.09344 km")
    wrong.press("Enter")
    page.wait_for_selector("#source")
    assert (heading(page).startswith("£9 "), "from a reviewed rulebook" in page.inner_text("main")) == (
        True,
        True,
    )
    shown = page.locator("h1, p, a, mark, dt, button, .tag")
    assert min(shown.evaluate_all(f"all => all.map({CONTRAST})")) >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    assert all(each.startswith(address) for each in page.requested)


def test_only_what_matters_is_asked_and_back_reload_and_change_work(opened):
    page = opened("How much leave")
    page.get_by_label("Staff").check()
    assert go_on(page) == "When did you start?"
    page.go_back()
    assert page.get_by_label("Staff").is_checked()
    page.get_by_label("Manager").check()
    assert go_on(page).startswith("30 days")
    page.reload()
    page.get_by_role("link", name="step 1").click()
    assert (
        page.locator(":target").evaluate("tag => tag.previousElementSibling.innerText")
        == "Managers get 30 days"
    )
    page.get_by_role("link", name="Change your answer to: How many days did you carry over?").click()
    page.get_by_label("How many days").fill("2")
    assert go_on(page).startswith("32 days")
    page.get_by_role("link", name="Change your answer to: What is your grade?").click()
    page.get_by_label("Staff").check()
    go_on(page)
    for label, figure in (("Day", "31"), ("Month", "2"), ("Year", "2001")):
        page.get_by_label(label, exact=True).fill(figure)
    go_on(page)
    assert (page.get_by_label("Day", exact=True).input_value(), page.title().startswith("Error")) == (
        "31",
        True,
    )
    page.get_by_label("Month").fill("3")
    assert (go_on(page).startswith("30 days"), "31 March 2001" in page.inner_text(".answers")) == (True, True)
    page.emulate_media(media="print")
    assert [page.locator(each).first.is_visible() for each in ("h1", "mark", "dt", "button")] == [
        True
    ] * 3 + [False]


def test_the_keyboard_alone_gets_an_answer(opened):
    page = opened("car park")
    page.wait_for_selector("input")
    while page.evaluate("document.activeElement.type") != "radio":
        page.keyboard.press("Tab")
    for key in ("Space", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#source")
    assert heading(page) == "Yes."


def test_the_books_the_documents_and_the_persons_words_stay_text(opened):
    page = opened("<img")
    page.get_by_role("textbox").fill(f'">{HOSTILE}')
    go_on(page)
    assert (page.get_by_role("textbox").input_value(), page.locator("img, script").count()) == (
        f'">{HOSTILE}',
        0,
    )
    assert go_on(page, "I don't know").startswith("It depends")
    assert (page.inner_text("main").count(HOSTILE), page.locator("img, script").count()) == (2, 0)
