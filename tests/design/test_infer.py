"""Layout inference, on small cases, on generated trees, and on recorded pages without their auto layout."""

from itertools import chain

import pytest

from figloop.design.infer import Hint, infer_layout, is_added, left_absolute
from figloop.design.layout import flow_of
from figloop.design.model import Sides
from figloop.design.snapshot import read_snapshot
from tests.support.harness import recorded
from tests.support.made_up import solid, text
from tests.support.placing import (
    frame,
    group,
    heap,
    label,
    laid_out,
    largest_move,
    model,
    placed_texts,
    screen,
    shape,
    stripped,
    swapped,
)

SDS = ("desktop-home-page", "desktop-shop", "mobile-article", "mobile-pricing", "mobile-product-detail")
WILD = ("bank-home", "cart-grid", "feedback", "food-details", "hero-header", "landing", "meditation", "payments")


def inferred(document, hints=None, **options):
    """The result, which has been checked to keep every box in place and in its paint order."""
    before = model(document)
    after = infer_layout(before, hints or {}, **options)
    assert not swapped(before, after)
    assert largest_move(before, infer_layout(before, hints or {}, **options)) <= 1
    return after


def outline(layer):
    """Rows as lists, columns as tuples, and other layers by name."""
    if not layer.layout:
        return layer.name
    return (tuple if layer.layout.mode == "VERTICAL" else list)(map(outline, flow_of(layer)))


def named(root, name):
    return next(layer for layer in root.walk() if layer.name == name)


def test_a_column_gets_its_gap_padding_and_reading_order():
    root = inferred(frame(100, 108, *(label(20, 16 + 28 * at, name=str(at)) for at in (2, 0, 1))))
    assert outline(root) == ("0", "1", "2")
    assert (root.layout.gap, root.layout.padding, root.sizing_y) == (8, Sides(16, 20, 16, 20), "HUG")


def test_the_input_is_left_as_it_was():
    before = model(screen(3))
    fields = [{**vars(layer), "children": list(layer.children)} for layer in before.walk()]
    after = infer_layout(before)
    assert [vars(layer) for layer in before.walk()] == fields
    assert all(child.parent is layer for layer in after.walk() for child in layer.children)


def test_uneven_gaps_become_nested_groups():
    root = inferred(frame(60, 120, *(label(0, y, name=name) for y, name in zip((0, 24, 76, 100), "abcd"))))
    assert outline(root) == (("a", "b"), ("c", "d"))
    assert [layer.layout.gap for layer in (root, *root.children)] == [32, 4, 4]


def test_a_rectangle_becomes_the_box_of_what_lies_on_it():
    card = shape(16, 16, 300, 80, name="card", cornerRadius=8)
    root = inferred(frame(332, 140, card, label(32, 32, name="a"), label(32, 60, name="b"), label(16, 104, name="c")))
    box = named(root, "card")
    assert outline(root) == (("a", "b"), "c")
    assert (box.id, box.type, box.radii.top_left, box.sizing_x) == (card["id"], "FRAME", 8, "FILL")
    assert not any(map(is_added, root.walk()))


def test_a_faint_rectangle_stays_behind_its_contents_so_that_they_do_not_fade():
    root = inferred(frame(200, 100, shape(10, 10, 100, 40, name="faint", opacity=0.2), label(30, 20)))
    assert [(layer.name, layer.constraint_x) for layer in left_absolute(root)] == [("faint", "STRETCH")]
    assert placed_texts(root) == [False]


@pytest.mark.parametrize("keep_layers", [False, True])
def test_a_layer_that_was_left_out_of_its_group_joins_it(keep_layers):
    card = group(shape(0, 0, 200, 100), label(16, 16, name="title"))
    root = inferred(frame(200, 140, card, label(16, 60, name="stray"), label(0, 120)), keep_layers=keep_layers)
    assert named(root, "stray").parent is named(root, "title").parent
    assert not any(placed_texts(root))


def test_groups_that_cut_across_rows_are_opened():
    keys = group(*(label(0, 80 * at, 200, name=f"key{at}") for at in range(3)))
    values = group(*(label(0, 80 * at + 24, 200, size=12, name=f"value{at}") for at in range(3)))
    assert outline(inferred(frame(200, 204, keys, values))) == tuple((f"key{at}", f"value{at}") for at in range(3))


def test_pictures_above_captions_are_cards_and_repeated_rows_are_rows():
    cards = [one for x in (0, 120) for one in (shape(x, 0, 100, 80, name="picture"), label(x, 88, name="caption"))]
    assert outline(inferred(frame(220, 108, *cards))) == [("picture", "caption")] * 2
    rows = [one for y in (0, 40, 80) for one in (shape(0, y, 20, 20, name="icon"), label(32, y, name="word"))]
    assert outline(inferred(frame(92, 100, *rows))) == (["icon", "word"],) * 3


