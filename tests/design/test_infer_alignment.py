"""What lines up in a hand-placed design still does when its words grow and its frame widens."""

from itertools import chain

import pytest

from figloop.design.infer import infer_layout
from tests.support.placing import frame, group, label, laid_out, largest_move, model, shape, swapped


def changed(document, keep_layers, wider):
    """The boxes after inference, with longer labels and a wider root."""
    before = model(document)
    assert largest_move(before, infer_layout(before, keep_layers=keep_layers)) <= 1
    root = infer_layout(before, keep_layers=keep_layers)
    assert not swapped(before, root)
    for at, layer in enumerate(layer for layer in root.walk() if layer.text and layer.width > 10):
        layer.width += 4 + at * 7 % 23
    root.width += wider
    return laid_out(root)


def centres(boxes, layers):
    return [boxes[layer["id"]].x + boxes[layer["id"]].width / 2 for layer in layers]


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize("pitch", [96, 140])
def test_a_heading_stays_over_its_column_although_the_first_column_holds_pictures(pitch, is_grouped, keep_layers):
    heading = [label(0, 0, 46, 15, 12), label(536, 0, 21, 15, 12), label(722, 0, 30, 15, 12)]
    rows = [
        [shape(0, y, 64, 64), label(80, y + 22, name_width), label(536, y + 22, count), label(752 - sum_, y + 22, sum_)]
        for y, name_width, count, sum_ in ((40, 150, 12, 70), (40 + pitch, 75, 24, 50), (40 + 2 * pitch, 90, 16, 58))
    ]
    layers = [group(*row) for row in rows] if is_grouped else chain(*rows)
    boxes = changed(frame(752, 104 + 2 * pitch, *heading, *layers), keep_layers, 200)
    assert len({boxes[row[-2]["id"]].x for row in (heading, *rows)}) == 1
    assert {boxes[row[-1]["id"]].right for row in (heading, *rows)} == {952}


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize("has_badge", [False, True])
def test_tabs_stay_evenly_spread_with_a_badge_and_with_steps_that_were_rounded_up(has_badge, is_grouped, keep_layers):
    tabs = [
        [shape(35 + 94 * at, 10, 24, 24), label(47 + 94 * at - width / 2, 38, width, 13, 11)]
        for at, width in enumerate((42, 22, 18, 16))
    ]
    badge = [group(shape(240, 4, 16, 16, kind="ELLIPSE"), label(245, 6, 6, 12, 10))] * has_badge
    layers = [group(*tab) for tab in tabs] if is_grouped else chain(*tabs)
    boxes = changed(frame(375, 72, *layers, *badge), keep_layers, 105)
    for part in zip(*tabs):
        assert centres(boxes, part) == pytest.approx([60, 180, 300, 420], abs=2)


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("has_numbers", [False, True])
@pytest.mark.parametrize(
    "lines", [[(80, 640), (80, 427)], [(80, 213), (293, 214), (507, 213)], [(96, 181), (309, 182), (523, 181)]]
)
def test_steps_on_a_line_spread_evenly_with_their_captions(lines, has_numbers, keep_layers):
    places = (80, 293, 507, 720)
    dots = [shape(x - 10, 58, 20, 20, kind="ELLIPSE") for x in places]
    numbers = [label(x - 3, 62, 6, 12, 10) for x in places] * has_numbers
    captions = [label(x - width / 2, 92, width) for x, width in zip(places, (54, 30, 56, 64))]
    track = [shape(x, 66, width, 4) for x, width in lines]
    boxes = changed(frame(800, 140, label(24, 16, size=18), *track, *dots, *numbers, *captions), keep_layers, 300)
    assert centres(boxes, dots) == pytest.approx([80, 393, 707, 1020], abs=1)
    assert centres(boxes, captions) == pytest.approx(centres(boxes, dots), abs=1)


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("widths", [(220, 360), (240, 480), (480,)])
def test_every_pane_beside_the_content_follows_it_down(widths, keep_layers):
    layers, x = [], 0
    for width in widths:
        layers += [shape(x, 0, width, 800), label(x + 20, 22), label(x + 20, 70)]
        x += width
    content = [label(x + 24, 18, name="title"), shape(x + 24, 90, 1232 - x, 686), label(x + 40, 110)]
    root = infer_layout(model(frame(1280, 800, *layers, *content)), keep_layers=keep_layers)
    next(layer for layer in root.walk() if layer.name == "title").height += 100
    laid_out(root)
    assert root.height > 850
    assert [pane.sizing_y for pane in root.children] == ["FILL"] * len(widths) + ["HUG"]


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("width", [45, 62])
def test_the_room_that_labels_leave_in_a_card_is_no_padding(width, keep_layers):
    cards = [
        group(
            shape(x, 0, 109, 76), shape(x + 12, 8, 18, 18), label(x + 12, 31, w, 18, 15), label(x + 12, 52, 27, 15, 12)
        )
        for x, w in ((0, 50), (120, 36), (241, width))
    ]
    root = infer_layout(model(frame(350, 76, *cards)), keep_layers=keep_layers)
    assert len({tuple(one.layout.padding.right for one in card.walk() if one.layout) for card in root.children}) == 1


