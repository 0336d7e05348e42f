"""One read, edited over several rounds, with the agent's other writes and the person's in between."""

import base64
import random
import re

import pytest

from tests.building import build, design_system, edit, fields, read, value
from tests.test_edit_markup import apply, line_of, replaced
from tests.test_edit_spares_work import THEIRS, person, refused, without, words

PAIR = "<column gap=8><text name=T color=#111111>Hello</text><rect name=R size=20 fill=red/></column>"
ROWS = (
    "<column gap=8><row name=A gap=1><text name=P>a</text><text name=X>x</text><text name=Y>y</text></row>"
    "<row name=B gap=2><text name=Q>b</text></row></column>"
)
BUTTON = "<column gap=8><instance name=I of=Btn V=a Label=Buy><text name=Sub>mine</text></instance></column>"
STATE = "n.findAll().map((m) => [m.name, m.type === 'TEXT' ? m.characters : null, +m.opacity.toFixed(2)])"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="


@pytest.fixture(scope="module", autouse=True)
def _library(live):
    design_system(live)
    variant = "<component V={} row><text prop=Label>Go</text><text name=Sub>sub</text></component>"
    build(live, f"<component-set name=Btn>{variant.format('a')}{variant.format('b')}</component-set>")


def start(live, markup):
    made = build(live, markup)
    return made["id"], made.get("names"), read(live, made["id"], repeats=False)


def rounds(live, markup, *replacements):
    for old, new in replacements:
        markup = replaced(markup, old, new)
        assert "warnings" not in apply(live, markup)
    return markup


def undo(live):
    live.call("figma_history", action="undo")


def moved(markup, name, after):
    line = line_of(markup, name)
    return replaced(replaced(markup, line, ""), line_of(markup, after), line_of(markup, after) + line)


def test_a_set_and_what_the_person_made_of_it_outlast_an_unrelated_edit(live):
    made, names, markup = start(live, PAIR)
    edit(live, names["T"], {"text": "set", "color": "blue"})
    person(live, names["T"], "n.characters = 'theirs'")
    apply(live, replaced(markup, "gap=8", "gap=9"))
    assert fields(live, names["T"], "characters fills[0].color.b") == ["theirs", 1]
    assert "other words" in refused(live, replaced(markup, "Hello", "Hi"))
    apply(live, replaced(markup, "#111111", "#00ff00"))
    assert words(live, made) == ["theirs"]


def test_styling_the_words_that_were_read_does_not_bring_them_back(live):
    _, names, markup = start(live, PAIR)
    edit(live, names["T"], {"text": "set"})
    assert "other words" in refused(live, replaced(markup, "Hello", "<b>He</b>llo"))


@pytest.mark.parametrize("on_text", [False, True])
def test_a_property_that_was_set_stays_until_the_markup_changes_it(live, on_text):
    made, names, markup = start(live, BUTTON)
    edit(live, names["I"] + "/0" * on_text, {"text" if on_text else "Label": "S"})
    apply(live, replaced(markup, "gap=8", "gap=9"))
    assert words(live, made) == ["S", "mine"]
    rounds(live, markup, ("Buy", "One"))
    assert words(live, made) == ["One", "mine"]


def test_a_variant_goes_there_and_back(live):
    made, _, markup = start(live, BUTTON)
    rounds(live, markup, ('V="a"', 'V="b"'), ("Buy", "One"), ("mine", "yours"), ('V="b"', 'V="a"'), ("yours", "ours"))
    assert words(live, made) == ["One", "ours"]


@pytest.mark.parametrize(("after", "back"), [("Q", "Y"), ("X", "A"), ("Q", "A")])
def test_a_layer_moves_back(live, after, back):
    made, _, markup = start(live, ROWS)
    for anchor in (after, back):
        markup = moved(markup, "P", anchor)
        assert "warnings" not in apply(live, markup)
    assert words(live, made) == list("xyab" if back == "Y" else "axyb")


def test_a_move_is_not_made_again_over_the_person_s(live):
    made, names, markup = start(live, ROWS)
    markup = moved(markup, "P", "Q")
    apply(live, markup)
    person(live, names["P"], "n.parent.parent.children[0].appendChild(n)")
    apply(live, replaced(markup, "gap=8", "gap=9"))
    assert words(live, made) == list("xyab")


@pytest.mark.parametrize(
    "script", ["", "n.children[2].children[0].characters = 'x'", f"n.children[2].appendChild({THEIRS})"]
)
def test_a_frame_goes_with_what_markup_put_in_it_but_not_with_the_person_s_work(live, script):
    made, names, markup = start(live, ROWS)
    markup = replaced(moved(markup, "P", "Q"), ">a</text>", ">a</text><row><text>new</text></row>")
    apply(live, markup)
    person(live, names["B"], script)
    if script:
        assert "since your read" in refused(live, without(markup, "B"))
    else:
        apply(live, without(markup, "B"))
        assert words(live, made) == ["x", "y"]


def test_each_edit_of_a_batch_is_remembered(live):
    _, names, _ = start(live, ROWS)
    first, second = read(live, names["P"]), read(live, names["Q"])
    edits = [replaced(first, ">a<", ">one<"), replaced(second, ">b<", ">two<")]
    live.call("figma_batch", commands=[{"command": "edit", "markup": markup} for markup in edits])
    person(live, names["P"], "n.characters = 'theirs'")
    assert "other words" in refused(live, replaced(first, ">a<", ">three<"))
    rounds(live, second, (">b<", ">four<"))