def test_a_sidebar_is_not_cut_into_the_rows_beside_it():
    links = [label(0, 30 + 28 * at, name="link") for at in range(5)]
    cards = [shape(100, 100 * at, 300, 84, name="card") for at in range(3)]
    root = inferred(frame(400, 284, *links, *cards))
    assert outline(root) == [("link",) * 5, ("card",) * 3]


def test_cards_beside_a_sidebar_stay_in_rows_and_a_footer_in_columns():
    cards = [shape(150 + 110 * (at % 2), 70 * (at // 2), 100, 60) for at in range(4)]
    assert inferred(frame(360, 130, shape(0, 0, 100, 130), *cards)).children[1].layout.wraps
    links = [label(150 * x, 28 * y, 40 + 9 * y + x, name=str(x)) for x in range(3) for y in range(4)]
    assert outline(inferred(frame(380, 104, *links))) == [(str(x),) * 4 for x in range(3)]


def tiles(count):
    places = ((110 * (at % 3), 70 * (at // 3)) for at in range(count))
    return [group(shape(x, y, 100, 60), label(x + 20, y + 20)) for x, y in places]


def test_like_boxes_wrap_or_make_a_grid():
    wrap, grid = inferred(frame(320, 130, *tiles(5))), inferred(frame(320, 130, *tiles(6)))
    assert (wrap.layout.wraps, wrap.layout.gap, wrap.layout.cross_gap, len(wrap.children)) == (True, 10, 10, 5)
    assert (grid.layout.mode, len(grid.layout.columns), grid.children[4].cell[:2]) == ("GRID", 3, (1, 1))


def test_like_siblings_among_others_become_a_list():
    root = inferred(frame(60, 136, label(0, 0, height=40, size=32), *(label(0, 60 + 28 * at) for at in range(3))))
    assert [(layer.name, len(layer.children)) for layer in root.children[1:]] == [("List", 3)]


def test_a_like_block_above_a_list_does_not_take_its_first_item():
    def card(y, height):
        return frame(200, height, label(10, y + 10), at=(0, y), fills=[solid(1, 1, 1)], name="card")

    root = inferred(frame(200, 292, card(0, 40), *(card(64 + 60 * at, 48) for at in range(4))))
    assert [(layer.name, len(layer.children)) for layer in root.children] == [("card", 1), ("List", 4)]


def test_decoration_goes_absolute_so_that_text_flows():
    blob = shape(30, -20, 150, 75, kind="ELLIPSE", name="blob")
    root = inferred(frame(200, 100, blob, label(40, 4, name="a"), label(0, 30, 100, name="b"), label(0, 70, name="c")))
    assert [layer.name for layer in left_absolute(root)] == ["blob"]
    assert not any(placed_texts(root))


def test_an_overlay_moves_with_the_box_that_it_lies_on():
    button = frame(100, 40, label(20, 70), at=(0, 60), fills=[solid(0, 0, 1)])
    root = inferred(frame(200, 120, label(0, 0, name="title"), button, shape(86, 58, 16, 16, name="dot")))
    named(root, "title").height += 30
    assert laid_out(root)[named(root, "dot").id].y == 88


def test_a_bar_stays_over_the_content_that_scrolls_under_it():
    rows = [label(0, 50 * at, 300, 40) for at in range(8)]
    bar = group(shape(0, 340, 300, 60), *(label(20 + 90 * at, 360) for at in range(3)), name="bar")
    assert [(one.name, one.constraint_y) for one in left_absolute(inferred(frame(300, 400, *rows, bar)))] == [
        ("bar", "MAX")
    ]


def test_overlapping_avatars_keep_their_order_with_a_negative_gap():
    root = inferred(frame(100, 40, *(shape(x, 0, 40, 40, kind="ELLIPSE") for x in (60, 30, 0))))
    assert (root.layout.gap, root.layout.first_on_top) == (-10, True)


def test_a_menu_that_hangs_out_of_its_header_stays_on_top():
    header = frame(200, 40, label(0, 10), shape(100, 30, 100, 100))
    assert inferred(frame(200, 240, shape(0, 40, 200, 200), header)).layout.first_on_top


def test_a_wider_frame_stretches_boxes_and_keeps_ends_and_centres():
    bar = [shape(16, 16, 20, 20, name="back"), label(170, 16, name="title")]
    row = [shape(16, 60, 368, 52, name="card"), label(32, 76, name="key"), label(308, 76, name="value")]
    root = inferred(frame(400, 128, *bar, *row))
    root.width += 200
    boxes = laid_out(root)
    at = {name: boxes[named(root, name).id] for name in ("back", "title", "card", "key", "value")}
    assert {name: box.x for name, box in at.items()} == {"back": 16, "title": 270, "card": 16, "key": 32, "value": 508}
    assert at["card"].width == 568


def test_tabs_that_are_placed_by_their_centres_get_equal_cells():
    widths = (30, 70, 40, 20)
    root = inferred(frame(400, 40, *(label(100 * at + 50 - width / 2, 10, width) for at, width in enumerate(widths))))
    assert [(cell.width, cell.sizing_x) for cell in root.children] == [(100, "FILL")] * 4


def test_boxes_spread_by_eye_all_move_apart():
    root = inferred(frame(320, 40, *(shape(x, 0, 40, 40) for x in (0, 97, 190, 280))))
    assert (root.layout.justify, len(root.children)) == ("SPACE_BETWEEN", 4)


def test_the_columns_of_a_table_stay_aligned_when_a_word_grows():
    widths = ((40, 90, 60, 50), (100, 30, 75, 50), (70, 50, 20, 50))
    cells = [label(x, 40 * y, w) for y, row in enumerate(widths) for x, w in zip((0, 200, 340, 450), row)]
    root = inferred(frame(500, 100, *cells))
    next(layer for layer in root.walk() if layer.text).width += 50
    boxes = laid_out(root)
    assert [boxes[cell["id"]].x for cell in cells] == [0, 200, 340, 450] * 3


def test_a_text_box_of_fixed_height_may_grow():
    root = inferred(frame(200, 60, label(0, 0, 200, resize="NONE"), label(0, 40)))
    assert (root.children[0].text.auto_resize, root.children[0].sizing_x) == ("HEIGHT", "FILL")


def test_hints_choose_among_layouts_that_fit_but_boxes_decide():
    first, second = shape(0, 0, 100, 40), shape(110, 0, 100, 40)
    row = frame(210, 40, first, second)
    hints = {row["id"]: Hint("HORIZONTAL"), first["id"]: Hint(sizing_x="FIXED"), second["id"]: Hint(sizing_x="FILL")}
    assert [child.sizing_x for child in inferred(row, hints).children] == ["FIXED", "FILL"]
    assert inferred(row, {row["id"]: Hint("VERTICAL")}).layout.mode == "HORIZONTAL"
    hints[second["id"]] = Hint(absolute=True)
    assert [layer.id for layer in left_absolute(inferred(row, hints))] == [second["id"]]


def test_a_mask_still_masks_the_same_layers():
    mask = shape(0, 40, 100, 100, isMask=True)
    root = inferred(frame(100, 140, label(0, 0), mask, shape(-50, 0, 200, 200, name="photo")))
    assert [layer.id for layer in named(root, "photo").parent.children[:1]] == [mask["id"]]
    assert placed_texts(root) == [False]


def test_loose_paths_are_one_drawing():
    paths = [shape(at % 9, at % 7, 80, 80, kind="VECTOR") for at in range(600)]
    assert outline(inferred(frame(100, 140, *paths, label(0, 100, name="caption")))) == ("Drawing", "caption")


def test_a_pile_is_left_alone():
    assert infer_layout(model(frame(100, 100, *(label(at % 9, at % 7) for at in range(600))))).layout is None


@pytest.mark.parametrize("keep_layers", [False, True])
def test_generated_screens_flow_wholly(keep_layers):
    for seed in range(40):
        assert not any(placed_texts(inferred(screen(seed), keep_layers=keep_layers))), seed


def test_a_taller_text_covers_nothing_in_generated_screens():
    for seed in range(40):
        root = infer_layout(model(screen(seed)))
        texts = [layer for layer in root.walk() if layer.text]
        grown = texts[seed % len(texts)]
        grown.height += 200
        boxes = laid_out(root)
        own = boxes[grown.id]
        for box in (boxes[other.id] for other in texts if other is not grown):
            assert min(own.right - box.x, box.right - own.x, own.bottom - box.y, box.bottom - own.y) <= 1, seed


@pytest.mark.parametrize("keep_layers", [False, True])
def test_heaps_of_boxes_stay_in_place_and_lose_nothing(keep_layers):
    for seed in range(60):
        document = heap(seed)
        ids = [layer.id for layer in inferred(document, keep_layers=keep_layers).walk()]
        assert len(ids) == len(set(ids))
        assert {layer.id for layer in model(document).walk() if keep_layers or layer.text} <= set(ids), seed


@pytest.mark.parametrize("name", SDS)
def test_a_page_gets_back_the_layout_that_was_taken_from_it(name):
    path = recorded(f"sds-{name}") / "data.json"
    truth, before = read_snapshot(path).by_id, stripped(read_snapshot(path).root)
    after = infer_layout(before, inside_instances=True)
    found = [(layer.layout, truth[layer.id].layout) for layer in after.walk(False) if len(flow_of(layer)) > 1
             and not is_added(layer)]  # fmt: skip
    assert sum(bool(own) and layout.mode == own.mode for layout, own in found) >= 0.9 * len(found) > 0
    assert not any(placed_texts(after)) and sum(map(is_added, after.walk())) <= 1
    assert largest_move(before, after) <= 1


def test_recorded_screens_flow_without_any_of_their_auto_layout():
    placed = []
    for name in WILD:
        before = stripped(read_snapshot(recorded(f"wild-{name}") / "data.json").root)
        after = infer_layout(before, inside_instances=True)
        placed += placed_texts(after)
        assert largest_move(before, after) <= 1, name
    assert sum(placed) <= len(placed) / 10


def test_a_fixed_box_that_japanese_words_overfill_does_not_start_to_grow():
    def sizing(words):
        box = text(words, {"textAutoResize": "NONE"}, box=(10, 10, 150, 24), name="box")
        return named(inferred(frame(200, 100, box, label(10, 50))), "box").sizing_y

    assert (sizing("Welcome"), sizing("ようこそいらっしゃいませ")) == ("HUG", "FIXED")


@pytest.mark.parametrize("keep_layers", [False, True])
def test_the_columns_of_a_table_stay_aligned_when_its_last_word_grows(keep_layers):
    widths = ((40, 90, 60, 50), (100, 30, 75, 35), (70, 50, 20, 64))
    rows = [[label(x, 40 * y, w) for x, w in zip((0, 200, 340, 560 - row[-1]), row)] for y, row in enumerate(widths)]
    root = inferred(frame(560, 100, *(group(*row) for row in rows)), keep_layers=keep_layers)
    next(layer for layer in root.walk() if layer.id == rows[0][-1]["id"]).width += 50
    boxes = laid_out(root)
    assert [[boxes[cell["id"]].x for cell in row[:-1]] for row in rows] == [[0, 200, 340]] * 3
    assert [boxes[row[-1]["id"]].right for row in rows] == [560] * 3


def test_an_icon_between_two_blocks_leaves_them_a_row_and_stays_in_its_middle():
    top = [label(0, 4, 122, 16, name="train"), label(246, 0, 64, 24, size=12, name="badge")]
    trip = [label(0, 42, 100, 54, size=28), shape(143, 50, 24, 24, name="arrow"), label(232, 42, 78, 54, size=28)]
    root = inferred(frame(310, 96, *top, *trip))
    assert outline(root)[0] == ["train", "badge"]
    root.width += 100
    assert laid_out(root)[named(root, "arrow").id].x == 193


@pytest.mark.parametrize("excess", [1, 3])
def test_a_divider_stretches_although_a_neighbour_is_a_little_wider(excess):
    row = [label(20, 10), label(270 + excess, 10)]
    root = inferred(frame(350, 60, *row, shape(20, 44, 310, 1, name="divider")))
    root.width -= 70
    assert laid_out(root)[named(root, "divider").id].width == 240


@pytest.mark.parametrize(("left", "width"), [(240, 1200), (40, 1360)])
def test_a_fixed_bar_across_most_of_a_screen_keeps_both_its_margins(left, width):
    bar = group(shape(left, 0, width, 72), label(left + 40, 26), name="bar", scrollBehavior="FIXED")
    root = inferred(frame(1440, 900, label(24, 100), label(280, 100), bar))
    assert (named(root, "bar").constraint_x, named(root, "bar").sizing_x) == ("STRETCH", "FIXED")


def test_content_that_grows_ends_above_a_fixed_bar():
    bar = frame(390, 84, label(20, 780), at=(0, 760), scrollBehavior="FIXED")
    root = inferred(frame(390, 844, label(20, 0), label(20, 680), bar))
    assert (root.min_height, root.sizing_y) == (844, "HUG")
    assert root.layout.padding.bottom >= 84


@pytest.mark.parametrize(("left", "margin"), [(16, 16), (24, 24), (150, 32)])
def test_content_that_grows_under_a_top_bar_keeps_a_margin_below(left, margin):
    root = inferred(frame(390, 844, frame(390, 56, label(left, 18)), label(left, 80), label(left, 700)))
    assert (root.min_height, root.layout.padding.bottom) == (844, margin)


@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize(("photo", "top"), [(96, 26), (60, 8)])
def test_a_title_stays_put_beside_a_photo_when_its_description_wraps(photo, top, is_grouped):
    texts = [label(120, top + 12, 90, 20), label(120, top + 36, 200, 20, size=12, resize="HEIGHT")]
    root = inferred(frame(332, photo + 24, shape(12, 12, 96, photo), *([group(*texts)] if is_grouped else texts)))
    assert (root.layout.mode, root.layout.align) == ("HORIZONTAL", "MIN")


def test_a_list_row_with_a_chevron_stays_centred():
    texts = label(72, 14, 90, 20), label(72, 38, 200, 20, size=12, resize="HEIGHT")
    root = inferred(frame(320, 72, shape(12, 12, 48, 48), *texts, shape(284, 24, 24, 24)))
    assert root.layout.align == "CENTER"


def table_rows(edges, widths, has_icons):
    """`edges` gives each column's x, and the share of a label that lies before it."""
    return [
        [
            *[shape(12, 40 * y, 20, 20)] * has_icons,
            *(label(x - w * share, 40 * y, w) for (x, share), w in zip(edges, row)),
        ]
        for y, row in enumerate(widths)
    ]


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize("has_icons", [False, True])
@pytest.mark.parametrize("shares", [(0, 1, 1, 1), (0, 0.5, 1, 0), (0, 1, 0, 1), (0, 0, 0.5, 1), (0, 1, 1), (0, 0, 0)])
def test_each_column_of_a_table_keeps_its_own_edge_as_words_grow(shares, has_icons, is_grouped, keep_layers):
    edges = list(zip((40, 330, 520, 760), shares))
    widths = ((40, 20, 26, 44), (110, 8, 56, 66), (96, 18, 48, 60), (70, 30, 36, 52))
    rows = table_rows(edges, widths, has_icons)
    layers = [group(shape(0, 40 * y - 8, 860, 36), *row) for y, row in enumerate(rows)] if is_grouped else chain(*rows)
    root = inferred(frame(860, 156, *layers, at=(0, -8)), keep_layers=keep_layers)
    for at, layer in enumerate(layer for layer in root.walk() if layer.text):
        layer.width += at * 7 % 23
    boxes = laid_out(root)
    for row in rows:
        found = [boxes[cell["id"]] for cell in row[has_icons:]]
        assert [box.x + box.width * share for box, share in zip(found, shares)] == [x for x, _ in edges]


def test_a_bold_total_is_a_row_like_those_above_it():
    rows = [[label(0, 32 * y, 50 + y, size=size), label(200, 32 * y, size=size)] for y, size in enumerate((14, 14, 16))]
    assert outline(inferred(frame(260, 84, *chain(*rows)))) == (["Hi", "Hi"],) * 3


def test_a_gap_that_is_a_pixel_wider_does_not_split_a_list():
    rows = [group(shape(0, y, 300, 40), label(16, y + 10)) for y in (0, 48, 97, 145, 193, 241, 289, 337, 385, 433)]
    assert len(inferred(frame(300, 473, *rows)).children) == len(rows)


@pytest.mark.parametrize("keep_layers", [False, True])
@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize("bottom", [0, 36, 300])
def test_content_grows_down_beside_a_sidebar_that_keeps_the_height_of_the_page(bottom, is_grouped, keep_layers):
    side = [shape(0, 0, 220, 800), label(24, 28, name="logo"), label(24, 96)]
    content = [label(260, 36, name="title"), shape(260, 90, 700, 710 - bottom), label(280, 110)]
    layers = [group(*side), group(*content)] if is_grouped else side + content
    root = inferred(frame(1000, 800, *layers), keep_layers=keep_layers)
    named(root, "title").height += 400
    boxes = laid_out(root)
    assert [boxes[named(root, name).id].y for name in ("logo", "title")] == [28, 36]
    assert root.height >= 1200 - bottom
    assert flow_of(root)[0].sizing_y == "FILL"


def test_captioned_figures_at_even_steps_stay_there_as_captions_grow():
    places = ((0, 48), (118, 36), (237, 25))
    figures = [one for x, w in places for one in (label(x, 0, w, size=12, name=str(x)), label(x, 24, 20))]
    root = inferred(frame(326, 70, *figures, shape(0, 69, 326, 1)))
    named(root, "0").width += 30
    boxes = laid_out(root)
    assert [boxes[named(root, str(x)).id].x for x, _ in places] == pytest.approx([0, 118, 237], abs=0.5)
