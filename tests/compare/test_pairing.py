"""The comparison as a pure function of two models, with no browser."""

from figloop.compare import compare
from figloop.compare.report import entry
from figloop.design.geometry import Box, Matrix
from figloop.design.model import (
    Collection,
    Color,
    Design,
    Effect,
    Font,
    Layer,
    Layout,
    Paint,
    Run,
    Sides,
    Text,
    Variable,
)
from figloop.web.capture import Capture, Origin

INK = (Paint("SOLID"),)


def layer(name, kind, x, y, width, height, *children, **fields):
    box = Box(x, y, width, height)
    made = Layer(name, kind, name, None, list(children), width=width, height=height, box=box, **fields)
    made.absolute = Matrix(e=x, f=y)
    for child in children:
        child.parent, child.transform = made, Matrix(e=child.box.x - x, f=child.box.y - y)
    return made


def label(name, words, x, y):
    font = Font(fills=INK, line_height_unit="PIXELS", line_height=20, line_height_px=20)
    text = Text(words, font, (Run(words, font),), auto_resize="WIDTH_AND_HEIGHT")
    return layer(name, "TEXT", x, y, 60, 20, text=text, fills=INK, sizing_x="HUG", sizing_y="HUG")


def listing(titles, gap=10, wrapped=False):
    """A column of cards, each with its title and the same button."""
    cards = []
    for at, title in enumerate(titles):
        y = at * (60 + gap)
        inside = [label(f"title {at}", title, 10, y + 10), label(f"buy {at}", "Buy", 10, y + 30)]
        inside = [layer(f"wrapper {at}", "FRAME", 10, y + 10, 60, 40, *inside)] if wrapped else inside
        look = {"fills": (Paint("SOLID", color=Color(0.9, 0.9, 1)),), "layout": Layout("VERTICAL", Sides(*[10] * 4))}
        cards.append(layer(f"card {at}", "FRAME", 0, y, 200, 60, *inside, sizing_y="HUG", **look))
    layout, height = Layout("VERTICAL", gap=gap), len(titles) * (60 + gap) - gap
    return layer("list", "FRAME", 0, 0, 200, height, *cards, layout=layout, variables={"itemSpacing": "V:1"})


def differences(ours, theirs, nodes={}):  # noqa: B006
    design = Design([ours], {"V:1": Variable("V:1", "space/m", Collection("C:1", "Space"))})
    origins = {one.id: Origin(f"#{one.id}", "div", nodes.get(one.id, ""), lines=1) for one in theirs.walk()}
    return [entry(group, design) for group in compare(ours, Capture(Design([theirs]), origins=origins)).groups]


def brief(entries):
    return [(one["layer"], one["property"], one["design"], one["page"]) for one in entries]


def test_wrappers_are_no_difference():
    assert differences(listing("ABC"), listing("ABC", wrapped=True)) == []


def chips(widths):
    made, x = [], 0
    for at, (width, color) in enumerate(zip(widths, (Color(0.9, 0.9, 1), Color(0, 0, 1), Color(0.9, 0.9, 1)))):
        look = {"fills": (Paint("SOLID", color=color),), "is_absolute": True}
        inside = layer(f"back {at}", "RECTANGLE", x, 0, width, 30, **look), label(f"label {at}", "ABC"[at], x + 12, 5)
        made.append(layer(f"chip {at}", "FRAME", x, 0, width, 30, *inside, layout=Layout("HORIZONTAL")))
        x += width + 8
    return layer("chips", "FRAME", 0, 0, 430, 30, *made, layout=Layout("HORIZONTAL", gap=8))


def test_a_background_shape_pairs_by_the_words_on_it():
    found = differences(chips([132, 122, 120]), chips([123, 114, 112]))
    assert not {one["property"] for one in found} & {"missing", "extra", "background"}


def framed(*children, **fields):
    return layer("frame", "FRAME", 0, 0, 200, 100, label("title", "Title", 10, 10), *children, **fields)


def test_what_lies_outside_a_frame_that_does_not_clip_is_not_extra():
    def found(clips):
        ours = framed(layer("box", "RECTANGLE", 16, 102, 32, 32, fills=INK), clips=clips)
        theirs = framed(layer("picture", "VECTOR", 16, 300, 32, 32)).children
        return [one["property"] for one in differences(ours, layer("frame", "FRAME", 0, 0, 200, 400, *theirs))]

    assert "extra" in found(clips=True) and "extra" not in found(clips=False)


def test_a_line_whose_stroke_lies_above_the_frame_is_not_missing():
    line = layer("line", "LINE", 10, 0, 100, 0, strokes=INK, stroke_weights=Sides(1, 1, 1, 1))
    assert differences(framed(line), framed()) == []


def test_a_frame_of_vectors_may_be_one_picture_on_the_page():
    ours = layer("icon", "FRAME", 0, 0, 150, 160, layer("cross", "VECTOR", 50, 50, 50, 50, fills=INK))
    assert differences(ours, layer("body", "FRAME", 0, 0, 150, 160, layer("img", "VECTOR", 0, 0, 150, 160))) == []