def card(x, y, width, height):
    return frame(
        width, height, label(x + 16, y + 16), label(x + 16, y + 44), at=(x, y), fills=shape(0, 0, 1, 1)["fills"]
    )


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("is_left", [True, False])
@pytest.mark.parametrize("offsets", [(0, 304, 608), (0, 305, 608), (0, 302, 608)])
def test_content_that_goes_on_below_a_sidebar_stays_one_column_whose_cards_widen_alike(offsets, is_left, keep_layers):
    x = 352 if is_left else 40
    sidebar = card(40 if is_left else 960, 40, 280, 332)
    cards = [card(x + offset, 40, 280, 290) for offset in offsets]
    heading, table = label(x, 362, 170, 27, 22), card(x, 404, 888, 196)
    boxes = changed(frame(1280, 640, sidebar, *cards, heading, table), keep_layers, 300)
    assert {boxes[layer["id"]].x for layer in (cards[0], heading, table)} == {x}
    assert [boxes[layer["id"]].width for layer in (sidebar, *cards, table)] == pytest.approx([280, 380, 380, 380, 1188])


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("is_left", [True, False])
@pytest.mark.parametrize("is_picture", [False, True])
@pytest.mark.parametrize("width", [280, 384, 480, 572, 700])
def test_a_column_keeps_its_last_box_whatever_ends_beside_it(width, is_picture, is_left, keep_layers):
    x, rest = 96 + width if is_left else 40, 1144 - width
    side = (shape if is_picture else card)(40 if is_left else 1240 - width, 40, width, 440)
    column = [label(x, 40, 90, 29, 24), card(x, 90, rest, 180), card(x, 290, rest, 180), card(x, 520, rest, 80)]
    boxes = changed(frame(1280, 640, side, *column), keep_layers, 300)
    assert len({boxes[layer["id"]].x for layer in column}) == 1
    assert len({boxes[layer["id"]].right for layer in column[1:]}) == 1


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("width", [280, 600])
def test_a_heading_at_the_margin_is_no_part_of_the_column_above_it(width, keep_layers):
    words = [label(40, 40, 300, 40, 32), label(40, 100, 1140 - width, 60, resize="HEIGHT")]
    heading = label(40, 500, name="heading")
    root = model(frame(1280, 560, *words, card(1240 - width, 40, width, 400), heading))
    assert infer_layout(root, keep_layers=keep_layers).children[-1].name == "heading"


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("weight", [400, 600])
@pytest.mark.parametrize("gaps", [(4, 5, 3), (30, 31, 33), (8, 8, 10), (12, 10, 11, 12)])
def test_like_items_at_gaps_set_by_eye_are_not_parted_into_groups(gaps, weight, keep_layers):
    items, x = [], 300
    for at, gap in enumerate((*gaps, 0)):
        items.append(label(x, 20, 50 + at % 2 * 14))
        x += 50 + at % 2 * 14 + gap
    items[0]["style"]["fontWeight"] = weight
    root = infer_layout(model(frame(1000, 60, shape(20, 14, 32, 32), *items)), keep_layers=keep_layers)
    counts = {sum(inner.type == "TEXT" for inner in layer.walk()) for layer in root.walk()}
    assert counts == {0, 1, len(items)}
    assert "List" not in [layer.name for layer in root.walk()]  # in code they would be list items, and no links


@pytest.mark.parametrize("keep_layers", [False, True])
def test_labels_centred_to_the_pixel_stay_centred_in_chips_at_uneven_gaps(keep_layers):
    places = [(24, 18, 46), (110, 21, 42), (197, 16, 52), (282, 19, 44)]
    chips = [(shape(x, 20, 82, 40), {**label(x + lead, 30, width), "characters": str(x)}) for x, lead, width in places]
    boxes = changed(frame(388, 80, *(group(*chip) for chip in chips)), keep_layers, 0)
    plates, labels = zip(*chips)
    middles = [box.x + box.width / 2 for box in (boxes[one["id"]] for one in labels)]
    assert middles == pytest.approx([one["absoluteBoundingBox"]["x"] + 41 for one in plates], abs=1.5)


