"""Which HTML element figma_code makes of a layer."""

import re
from html.parser import HTMLParser

import pytest

from tests.support.made_up import node, solid, text
from tests.support.render import files_of
from tests.support.render.specimens import WHITE, auto, button, instance, paint, rect, sized

PAINTED = {"fills": paint(WHITE)}
PROSE = "A sentence that is long enough to be the body of the page, and then some more."


def elements_of(*layers, box=(0, 0, 100, 100), mode="VERTICAL"):
    """The attributes of each element and its `tag`, by layer id; by tag for one that is no layer."""
    elements = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            elements[dict(attributes).get("data-node", tag)] = {"tag": tag, **dict(attributes)}

    Reader().feed(files_of(auto(mode, *layers, box=box), ids=True)["index.html"])
    return elements


def assert_tags(elements, **wanted):
    assert {name: elements[name]["tag"] for name in wanted} == wanted


def row(*children, **fields):
    return auto("HORIZONTAL", *children, **fields)


def column(*children, **fields):
    return auto("VERTICAL", *children, **fields)


def test_a_screen_has_landmarks():
    links = [instance("Nav item", text(name), id=name) for name in ("Home", "Shop")]
    header = row(row(*links, name="Navigation", id="nav"), name="Site header", id="top")
    parts = [column(text(PROSE), id=name) for name in ("one", "two")]
    elements = elements_of(header, *parts, column(text("Bye"), name="Footer", id="end"), box=(0, 0, 1200, 800))
    assert_tags(elements, top="header", nav="nav", Home="a", main="main", one="section", end="footer")


def test_the_one_part_beside_a_sidebar_is_main():
    parts = column(text("Menu"), name="Sidebar", id="side"), column(text(PROSE), id="rest")
    assert_tags(elements_of(*parts, box=(0, 0, 1200, 800), mode="HORIZONTAL"), side="aside", rest="main")


def test_short_labels_in_a_header_or_footer_are_links():
    def labels(*said):
        return row(*(text(each, id=each) for each in said), id=said[0] + "s")

    footer = row(labels("Term", "Privacy"), labels("Copyright.", "Acme"), name="Footer")
    elements = elements_of(labels("Red", "Blue"), footer)
    assert_tags(elements, Terms="nav", Term="a", Privacy="a", Acme="p", Reds="div", Red="p")


def test_headings_go_by_size_and_a_card_has_a_title():
    elements = elements_of(
        text("Welcome", {"fontSize": 48, "fontWeight": 700}, id="big"),
        text("News", {"fontSize": 24, "fontWeight": 600}, id="medium"),
        column(text("Fast", {"fontSize": 18, "fontWeight": 600}, id="title"), text(PROSE, id="body")),
        column(text("$12.4k", {"fontSize": 24, "fontWeight": 600}, id="figure"), text("Revenue")),
        column(text("Ada", {"fontWeight": 600}, id="author"), text("Today")),
        box=(0, 0, 1200, 800),
    )
    assert_tags(elements, big="h1", medium="h2", title="h3", body="p", figure="p", author="p")


def test_buttons_links_and_lists():
    def pill(height, name):
        return row(text("Go on"), id=name, box=(0, 0, 90, height), cornerRadius=8, **sized("HUG", "HUG"), **PAINTED)

    elements = elements_of(
        column(*(instance("List item", text(name), id=name) for name in "ab"), id="items"),
        column(text("Milk", id="milk"), text("Tea"), name="Shopping list", id="texts"),
        row(button("Go", id="go"), button("Stop"), name="Button group", id="group"),
        node("FRAME", text("Docs"), id="docs", interactions=[{"actions": [{"type": "URL", "url": "example.com"}]}]),
        text("We sent you a link", id="sent"),
        pill(40, "unnamed"),
        pill(22, "badge"),
    )
    assert_tags(elements, items="ul", a="li", texts="ul", milk="li", group="div", go="button", docs="a", sent="p")
    assert_tags(elements, unnamed="button", badge="div")


def test_a_field_is_labelled_by_its_caption():
    elements = elements_of(
        column(text("Password"), row(text("Secret", id="secret"), name="Input", id="box", **PAINTED), id="field"),
        row(text("you@example.com", id="email"), name="Input", id="alone", **PAINTED),
        row(text("Small", id="size"), name="Field / Select", **PAINTED),
        row(text("Two\nlines", id="long"), name="Input", **PAINTED),
    )
    assert_tags(elements, field="label", box="span", secret="input", alone="label", size="select", long="textarea")
    assert [elements[name].get("type") for name in ("secret", "email")] == ["password", "email"]
    assert [elements[name].get("aria-label") for name in ("secret", "email")] == [None, "you@example.com"]


@pytest.mark.parametrize("name", ["Search results", "Dropdown item", "Input hint"])
def test_what_lies_beside_a_field_is_no_field(name):
    assert_tags(elements_of(row(text("Words", id="words"), name=name, **PAINTED)), words="p")


