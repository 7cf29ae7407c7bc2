"""Icons, accordions, tabs and tables, as real sites write them."""

import pytest

import onlyif
from onlyif.documents.text import read_text
from onlyif.documents.units import outline


def read(page):
    units = read_text(page, "page", format="html")
    for unit in units:
        assert unit.quote().text == page[unit.start : unit.end]
    return units


def with_cell(cell):
    cell = cell if cell.startswith("<td") else f"<td>{cell}"
    return f"<table><tr><th>Cover<th>Bronze<th>Gold<tr><td>Car{cell}<td>£5</table><p id=no hidden>No</p>"


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ('<img src="n.png" alt="No">', "No"),
        ('<img src="n.png" title="No">', "No"),
        (
            '<picture><img src="n.png" alt="It is not part of this plan"></picture>',
            "It is not part of this plan",
        ),
        ("<svg role=img><title>No</title><path/></svg>", "No"),
        ("<svg aria-labelledby=no><path/></svg>", "No"),
        ('<i class="fa fa-minus" aria-label="No"></i>', "No"),
        ('<i class="fa fa-times" title="No" aria-hidden="true"></i>', "No"),
        ('<i class="bi bi-x" aria-hidden="true"></i><span class="visually-hidden">No</span>', "No"),
        ('<span aria-hidden="true">✗</span><span class="sr-only">No</span>', "No"),
        ('<span aria-label="No"><svg aria-hidden="true"></svg></span>', "No"),
        ('<span role="img" aria-label="No">❌</span>', "No"),
        ('—<span class="sr-only">No</span>', "No"),
        ('<span role="img">❌</span>', "❌"),
        ('<td class="off" aria-label="No">', "No"),
        ('<img alt="Yes" hidden><img alt="No">', "No"),
        ('<del><img alt="Yes"></del><img alt="No">', "No"),
        ('<span aria-hidden="true">✗</span>', "✗"),
        ('<i class="fa-solid fa-circle-xmark"></i>', "✗"),
        ('<span class="glyphicon glyphicon-ok"></span>', "✓"),
        ('<span class="material-icons" aria-hidden="true">close</span>', "✗"),
        ('<svg><use href="sprite.svg#icon-check"/></svg>', "✓"),
        ('<span style="font-family:Wingdings">û</span>', "✗"),
        ("<input type=checkbox checked disabled>", "☒"),
        ("<input type=checkbox>", "☐"),
        ("<button>£9</button>", "£9"),
        ('<img alt="Not included"> abroad', "Not included abroad"),
        ('<img alt="Included"> Included', "Included"),
        ('£9 <img src="info.svg" alt="Details"><a href="/x"><img alt="PDF"></a>', "£9"),
        ('£9 <i class="fa fa-car"></i><span class="d-none">£8</span>', "£9"),
        ("<ol><li>a pass\n<li>a key</ol>", "1. a pass; 2. a key"),
    ],
)
def test_a_cell_says_what_it_shows(cell, words):
    row = read(with_cell(cell))[1]
    assert (row.labelled(), row.doubt) == (f"Cover: Car; Bronze: {words}; Gold: £5", None)


@pytest.mark.parametrize(
    "cell",
    [
        '<img src="y.png">',
        '<img src="y.png" alt="y.png">',
        '<svg><path d="M0 0"/></svg>',
        '<i class="ico ico-17"></i>',
        '<span class="on"></span><style>.on::before{content:"\\2713"}</style>',
        "&#xf00c;",
    ],
)
def test_an_icon_with_no_label_puts_its_row_in_doubt(cell):
    assert [bool(unit.doubt) for unit in read(with_cell(cell))] == [False, True]


@pytest.mark.parametrize("cell", ["", "<p class=c1><span class=c0></span>", '<img src="gap.gif" width=1>'])
def test_an_empty_cell_stays_empty(cell):
    row = read(with_cell(cell))[1]
    assert (row.labelled(), row.doubt) == ("Cover: Car; Gold: £5", None)


def test_an_icon_that_denies_an_entry_of_a_list_is_read():
    page = (
        '<ul><li><i class="fa fa-check"></i> Fire<li><i class="fa fa-times"></i> Flood'
        '<li><svg aria-hidden="true"/><span class="sr-only">Not covered:</span> Theft</ul>'
        '<p><img alt="A house"> Ages <img class=emoji alt="≥"> 18'
    )
    assert outline(read(page)) == "- Fire\n- ✗ Flood\n- Not covered: Theft\nAges ≥ 18"