@pytest.mark.parametrize("reads_between", [False, True])
@pytest.mark.parametrize("added", ["stroke=blue", "opacity=0.5", "rotation=30", "weight=700"])
def test_an_attribute_that_markup_added_can_be_taken_out(live, added, reads_between):
    made, _, markup = start(live, PAIR)
    rounds(live, markup, ('name="T"', f'name="T" {added}'))
    if reads_between:
        read(live, made)
    assert "warnings" not in apply(live, markup)
    assert read(live, made, repeats=False) == markup


def test_ranges_that_markup_added_can_be_taken_out(live):
    made, _, markup = start(live, PAIR)
    rounds(live, markup, ("Hello", "<b>He</b>llo"), ("<b>He</b>", "He"))
    assert read(live, made, repeats=False) == markup


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("#ff0000", '"linear-gradient(135deg, red, {})"'),
        ("#ff0000", '"hsl(210 100% 56%), {}"'),
        ("Hello", '<span style="Heading">He</span>llo {}'),
        ("gap=8", "gap=8.333 fill={}"),
    ],
)
def test_a_value_that_prints_in_another_way_is_still_the_agent_s(live, old, new):
    rounds(live, start(live, PAIR)[2], (old, new.format("blue")), ("blue", "green"), ("width=20", "width=21"))


@pytest.mark.parametrize("how", ["style", "image", "batch"])
def test_a_fill_from_another_tool_is_the_agent_s(live, tmp_path, how):
    _, names, markup = start(live, PAIR)
    picture = tmp_path / "pixel.png"
    picture.write_bytes(base64.b64decode(PIXEL))
    if how == "style":
        edit(live, names["R"], {"fill-style": "Accent"})
    elif how == "image":
        live.call("figma_place_image", nodeId=names["R"], path=str(picture))
    else:
        live.command("place_image", nodeId=names["R"], path=str(picture))
    rounds(live, markup, ("#ff0000", "#00ff00"))
    assert value(live, names["R"], "n.fills[0].color.g") == 1


def test_an_undo_after_a_new_read_is_the_agent_s(live):
    made, _, markup = start(live, PAIR)
    rounds(live, markup, ("Hello", "One"))
    markup = read(live, made)
    undo(live)
    rounds(live, markup, ("One", "Two"))
    assert words(live, made) == ["Two"]


@pytest.mark.parametrize("seed", range(12))
def test_random_rounds_end_as_they_say_and_spare_the_person_s_words(live, seed):
    chance, has_person = random.Random(seed), seed % 2
    made, names, source = start(live, ROWS)
    texts = {"P": "a", "X": "x", "Y": "y", "Q": "b"}
    markup = {"order": ["A", "P", "X", "Y", "B", "Q"]} | {(name, "text"): text for name, text in texts.items()}
    # For each value: what it should be, and what of the markup no undo has taken back.
    file, applied, undoable, theirs = dict(markup), dict(markup), [], {}

    def spelled(state):
        lines = []
        for name in state["order"]:
            opacity = f" opacity={state[name, 'opacity']}" if state.get((name, "opacity")) else ""
            line = re.sub(">.*</text>", f"{opacity}>{state.get((name, 'text'))}</text>", line_of(source, name))
            lines.append(" </frame>\n" * (name == "B") + line)
        return source.splitlines()[0] + "\n" + "".join(lines) + " </frame>\n</frame>"

    for turn in range(30):
        name, field = chance.choice(list(texts)), chance.choice(["text", "opacity"])
        action = chance.choice(["value", "value", "back", "move", "set", "undo", *["type"] * has_person])
        new = f"w{turn}" if field == "text" else round(0.1 + turn / 50, 2)
        if action == "type":
            theirs[name] = f"theirs{turn}"
            person(live, names[name], f"n.characters = '{theirs[name]}'")
            undoable.clear()
        elif action == "undo" and undoable:
            reply = live.attempt("figma_history", action="undo")
            if reply.is_error:  # as it may be, soon after the person's edit
                undoable.clear()
            else:
                file, applied = undoable.pop()
        elif action == "set" and name not in theirs:
            edit(live, names[name], {field: new})
            undoable.append((file, applied))
            file, applied = file | {(name, field): new}, applied | {(name, field): markup.get((name, field))}
        elif action in ("value", "back", "move"):
            order = [each for each in markup["order"] if each != name]
            order.insert(chance.randint(1, len(order)), name)
            new = new if action == "value" else texts[name] if field == "text" else None
            wanted = markup | ({"order": order} if action == "move" else {(name, field): new})
            reply = live.attempt("figma_edit", markup=spelled(wanted))
            if reply.is_error:
                assert theirs and "other words" in reply.text
                continue
            assert theirs or "changed in Figma" not in reply.text
            asked = {key: item for key, item in wanted.items() if not item == markup.get(key) == applied.get(key)}
            before = (file, applied)
            markup, file, applied = wanted, file | asked, applied | asked
            undoable = [*undoable, before] if file != before[0] else []
        assert {each: value(live, names[each], "n.characters") for each in theirs} == theirs
        if not theirs:
            assert value(live, made, STATE) == [
                [each, file.get((each, "text")), file.get((each, "opacity")) or 1] for each in file["order"]
            ]