def test_a_thick_line_may_be_the_border_of_a_rule():
    line = layer("line", "LINE", 10, 55, 100, 0, strokes=INK, stroke_weights=Sides(5, 5, 5, 5))
    rule = layer("hr", "RECTANGLE", 10, 50, 100, 5, strokes=INK, stroke_weights=Sides(5, 0, 0, 0))
    assert differences(framed(line), framed(rule), {"hr": "line"}) == []


def test_a_wrapper_and_its_image_may_be_one_element():
    def photo(name):
        return layer(name, "RECTANGLE", 10, 40, 40, 40, fills=(Paint("IMAGE", image=name),))

    avatar = layer("avatar", "FRAME", 10, 40, 40, 40, photo("shape"))
    assert differences(framed(avatar), framed(photo("img")), {"img": "avatar"}) == []


def test_the_element_with_the_root_s_id_is_the_root():
    def box(name, *children, **fields):
        return layer(name, "FRAME", 0, 0, 120, 40, *children, **fields)

    shadow = (Effect("DROP_SHADOW"),)
    ours = box("root", box("button", box("plate", fills=INK), label("words", "Go", 30, 10), effects=shadow))
    theirs = box("app", box("outer", box("span", label("inner", "Go", 30, 10), fills=INK, effects=shadow)))
    assert differences(ours, theirs, {"outer": "root", "span": "button"}) == []


def test_one_wrong_gap_is_one_difference_with_its_variable():
    [found] = differences(listing(["Same"] * 40), listing(["Same"] * 40, gap=18, wrapped=True))
    assert brief([found]) == [("list", "gap", "10px", "18px")]
    assert (found["element"], found["variable"]) == ("#list", "space/m")


def test_an_item_that_is_left_out_misleads_nothing_after_it():
    assert brief(differences(listing("ABCDE"), listing("ACDE"))) == [("card 1", "missing", '"B Buy"', "nothing")]


def test_a_longer_list_of_like_items_is_one_entry():
    [found] = differences(listing(["Same"] * 5), listing(["Same"] * 8))
    assert (found["layer"], found["property"], found["count"]) == ("list", "extra", 3)


def test_reworded_text_is_paired_by_its_place():
    assert brief(differences(listing("ABC"), listing("AXC"))) == [("title 1", "text", "B", "X")]


def test_a_tag_outweighs_the_words():
    nodes = {f"title {at}": f"title {at}" for at in range(2)}
    found = differences(listing("AB"), listing("BA"), nodes)
    assert brief(found) == [("title 0", "text", "A", "B"), ("title 1", "text", "B", "A")]


def test_a_page_that_is_still_transparent_differs_in_opacity():
    page = listing(["One", "Two"])
    page.opacity = 0
    assert ("list", "opacity", "1", "0") in brief(differences(listing(["One", "Two"]), page))


def test_a_colour_out_of_range_in_a_pages_svg_is_read_as_a_browser_reads_it():
    ours, theirs = (layer("bar", "FRAME", 0, 0, 99, 99, layer("icon", "VECTOR", 9, 9, 24, 24, fills=INK)) for _ in "ab")
    page = Capture(Design([theirs]), origins={one.id: Origin(f"#{one.id}", "div") for one in theirs.walk()})
    page.svgs["icon"] = '<path fill="rgb(300, 0, 0)" stroke="rgb(1, 2)"/>'
    assert [(one.property, one.page) for (one,) in compare(ours, page).groups] == [("color", "#ff0000")]


def test_a_line_pairs_with_the_one_in_its_place_although_another_has_its_length():
    def steps(*lengths):
        labels = [label(f"step {at}", words, 300 * at, 0) for at, words in enumerate(("Service", "Doctor"))]
        lines = [
            layer(f"line {at}", "RECTANGLE", 300 * at + 70, 9, length, 2, fills=INK)
            for at, length in enumerate(lengths)
        ]
        return layer("steps", "FRAME", 0, 0, 600, 20, labels[0], lines[0], labels[1], lines[1])

    found = {one["property"] for one in differences(steps(210, 220), steps(220, 230))}
    assert not found & {"missing", "extra", "order"}


def test_the_box_of_a_drawing_does_not_pair_with_a_wrapper():
    def checkbox():
        return layer("checkbox", "FRAME", 10, 40, 13, 13, layer("tick", "VECTOR", 10, 40, 13, 13), fills=INK)

    wrapper = layer("wrapper", "FRAME", 10, 40, 13, 36, checkbox(), layout=Layout("VERTICAL", Sides(0, 0, 23, 0)))
    assert differences(framed(wrapper), framed(checkbox())) == []


def test_a_reworded_text_is_known_by_its_name_when_its_neighbour_is_gone():
    def links(*named):
        labels = (label(name, said, 100 * at, 0) for at, (name, said) in enumerate(named))
        bar = layer("bar", "FRAME", 0, 0, 100 * len(named) - 40, 20, *labels, layout=Layout("HORIZONTAL", gap=40))
        return layer("page", "FRAME", 0, 0, 400, 200, bar, *(label(said, said, 0, 100) for said in "ABCDEF"))

    ours = links(("Acme", "Violet"), ("Terms", "Terms"))
    found = brief(differences(ours, links(("a", "Acme"), ("b", "Blog"), ("c", "Terms"))))
    assert sorted(one[1:] for one in found) == [("extra", "nothing", '"Blog"'), ("text", "Violet", "Acme")]