@pytest.mark.parametrize(
    ("first", "second", "in_doubt"),
    [
        ("<li><img src=a1.png>", "<li><img src=a2.png>", ["Fire", "Flood"]),
        ("<li><svg><path d='M1 6'/></svg>", "<li><svg><path d='M2 2'/></svg>", ["Fire", "Flood"]),
        ("<li><i class='fa fa-check'></i>", "<li><img src=a2.png alt=''>", ["Flood"]),
        ("<li><img src=/red-cross.png>", "<li><img src=/red-cross.png>", ["Fire", "Flood"]),
        ("<li>", "<li class=out>", ["Flood"]),
        ("<li class=tick>", "<li class=cross>", ["Flood"]),
        ("<li><img src=dot.png>", "<li><img src=dot.png>", []),
        ("<li class='point first'>", "<li class='point last'>", []),
        ("<li><a href=/a><img src=a1.png></a>", "<li><a href=/b><img src=a2.png></a>", []),
    ],
)
def test_an_unlabelled_icon_in_a_list_is_a_bullet_only_if_nothing_says_otherwise(first, second, in_doubt):
    style = "<style>.out::before { content: '✗' } .point::before { content: '>' }</style>"
    units = read(f"{style}<ul>{first}Fire{second}Flood</ul>")
    assert [unit.text for unit in units] == ["Fire", "Flood"]
    assert [unit.text for unit in units if unit.doubt] == in_doubt


TITLE, BODY = "What is not covered", "<p>Floods are not covered.</p>"


@pytest.mark.parametrize(
    "widget",
    [
        f"<button>{TITLE}</button><div hidden>{BODY}</div>",
        f'<button class="accordion">{TITLE}</button><div class="panel">{BODY}</div>',
        f'<h3><button aria-expanded="false">{TITLE}</button></h3><div style="display:none">{BODY}</div>',
        f"<div><div><button><h4>{TITLE}</h4><svg/></button></div><div class=d-none>{BODY}</div></div>",
        f'<div role="button" tabindex="0">{TITLE}</div><div aria-hidden="true">{BODY}</div>',
        f'<h3 onclick="flip(this)">{TITLE}</h3><div hidden>{BODY}</div>',
        f'<div><h3>{TITLE}</h3><button aria-label="Open"></button></div><div hidden>{BODY}</div>',
        f'<a data-bs-toggle="collapse" href="#x">{TITLE}</a><div class="collapse" id="x">{BODY}</div>',
        f'<a href="javascript:void(0)">{TITLE}</a><div class="hidden">{BODY}</div>',
        f'<ul class="nav"><li><a href="#x">{TITLE}</a></ul><div id="x" hidden>{BODY}</div>',
        f"<button onclick=\"show('x')\">{TITLE}</button><hr><div><div id=x hidden>{BODY}</div></div>",
        f'<div x-data><button @click="on=!on">{TITLE}</button><div style="display: none;">{BODY}</div></div>',
        f'<div class="faq"><section><h3>{TITLE}</h3><div hidden>{BODY}</div></section></div>',
        f"<div class=accordion><input type=checkbox id=x><label for=x>{TITLE}</label><div>{BODY}</div></div>",
        f"<nav><button role=tab id=t>{TITLE}</button></nav><div aria-labelledby=t hidden>{BODY}</div>",
        f"<div role=tablist><b role=tab>{TITLE}</b></div><div role=tabpanel hidden>{BODY}</div>",
        f"<ul><li><button>{TITLE}</button><div hidden>{BODY}</div></ul>",
        f"<div><button>{TITLE}</button></div><div><div><div hidden>{BODY}</div></div></div>",
        f"<details><summary>{TITLE}</summary>{BODY}</details>",
    ],
    ids=range(19),
)
def test_a_closed_panel_is_read_under_its_title(widget):
    units = read(f"<main><h1>Home</h1><p>We cover your home.</p>{widget}</main>")
    assert outline(units) == f"# Home\nWe cover your home.\n# {TITLE}\nFloods are not covered."
    assert not any(unit.doubt or unit.unread for unit in units)


def test_each_tab_heads_its_own_panel_and_nothing_after_it():
    page = (
        "<h2>Plans</h2><button role=tab aria-controls=a>Gold</button><button role=tab aria-controls=b>Bronze"
        "</button><div id=a><p>Cars.</div><div id=b hidden><h2>Abroad</h2><p>No cars.</div><p>Call us."
    )
    assert [(unit.text, unit.headings) for unit in read(page) if unit.kind != "heading"] == [
        ("Cars.", ["Plans", "Gold"]),
        ("No cars.", ["Plans", "Bronze", "Abroad"]),
        ("Call us.", ["Plans"]),
    ]


