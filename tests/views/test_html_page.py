import pytest
from policies import CAN_I, FEES, GRANT

import onlyif

HOSTILE = "<img src=x onerror=\"document.title='run'\"></p><script>document.title='run'</script>"


@pytest.fixture
def opened(browser, cli, grant):
    def open_page(document, *arguments, width=1200):
        grant.write_text(document, encoding="utf-8")
        assert cli("ask", grant, *arguments, "--html", grant.with_suffix(".html")).exit_code == 0
        page = browser.new_page(viewport={"width": width, "height": 700})
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(grant.with_suffix(".html").as_uri())
        return page

    return open_page


@pytest.mark.parametrize("width", [1200, 340])
def test_each_condition_is_marked_in_the_source_by_more_than_colour(opened, width):
    page = opened(
        GRANT + "\n" + "x" * 300, "-q", CAN_I, "-f", "c1=no", "-f", "c3=yes", "-m", "local:small", width=width
    )
    assert page.inner_text("h1").startswith("It depends: yes if")
    assert page.locator("mark.satisfied").all_inner_texts() == ["you own your home"]
    assert page.locator("mark.contradicted").all_inner_texts() == ["you receive Pension Credit"]
    styles = page.eval_on_selector_all(
        "mark", "all => all.map(each => getComputedStyle(each).borderBottomStyle)"
    )
    assert {"solid", "double", "dashed"} <= set(styles)
    page.click("a[href='#c5']")
    assert page.inner_text(":target") == "c5 ? unknown"
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len(page.requested) == 1


def test_a_table_stays_a_table(opened):
    page = opened(FEES, "-q", "How much is the fee?", "-s", "I am 30.")
    assert page.locator("tr").count() == 4
    assert page.locator("td mark.satisfied").all_inner_texts() == ["16 to 64"]


def test_documents_and_users_words_stay_text(opened):
    document = GRANT.replace("your home", "your home " + HOSTILE.replace("<", "&lt;"))
    page = opened(document, "-q", f"{HOSTILE}. {CAN_I}", "-s", HOSTILE)
    assert page.locator("img, script").count() == 0
    assert HOSTILE in page.inner_text("article")
    assert page.inner_text("header").count(HOSTILE) == 2


def test_the_notebook_view_escapes_too():
    result = onlyif.ask(GRANT, CAN_I, facts={HOSTILE: True})
    result.conditions[0].because = result.conditions[0].quote.source = HOSTILE
    assert ("&lt;img" in result._repr_html_(), "<img" in result._repr_html_()) == (True, False)


def test_a_saved_page_is_not_overwritten(cli, grant):
    assert cli("ask", grant, "-q", CAN_I, "--html", grant).exit_code == 2
    assert grant.read_text() == GRANT
