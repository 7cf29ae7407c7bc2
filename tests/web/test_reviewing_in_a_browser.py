import pytest
from library import BOOK, POLICY, read, write
from reviewing import SECRET
from serving import DESKTOP, PHONE, app_for, served
from trips import TRIPS, TRIPS_BOOK

from onlyif.loading import load_rule

HOSTILE = "</textarea><img src=x onerror=alert(1)>"
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_keyboard(page, words):
    """Tabs to the link or button that starts with those words, and presses it."""
    for _ in range(200):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.closest('a, button')?.textContent ?? ''").startswith(words):
            break
    else:
        pytest.fail(f"The keyboard never reaches {words}.")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    while page.inner_text("h1") == "Working on it":
        page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator("img").count() == 0
    unlabelled = "all => all.filter(each => !each.labels.length).map(each => each.name)"
    assert page.eval_on_selector_all("input:not([type=hidden]), select, textarea", unlabelled) == []


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_a_book_is_made_reviewed_and_put_to_use(browser, size, scheme):
    write("policy.md", f"{POLICY}\n{HOSTILE.replace('<', '&lt;')}\n")
    page = browser.new_page(
        viewport=size, color_scheme=scheme, permissions=["clipboard-read", "clipboard-write"]
    )
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    with served(app_for(["policy.md"], "book.yaml", secret=SECRET)) as address:
        page.goto(f"{address}/review?key={SECRET}")
        page.get_by_role("button", name="Copy").click()
        page.get_by_text("Copied.").wait_for()
        assert HOSTILE in page.evaluate("navigator.clipboard.readText()")
        page.get_by_label("whole reply").fill(BOOK)
        by_keyboard(page, "Use this reply")
        by_keyboard(page, "Reword it")
        page.get_by_label("The ruling").fill(HOSTILE)
        page.get_by_label("What it comes to").fill("min(days_late * 2, 30")
        by_keyboard(page, "Save")
        assert page.get_by_label("What it comes to").get_attribute("aria-invalid") == "true"
        page.get_by_label("What it comes to").fill("min(days_late * 3, 30)")
        by_keyboard(page, "Save")
        assert "Some people get another answer" in page.inner_text("main")
        by_keyboard(page, "Save this change")
        by_keyboard(page, "Approve")
        page.get_by_role("link", name="The book", exact=True).click()
        page.get_by_role("link", name="in the policy").filter(has_text="18 or over").click()
        assert page.inner_text(":target") == "adult"
        page.get_by_role("link", name="To do", exact=True).click()
        by_keyboard(page, "I have reviewed it")
        by_keyboard(page, "Asking pages")
        assert "Can I borrow a drill?" in page.inner_text("main")
    line = load_rule("book.yaml").book.values["late_charge"]
    assert (line.formula, line.ruling, line.approved) == ("min(days_late * 3, 30)", HOSTILE, True)
    assert [each for each in requested if not each.startswith(address)] == []


def test_with_no_script_a_person_is_kept_and_a_sheet_downloaded(browser):
    write("policy.md", TRIPS)
    write("book.yaml", TRIPS_BOOK)
    write("staff.csv", "id,Job,Start date\nA1,manager,2020-01-31\n")
    page = browser.new_page(viewport=PHONE, java_script_enabled=False)

    def press(words):
        page.get_by_role("button", name=words).first.click()
        while page.inner_text("h1") == "Working on it":
            page.reload()

    with served(app_for(["policy.md"], "book.yaml", secret=SECRET)) as address:
        page.goto(f"{address}/review?key={SECRET}")
        page.goto(f"{address}/review/try/mileage")
        page.get_by_label("permanent").select_option("Yes")
        for miles in ("999", "10"):
            press("Add an")
            page.get_by_label("How far").last.fill(miles)
            page.get_by_label("Did you cycle?").last.select_option("No")
        press("Remove item 1")
        press("See their outcome")
        press("Keep as an example")
        page.get_by_role("link", name="Staff list").click()
        page.get_by_label("The list of people").set_input_files("staff.csv")
        press("Upload")
        page.get_by_label("What is your grade?").select_option("Job")
        press("Make a CSV")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download staff-decided.csv").click()
        assert "A1,manager,2020-01-31,30," in read(download.value.path())
    (kept,) = load_rule("book.yaml").book.examples
    assert (kept.facts["trips"], kept.expect) == ([{"miles": "10", "by_bike": "false"}], "£4.50")