@pytest.mark.parametrize("prompt", ["Read more", "Show the conditions", "+"])
def test_a_prompt_does_not_part_a_list_from_its_lead_in(prompt):
    units = read(f"<p>You can if:</p><button>{prompt}</button><ul hidden><li>you are 18</ul>")
    assert [(unit.text, unit.parent) for unit in units] == [("You can if:", None), ("you are 18", 0)]


OLD = "The fee was £4 until May."


@pytest.mark.parametrize(
    "page",
    [
        f"<p>Pay £5.</p><div hidden>{OLD}</div>",
        f"<button>Print</button><p>Pay £5.</p><div hidden>{OLD}</div>",
        f"<p>Pay £5.</p><button hidden>Old fees</button><div hidden>{OLD}</div>",
        f"<p>Pay £5.</p><button type=submit>Send</button><div hidden>{OLD}</div>",
        f"<p>Pay £5.</p><button>Send</button><div role=alert hidden>{OLD}</div>",
        f'<div class="accordion-body"><p>Pay £5.</p><p hidden>{OLD}</p></div>',
        f"<button>More</button><div hidden><p>Pay £5.<p hidden>{OLD}<p><s>{OLD}</s></div>",
        f'<p class="d-none d-md-block">Pay £5.<p class="d-none d-print-block">{OLD}',
    ],
    ids=range(8),
)
def test_what_no_click_shows_stays_out(page):
    assert [(unit.text, unit.doubt, unit.unread) for unit in read(page)] == [("Pay £5.", None, None)]


def test_a_heading_whose_whole_text_is_hidden_is_a_doubt():
    units = read(f"<p>Pay £5.</p><h2>Exclusions</h2><div hidden>{OLD}</div>")
    assert (outline(units), "hidden" in units[0].unread) == ("Pay £5.\n# Exclusions", True)


def test_a_second_hidden_part_under_one_button_is_a_doubt():
    units = read(f"<div><button>Fees</button><p hidden>Pay £5.</p><p hidden>{OLD}</p></div>")
    assert (outline(units), "hidden" in units[0].unread) == ("# Fees\nPay £5.", True)


def test_a_hidden_row_is_a_doubt_and_a_collapsed_one_is_read():
    page = "<table><tr><th>Age<th>Fee<tr><td>Child<td hidden>£1<td>£2<tr {}><td>Adult<td>£4</table>"
    _, child = read(page.format("hidden"))
    assert (child.labelled(), "hidden rows" in child.doubt) == ("Age: Child; Fee: £2", True)
    *_, adult = read(page.format('class="collapse" hidden'))
    assert (adult.labelled(), adult.doubt) == ("Age: Adult; Fee: £4", None)


def test_a_table_of_roles_and_a_table_in_a_cell_keep_their_headers():
    roles = (
        "<div role=table><div role=row><b role=columnheader>Age</b><b role=columnheader>Fee</b></div>"
        "<div role=rowgroup><div role=row><b role=cell>Child</b><b role=cell>£2</b></div></div></div>"
    )
    assert read(roles)[-1].labelled() == "Age: Child; Fee: £2"
    nested = f"<table><tr><th>Pool<th>Price<tr><td>Lido<td>{roles}</table>"
    assert read(nested)[-1].labelled() == "Pool: Lido; Price Age: Child; Price Fee: £2"


def test_a_stacked_fraction_is_a_doubt():
    (unit,) = read("<p>It is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> of pay.")
    assert "equation" in unit.doubt


def test_a_markdown_task_list_keeps_its_boxes():
    units = read_text("- [x] Fire\n- [ ] Flood\n\n1. [X] Theft, for [x] days", "cover")
    assert [unit.text for unit in units] == ["☒ Fire", "☐ Flood", "☒ Theft, for [x] days"]


def test_a_picture_alone_in_a_markdown_cell_is_its_label_or_a_doubt():
    _, car, van = read_text("|Cover|Gold|\n|-|-|\n|Car| ![No](n.png) |\n|Van|![](y.png)|", "plans")
    assert (car.labelled(), car.doubt, "no label" in van.doubt) == ("Cover: Car; Gold: No", None, True)


@pytest.mark.parametrize(("first", "second", "is_yes"), [("☒", "☐", False), ("", "✗", False), ("", "", True)])
def test_the_local_model_does_not_say_yes_to_an_entry_that_is_marked_as_left_out(first, second, is_yes):
    page = (
        f"<p>You can join if you are one of these:<ul><li>{first} salaried staff<li>{second} seasonal staff"
    )
    result = onlyif.ask(page, "Can I join?", scenario="I am seasonal staff.", model="local:small")
    assert (result.is_yes, any("check boxes" in each for each in result.warnings)) == (is_yes, not is_yes)