def test_a_checkbox_is_checked_if_its_box_has_a_mark():
    def choice(name, parts):
        box = node("FRAME", *(rect((0, 0, 8, 8)) for _ in range(parts)), name="Checkbox", box=(0, 0, 16, 16), id=name)
        return row(box, text("Agree"), id=name + "_row")

    elements = elements_of(choice("off", 1), choice("on", 2))
    assert_tags(elements, off="input", off_row="label")
    assert ("checked" in elements["off"], "checked" in elements["on"]) == (False, True)


def test_a_mark_that_is_faded_out_checks_nothing():
    mark = node("FRAME", rect((0, 0, 8, 8)), box=(0, 0, 8, 8), opacity=0)
    box = node(
        "FRAME", rect((0, 0, 16, 16), fills=[solid(1, 1, 1)]), mark, name="Checkbox", box=(0, 0, 16, 16), id="box"
    )
    elements = elements_of(row(box, text("Agree")))
    assert_tags(elements, box="input")
    assert "checked" not in elements["box"]


def test_sibling_radios_form_a_group_unless_several_are_checked():
    def group(key, *marks):
        def radio(index, parts):
            dots = (rect((0, 0, 8, 8)) for _ in range(parts))
            return row(node("FRAME", *dots, name="Radio", box=(0, 0, 16, 16), id=f"{key}{index}"), text("Yes"))

        return column(*(radio(*each) for each in enumerate(marks)), name="Delivery")

    elements = elements_of(group("a", 2, 1), group("b", 1, 1), group("c", 2, 2))
    names = [elements[key + index].get("name") for key in "abc" for index in "01"]
    assert names == ["delivery", "delivery", "delivery-2", "delivery-2", None, None]


def test_tables_and_dialogs_have_roles():
    head = row(text("Name", id="name"), text("Total"), name="Header", id="head")
    table = column(head, row(row(text("One"), id="cell"), text("2")), name="Orders table", id="table")
    elements = elements_of(column(table, name="Export dialog", id="dialog"))
    roles = [elements[name]["role"] for name in ("dialog", "table", "head", "name", "cell")]
    assert roles == ["dialog", "table", "row", "columnheader", "cell"]


def test_a_table_holds_its_groups_of_rows():
    def line(key, name="Row"):
        return row(text("One", id=f"{key}-cell"), text("2"), name=name, id=key)

    body = column(line("a"), line("b"), name="Table body", id="body")
    for head in (line("top", "Head"), column(line("top"), name="Table head")):
        elements = elements_of(column(head, body, name="Table", id="table"))
        roles = [elements[name].get("role") for name in ("table", "top", "top-cell", "body", "a", "a-cell")]
        assert roles == ["table", "row", "columnheader", "rowgroup", "row", "cell"]


@pytest.mark.parametrize(("is_stripped", "tag"), [(True, "ul"), (False, "p")])
def test_bullets_are_inferred_only_where_an_export_lacks_list_settings(is_stripped, tag):
    item = text("List item", {"textAutoResize": "WIDTH_AND_HEIGHT"}, id="item", box=(0, 0, 88, 19))
    whole = {} if is_stripped else {"absoluteRenderBounds": item["absoluteBoundingBox"]}
    assert_tags(elements_of({**item, **whole}), item=tag)


def test_typed_words_are_a_value_and_faint_ones_a_placeholder():
    def field(said, color, name, **fields):
        return row(text(said, id=name, fills=paint(color), **fields), name="Input", **PAINTED)

    fields = [
        field("Sam Rivera", (17, 24, 39), "typed"),
        field("Sam Rivera", (117, 117, 117), "faint"),
        field("Enter a name", (0, 0, 0), "prompt"),
        field("Two\nlines", (0, 0, 0), "long"),
    ]
    elements = elements_of(*fields)
    assert [
        (elements[name].get("value"), elements[name].get("placeholder")) for name in ("typed", "faint", "prompt")
    ] == [
        ("Sam Rivera", None),
        (None, "Sam Rivera"),
        (None, "Enter a name"),
    ]
    assert ">Two\nlines</textarea>" in files_of(column(*fields))["index.html"]
    assert 'defaultValue="Sam Rivera"' in "".join(files_of(column(fields[0]), "react").values())


@pytest.mark.parametrize("is_inside", [True, False])
def test_a_form_is_submitted_by_its_action_and_not_by_its_choices(is_inside):
    slots = row(*(button(time, id=time) for time in ("09:00", "09:30", "Noon")))
    actions = [row(button("Confirm booking", id="confirm"), button("Cancel", id="cancel"))]
    form = column(slots, *actions * is_inside, name="Form", id="form")
    elements = elements_of(form, *actions * (not is_inside))
    assert [name for name, each in elements.items() if each.get("type") == "submit"] == ["confirm"]
    assert elements["confirm"].get("form") == elements["form"].get("id") == (None if is_inside else "form")


@pytest.mark.parametrize("more", [["12"], ["New"], ["Beta", "3"]])
def test_an_item_of_a_navigation_is_one_link_with_its_badge(more):
    item = row(row(rect(), text("Inbox")), *(text(each, id=each) for each in more), name="Nav item", id="item")
    assert_tags(elements_of(item), item="a", **{more[0]: "span"})


