"""Overlapping boxes of a page keep the order in which the browser paints them."""

import pytest

from figloop.design.layout import flow_of
from tests.support.capturing import words_in
from tests.support.harness import require_browser

require_browser()

CARD = "<div style='height:200px;background:#ddd;{}'><br>Card</div>"
TAG = "<p style='width:90px;margin:0 auto -12px;background:gold;{}'>Tag</p>"
RAISED = "position:relative;z-index:1"


def back_to_front(layer):
    children = layer.children[:: -1 if layer.layout and layer.layout.first_on_top else 1]
    own = [layer.text.characters.strip()] if layer.text else []
    return own + [words for child in children for words in back_to_front(child)]


def avatars(*levels):
    style = "width:40px;height:40px;margin-right:-12px;background:teal;border:2px solid"
    items = "".join(f"<b style='{style};z-index:{level}'>{name}</b>" for name, level in zip("ABC", levels))
    return f"<div id=row style='display:flex'>{items}</div>"


@pytest.mark.parametrize(
    ("html", "order"),
    [
        (TAG.format(RAISED) + CARD.format(""), ["Card", "Tag"]),
        (TAG.format("position:relative") + CARD.format(""), ["Card", "Tag"]),
        (TAG.format("") + CARD.format("position:relative;z-index:-1"), ["Card", "Tag"]),
        (f"<div style='display:flex'>{TAG.format(RAISED)}</div>" + CARD.format(""), ["Card", "Tag"]),
        (TAG.format(RAISED) + CARD.format("position:relative;z-index:2"), ["Tag", "Card"]),
        (TAG.format("position:relative;z-index:-1") + CARD.format(""), ["Tag", "Card"]),
        (avatars(3, 2, 1), ["C", "B", "A"]),
        (avatars(1, 2, 3), ["A", "B", "C"]),
    ],
)
def test_boxes_in_the_flow_overlap_as_in_the_browser(arranged, html, order):
    assert back_to_front(arranged(html).design.root) == order


def test_avatars_with_the_first_on_top_stay_a_row(arranged):
    row = arranged(avatars(3, 2, 1), "#row").design.root
    assert (len(flow_of(row)), row.layout.gap, words_in(row)) == (3, -12, ["A", "B", "C"])


def test_the_middle_one_may_be_on_top(arranged):
    assert back_to_front(arranged(avatars(1, 3, 2)).design.root)[-1] == "B"


def test_items_that_only_share_a_border_stay_in_the_flow(arranged):
    item = "<p style='margin:0 0 -1px;border:1px solid;background:#eee;{}'>Item</p>"
    result = arranged(f"<div id=list>{item.format('')}{item.format(RAISED)}{item.format('')}</div>", "#list")
    assert len(flow_of(result.design.root)) == 3


@pytest.mark.parametrize("position", ["fixed", "absolute"])
def test_a_pinned_box_stays_over_a_flow_whose_first_is_on_top(arranged, position):
    result = arranged(
        f"<div style='{RAISED};height:200px;margin-bottom:-40px;background:gold'>Hero</div>{CARD.format('')}"
        f"<b style='position:{position};z-index:9;top:150px;height:60px;background:red'>Help</b>"
    )
    root = result.design.root
    assert back_to_front(root) == ["Card", "Hero", "Help"]
    assert position != "fixed" or root.children[-1].scroll_behavior == "FIXED", "Figma fixes only the last children"


@pytest.mark.parametrize("shadow", ["0 4px 8px #000", "0 4px 8px -1px #000"])
@pytest.mark.parametrize(("style", "order"), [(RAISED, ["Card", "Bar"]), ("", ["Bar", "Card"])])
def test_the_shadow_of_a_raised_bar_falls_on_what_follows(arranged, shadow, style, order):
    bar = f"<div style='height:60px;background:#fff;box-shadow:{shadow};{style}'>Bar</div>"
    root = arranged(f"<div id=page>{bar}{CARD.format('')}</div>", "#page").design.root
    assert (back_to_front(root), len(flow_of(root))) == (order, 2)


def color_at(layer, x, y):
    """Of the topmost fill at a point."""
    children = layer.children[:: 1 if layer.layout and layer.layout.first_on_top else -1]
    above = (color_at(child, x - child.x, y - child.y) for child in children)
    own = layer.fills and not layer.text and 0 < x < layer.width and 0 < y < layer.height
    return next(filter(None, above), layer.fills[-1].color.hex if own else None)


HERO = "<div style='position:relative;width:700px;height:200px;background:#000080'>Hero</div>"
SECTION = (
    "<section style='margin-top:-80px;height:300px;background:#dddddd;{}'>"
    "<div style='position:relative;width:200px;height:150px;background:#ffd700'>Card</div></section>"
)


@pytest.mark.parametrize(
    "section", [SECTION.format(""), SECTION.format("border-radius:12px"), f"<main>{SECTION.format('')}</main>"]
)
def test_a_box_may_lie_between_its_neighbour_s_background_and_content(arranged, section):
    root = arranged(HERO + section).design.root
    points = [(100, 160), (400, 160), (750, 160), (400, 300)]
    assert [color_at(root, *point) for point in points] == ["#ffd700", "#000080", "#dddddd", "#dddddd"]


def test_a_raised_card_lies_over_the_section_that_covers_its_own(arranged):
    root = arranged(
        "<div style='padding-top:100px;background:#000080'>"
        "<div style='position:relative;width:200px;height:100px;background:#ffd700'>Card</div></div>"
        "<div style='margin-top:-60px;height:200px;padding-top:90px;background:#dddddd'>Next</div>"
    ).design.root
    points = [(400, 50), (100, 170), (400, 170)]
    assert [color_at(root, *point) for point in points] == ["#000080", "#ffd700", "#dddddd"]


def test_a_background_that_is_partly_covered_still_grows_with_its_section(arranged):
    root = arranged(HERO + SECTION.format("")).design.root
    [rest] = [one for one in root.walk() if one.name == "Background" and one.height == 220]
    assert (rest.constraint_x, rest.constraint_y, words_in(rest.parent)) == ("STRETCH", "STRETCH", ["Card"])