@pytest.mark.parametrize("keep_layers", [False, True])
def test_a_heading_stays_over_its_column_although_only_the_rows_end_in_an_arrow(keep_layers):
    rows = [[label(x, 16 + 48 * at, 40 + 9 * at) for x in (20, 288, 468, 688)] for at in range(4)]
    arrows = [shape(852, 18 + 48 * at, 16, 16) for at in range(1, 4)]
    rules = [shape(0, 48 * at, 888, 1) for at in range(1, 4)]
    boxes = changed(frame(888, 196, *chain(*rows), *arrows, *rules), keep_layers, 300)
    assert [len({boxes[cell["id"]].x for cell in column}) for column in zip(*rows)] == [1] * 4


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("wider", [90, -70])
@pytest.mark.parametrize("indent", [40, 72])
@pytest.mark.parametrize("icon_height", [18, 22])
def test_an_indented_paragraph_stays_under_its_title_and_keeps_its_margin(icon_height, indent, wider, keep_layers):
    title = label(14 + indent, 14, 72, 17, 14)
    body = label(14 + indent, 35, 320 - indent, 32, 13, resize="HEIGHT")
    before = model(frame(350, 82, shape(14, 14, 22, icon_height, kind="ELLIPSE"), title, body))
    root = infer_layout(before, keep_layers=keep_layers)
    assert largest_move(before, root) <= 1
    root.width += wider
    boxes = laid_out(root)
    assert boxes[body["id"]].x == boxes[title["id"]].x
    assert boxes[body["id"]].right == 334 + wider


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("places", [(1106, 1178, 1268), (560, 632, 722, 1268), (300, 364, 450, 1180, 1268)])
def test_links_at_uneven_gaps_in_a_lone_row_are_no_table_and_push_each_other(places, keep_layers):
    links = [label(120, 40, 100), *(label(x, 40, 52 if x == 1268 else 40 + at * 8) for at, x in enumerate(places))]
    boxes = changed(frame(1440, 100, *links), keep_layers, 0)
    found = [boxes[link["id"]] for link in links]
    drawn = [link["absoluteBoundingBox"] for link in links]
    for at in range(len(links) - 1):
        gap = drawn[at + 1]["x"] - drawn[at]["x"] - drawn[at]["width"]
        assert found[at + 1].x - found[at].right >= min(gap, 48) - 1
    assert found[-1].right == pytest.approx(1320, abs=1)


@pytest.mark.parametrize("keep_layers", [False, True])
def test_two_rows_are_enough_for_a_table_of_four_columns(keep_layers):
    widths = ((40, 90, 66, 50), (100, 30, 75, 58))
    rows = [[label(x, 40 * y, w) for x, w in zip((0, 200, 340, 560 - row[-1]), row)] for y, row in enumerate(widths)]
    boxes = changed(frame(560, 60, *(group(*row) for row in rows)), keep_layers, 100)
    assert [len({boxes[cell["id"]].x for cell in column}) for column in zip(*rows)][:3] == [1] * 3


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("shares", [(0, 0, 0, 0), (0, 1, 0.5, 0), (0, 0, 1, 1), (0, 0, 0), (0, 1, 0)])
def test_each_column_of_a_table_of_two_rows_keeps_its_edge(shares, keep_layers):
    edges = list(zip((0, 200, 340 + 60 * shares[2], 540), shares))
    widths = ((40, 90, 66, 50), (100, 30, 75, 68))
    rows = [[label(x - w * share, 40 * y, w) for (x, share), w in zip(edges, row)] for y, row in enumerate(widths)]
    boxes = changed(frame(edges[-1][0] + 80, 60, *chain(*rows)), keep_layers, 100)
    for share, column in zip(shares, zip(*rows)):
        above, below = (boxes[cell["id"]].x + boxes[cell["id"]].width * share for cell in column)
        assert above == pytest.approx(below, abs=0.01)


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("off_centre", [0, 1, -5])
@pytest.mark.parametrize("back", [shape(16, 18, 24, 24), label(16, 16, 9, 29, 24), label(16, 20, 34)])
def test_a_title_stays_in_the_middle_of_its_bar_when_the_words_beside_it_grow(back, off_centre, keep_layers):
    title = label(135 + off_centre, 20, 120, size=17)
    boxes = changed(frame(390, 60, back, title, label(340, 22, 34, 17, 14)), keep_layers, 100)
    assert centres(boxes, [title]) == pytest.approx([245 + off_centre], abs=0.5)


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("slip", [0, 1])
@pytest.mark.parametrize("has_button", [False, True])
def test_what_hangs_under_a_field_stays_under_it_beside_a_short_heading(has_button, slip, keep_layers):
    heading = [label(48, 62, 255, 34, 28), label(48, 108, 380)]
    field, tick = shape(640, 66, 360 if has_button else 512, 52), shape(640 + slip, 134, 18, 18)
    button = [group(shape(1012, 66, 140, 52), label(1043, 82, 78))] * has_button
    form = [field, label(656, 82, 140), *button, tick, label(668, 135, 174, 17, 14)]
    boxes = changed(frame(1200, 220, *heading, *form), keep_layers, 360)
    assert boxes[tick["id"]].x == pytest.approx(boxes[field["id"]].x + slip, abs=1)


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("slip", [0, 1])
def test_grouped_links_beside_a_button_keep_their_gaps_as_their_words_grow(slip, keep_layers):
    links = [label(x, 34, width) for x, width in ((780, 33), (849, 83), (968 + slip, 51), (1055 + slip, 76))]
    button = group(shape(1180, 22, 140, 44), label(1208, 34, 84))
    boxes = changed(frame(1440, 88, label(120, 31, 190, 27, 22), group(*links), button), keep_layers, 0)
    found = [boxes[link["id"]] for link in links]
    assert [b.x - a.right for a, b in zip(found, found[1:])] == pytest.approx([36] * 3, abs=1)