def test_an_item_that_holds_a_submenu_is_no_link_itself():
    inner = row(text("Shoes"), name="Nav item", id="inner")
    assert_tags(elements_of(column(text("Shop"), inner, name="Nav item", id="outer")), outer="nav", inner="a")


def test_a_radio_that_is_filled_with_a_colour_is_checked():
    def choice(name, *color):
        return row(node("ELLIPSE", name="Radio", box=(0, 0, 20, 20), id=name, fills=[solid(*color)]), text("Card"))

    elements = elements_of(choice("blue", 0.15, 0.3, 0.85), choice("white", 1, 1, 1), choice("grey", 0.2, 0.2, 0.25))
    assert ["checked" in elements[name] for name in ("blue", "white", "grey")] == [True, False, False]


@pytest.mark.parametrize("initials", ["P", "AB"])
def test_large_initials_head_nothing(initials):
    sign = text(initials, {"fontSize": 32, "fontWeight": 700}, id="sign")
    title = text("Pay for parking", {"fontSize": 24, "fontWeight": 700}, id="title")
    assert_tags(elements_of(sign, title, text(PROSE), box=(0, 0, 390, 844)), sign="p", title="h1")


def test_a_field_is_announced_by_the_caption_above_it_and_not_by_its_kind():
    def field(key, y, name="Form control input"):
        return row(text("Type here", id=key), name=name, box=(0, y, 200, 40), **PAINTED)

    elements = elements_of(
        text("Name", box=(0, 0, 60, 20)),
        row(rect(), field("grouped", 28), box=(0, 28, 200, 40)),
        text("Message", box=(0, 76, 60, 20)),
        field("flat", 104),
        text("Keep it short", box=(0, 146, 90, 20)),
        field("after_hint", 178),
        field("named", 240, "Coupon input"),
    )
    labels = [elements[key]["aria-label"] for key in ("grouped", "flat", "after_hint", "named")]
    assert labels == ["Name", "Message", "Type here", "Coupon input"]


@pytest.mark.parametrize("name", ["Column", "Footer navigation"])
@pytest.mark.parametrize(
    ("style", "ink"), [({"fontWeight": 700}, 90), ({"textCase": "UPPER"}, 90), ({"fontSize": 17}, 90), ({}, 0)]
)
def test_the_title_of_a_footers_column_is_no_link(name, style, ink):
    title = text("Company", style, id="title", box=(0, 0, 80, 20), fills=paint((ink,) * 3))
    links = [
        text(said, id=said, box=(0, y, 80, 20), fills=paint((90,) * 3)) for said, y in (("About", 30), ("Jobs", 60))
    ]
    elements = elements_of(row(column(title, *links, name=name), name="Footer"))
    assert elements["title"]["tag"] != "a"
    assert_tags(elements, About="a", Jobs="a")


@pytest.mark.parametrize(("inner", "alt"), [("Twitter", "Twitter"), ("Vector", "")])
@pytest.mark.parametrize("name", ["Button", "Icon button"])
def test_a_picture_is_not_described_by_its_role(name, inner, alt):
    outline = [{"path": "M0 0L16 0L8 16Z", "windingRule": "NONZERO"}]
    shape = node("VECTOR", name=inner, box=(4, 4, 16, 16), fillGeometry=outline, **PAINTED)
    elements = elements_of(node("FRAME", shape, name=name, box=(0, 0, 24, 24)), text(PROSE))
    assert elements["img"]["alt"] == alt


def linked_items(*layers):
    """The words of each list item that is a link."""
    page = files_of(column(*layers))["index.html"]
    assert "<li" in page
    return re.findall(r'<li[^>]*>\s*<a [^>]*href="[^>]*>\s*([^<]*?)\s*</a>\s*</li>', page)


@pytest.mark.parametrize("item", [text, lambda said: row(text(said), name="Item")], ids=["texts", "frames"])
@pytest.mark.parametrize(
    ("outer", "name", "are_links"),
    [
        ("Footer", "List", True),
        ("Navigation", "List", True),
        ("Card", "Link list", True),
        ("Card", "List", False),
    ],
)
def test_a_list_keeps_its_links(item, outer, name, are_links):
    said = ["About", "Jobs"]
    assert linked_items(row(column(*map(item, said), name=name), name=outer)) == (said if are_links else [])


def test_sentences_in_a_footers_list_are_no_links_unless_they_look_so():
    underlined = text("Read the terms", {"textDecoration": "UNDERLINE"})
    assert linked_items(row(column(text(PROSE), underlined, name="List"), name="Footer")) == ["Read the terms"]


def test_the_title_in_a_footers_list_is_no_link():
    title = text("Company", {"fontWeight": 700}, box=(0, 0, 80, 20))
    links = [text(said, box=(0, y, 80, 20)) for said, y in (("About", 30), ("Jobs", 60))]
    assert linked_items(row(column(title, *links, name="List"), name="Footer")) == ["About", "Jobs"]


def test_a_link_in_a_footers_list_may_have_several_words():
    said = ["Terms of use and sale", "Privacy"]
    assert linked_items(row(column(*map(text, said), name="List"), name="Footer")) == said
