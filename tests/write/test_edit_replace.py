"""figma_edit with replace: pairs applied to the layer's present text."""

import json
import random
import re

import pytest

from figloop.core.errors import ToolError
from figloop.tools.table import TOOLS
from figloop.write.edit.replace import apply_pairs, read_pairs
from tests.support.building import build, design_system, fields, read, value
from tests.support.editing import children, line_of, person, refused, replace, rev_of, words

CARD = """<column name=Card width=300 gap=$space/400 padding=8>
  <text name=Title>Team</text>
  <text name=Secret visible=false>Old</text>
  <row name=Actions gap=4 padding=$space/400><rect name=Dot size=9 fill=red/><star name=Mark size=9 hidden/></row>
</column>"""
ITEM = "<row name=Item padding=8 gap=4 radius=6 fill=#eee><rect size=9 fill=red/><text size=14>{}</text></row>"
LIST = f"<column>{''.join(map(ITEM.format, ['One', 'Two', 'Three']))}</column>"


@pytest.fixture(scope="module")
def library(live):
    design_system(live)


@pytest.fixture
def card(live, library):
    return build(live, CARD)["names"]


def applied(text, *pairs):
    edited, misses = apply_pairs(text, read_pairs([{"old": old, "new": new} for old, new in pairs]))
    return [len(miss.starts) for miss in misses] or edited


@pytest.mark.parametrize(
    ("text", "pairs", "result"),
    [
        ("<a gap=48 row-gap=4 x=4.5/>", [("gap=4", "gap=5"), ("x=4", "x=5")], [0, 0]),
        ("<a fill=#ff000080/>", [("#ff0000", "#00ff00")], [0]),
        ("<a gap=4/><b gap=4/>", [("gap=4", "gap=5")], [2]),
        ("<a>x</a><b>y</b>", [(">x<", ">y<"), (">y<", ">x<")], "<a>y</a><b>x</b>"),
        ("<a>x</a>", [(">x<", ">y<"), (">y<", ">z<")], "<a>z</a>"),
        ("<a>\n <b/>\n <c/>\n</a>", [("    <b/>\r\n    <c/>\r\n", "")], "<a>\n</a>"),
        ("<a>\n <b/>\n <c/>\n</a>", [(" <b/>\n", ""), (" <c/>\n", " <d/>\n")], "<a>\n <d/>\n</a>"),
        ("<a gap=$s/4(16)/>", [("gap=$s/4", "gap=2")], "<a gap=2/>"),
        ("<a gap=$s/4/>", [("gap=$s/4(16)", "gap=2")], "<a gap=2/>"),
        ("<a gap=$s/40 x=$s/4/b/>", [("=$s/4", "=2")], [0]),
        ("<a x=1>", [("x=1 rev=0123abcd>", "x=2 rev=0123abcd>")], "<a x=2>"),
        ("<t>$5 (a+b) \\1</t>", [("(a+b)", "\\g<0>")], "<t>$5 \\g<0> \\1</t>"),
        ("<t>Pay $USD(5) now</t>", [("Pay $USD", "Send $USD")], "<t>Send $USD(5) now</t>"),
    ],
)
def test_how_pairs_match(text, pairs, result):
    assert applied(text, *pairs) == result


def test_any_part_of_a_text_matches_it_or_is_refused():
    chance = random.Random(0)
    for _ in range(3000):
        text = "".join(chance.choices([*'<>/="$(){}\\ \n.#-a1', "gap=", " rev=0123abcd"], k=30))
        start = chance.randrange(len(text))
        try:
            result = applied(text, (text[start : start + chance.randint(1, 12)], "§"))
        except ToolError as error:
            assert "is empty" in error.message
        else:
            assert isinstance(result, list) or result.count("§") == 1


def test_pairs_change_add_move_and_delete_and_merge_with_the_person_s_work(live, card):
    markup = read(live, card["Card"])
    person(
        live, card["Card"], "n.cornerRadius = 30; n.appendChild(Object.assign(figma.createStar(), {name: 'Theirs'}))"
    )
    title, dot = line_of(markup, "Title"), line_of(markup, "Dot")
    done = replace(live, card["Card"], ("padding=8", "padding=9"), (title, "<line name=New/>"), (dot, title))
    assert (done["moved"], done["deleted"]) == ([card["Title"]], [card["Dot"]])
    assert fields(live, card["Card"], "paddingTop cornerRadius") == [9, 30]
    assert children(live, card["Card"]) == ["New", "Secret", "Actions", "Theirs"]
    assert children(live, card["Actions"]) == ["Title", "Mark"]
    assert done["rev"] == rev_of(read(live, card["Card"]))


def test_it_is_the_same_through_call_and_in_a_batch(live, card):
    arguments = {"nodeId": card["Card"], "replace": [{"old": line_of(read(live, card["Card"]), "Dot"), "new": ""}]}
    assert json.loads(live.home.command("--call", "figma_edit", json.dumps(arguments)).stdout)["deleted"]
    pairs = [{"old": "Team", "new": "Crew of $1.00"}, {"old": "gap=4", "new": "gap=5"}]
    commands = [{"command": "edit", "params": {"nodeId": card["Card"], "replace": [pair]}} for pair in pairs]
    results = live.call("figma_batch", commands=commands).json["results"]
    assert [result["changed"] for result in results] == [[card["Title"]], [card["Actions"]]]
    assert results[1]["rev"] == rev_of(read(live, card["Card"]))


def test_a_batch_may_edit_one_layer_twice_unless_that_would_undo_its_own_words(live, card):
    def batch(*edits):
        commands = [{"command": "edit", "params": {"nodeId": card["Title"], **params}} for params in edits]
        return live.attempt("figma_batch", commands=commands)

    assert batch({"set": {"text": "Crew"}}, {"replace": [{"old": "Team", "new": "<b>Team</b>"}]}).is_error
    assert not batch({"set": {"size": 20}}, {"replace": [{"old": "Team", "new": "Crew"}]}).is_error
    assert fields(live, card["Title"], "fontSize characters") == [20, "Crew"]


@pytest.mark.parametrize("view", [{}, {"hidden": True}, {"styles": False}, {"repeats": False}])
@pytest.mark.parametrize("depth", [{}, {"depth": 1}])
def test_old_may_come_from_a_narrowed_read(live, card, view, depth):
    line = line_of(read(live, card["Card"], **view, **depth), "Actions")
    assert replace(live, card["Card"], (line, line.replace("Actions", "Tools")))["changed"] == [card["Actions"]]
    assert children(live, card["Actions"]) == ["Dot", "Mark"]


@pytest.mark.parametrize("view", [{"raw": True}, {"fields": ["gap"]}, {"offset": 1}])
def test_a_rev_in_old_tells_the_options_of_its_read(live, card, view):
    line = line_of(read(live, card["Card"], **view), "Card")
    replace(live, card["Card"], (line, line.replace("Card", "Plan")))
    assert fields(live, card["Card"], "name boundVariables.itemSpacing.type") == ["Plan", "VARIABLE_ALIAS"]


def test_old_may_come_from_the_read_of_an_ancestor_or_a_descendant(live, card):
    line = line_of(read(live, card["Card"]), "Actions")
    replace(live, card["Actions"], (line, line.replace("gap=4", "gap=5")))
    line = line_of(read(live, card["Actions"]), "Actions")
    replace(live, card["Card"], (line, line.replace("gap=5", "gap=6")))
    assert fields(live, card["Actions"], "itemSpacing boundVariables.paddingTop.type") == [6, "VARIABLE_ALIAS"]


def test_a_hidden_layer_is_matched_only_when_old_shows_that_it_is_meant(live, card):
    assert refused(live, nodeId=card["Card"], replace=[{"old": ">Old<", "new": ">New<"}])["code"] == "NO_MATCH"
    line = line_of(read(live, card["Card"], hidden=True), "Secret")
    assert replace(live, card["Card"], (line, line.replace("Old", "New")))["changed"] == [card["Secret"]]


def test_old_may_come_from_folded_repeats_or_from_one_of_them_alone(live):
    made = build(live, LIST)
    root, items = made["id"], made["names"]["Item"]
    replace(live, root, ("Two", "2"))
    top = read(live, items[2]).splitlines()[0]
    replace(live, root, (top, top.replace("radius=6", "radius=1")))
    assert "does not reach its copies" in replace(live, root, ("gap=4", "gap=9"))["warnings"][0]
    assert words(live, root) == ["One", "2", "Three"]
    assert value(live, root, "n.children.map((c) => [c.cornerRadius, c.itemSpacing])") == [[6, 9], [6, 4], [1, 4]]


def test_a_copy_from_an_ancestor_s_read_is_answered_with_text_that_works(live):
    made = build(live, LIST)
    second, old = made["names"]["Item"][1], "<text at=1>Two</text>"
    assert old in read(live, made["id"])
    now = refused(live, nodeId=second, replace=[{"old": old, "new": old.replace("Two", "2")}])["now"]
    old = re.search("<text.*", now)[0]
    replace(live, second, (old, old.replace("Two", "2")))
    assert words(live, made["id"]) == ["One", "2", "Three"]


def test_a_read_that_was_cut_serves_and_a_refusal_shows_only_what_is_near(live):
    chance = random.Random(1)
    texts = (" ".join(f"w{chance.randrange(9999)}" for _ in range(70)) for _ in range(90))
    rows = (f"<row name=R{at} gap={at + 1}><text width=99>{text}</text></row>" for at, text in enumerate(texts))
    made = build(live, f"<column>{''.join(rows)}</column>")
    root, line = made["id"], line_of(read(live, made["id"]), "R88")
    assert "more=1" in line
    assert replace(live, root, (line, line.replace("gap=89", "gap=200")))["changed"] == [made["names"]["R88"]]
    for old in (line, 'name="R88" row gap=89'):
        now = refused(live, nodeId=root, replace=[{"old": old, "new": ""}])["now"]
        assert "gap=200" in now and len(now) < 4200
    error = refused(live, nodeId=root, replace=[{"old": "width=99", "new": "width=9"}])
    assert error["code"] == "AMBIGUOUS" and "90 places" in error["message"]


def test_a_property_can_be_replaced_as_a_shallow_read_printed_it(live):
    markup = (
        "<component name=Button row><text prop=Label>Go</text></component><row><instance of=Button Label=Buy/></row>"
    )
    row = build(live, markup)["ids"][1]
    assert 'Label="Buy"' in read(live, row, depth=1)
    replace(live, row, ('Label="Buy"', 'Label="Pay"'))
    assert words(live, row) == ["Pay"]


def test_a_page_and_a_table_can_be_edited(open_live):
    board = open_live(editor="figjam")
    table = build(board, "<table><cell>a</cell><cell>b</cell></table>")["id"]
    page = value(board, table, "n.parent.id")
    replace(board, page, (">b<", ">c<"), ("</table>", "</table><sticky name=Idea>New</sticky>"))
    assert value(board, table, "n.cellAt(0, 1).text.characters") == "c" and children(board, page)[-1] == "Idea"


def test_a_layer_from_elsewhere_moves_in(live, card):
    other = build(live, "<row name=Other><rect name=Inner size=9/></row>")["id"]
    tree = [{"old": "Team</text>", "new": f"Team</text>{read(live, other)}"}]
    assert "tree of ids" in refused(live, nodeId=card["Card"], replace=tree)["message"]
    assert replace(live, card["Card"], ("Team</text>", f'Team</text><frame id="{other}"/>'))["moved"] == [other]
    assert children(live, other) == ["Inner"]


def test_the_description_offers_replace_as_the_usual_way():
    assert "Usually replace" in TOOLS["figma_edit"].description


def test_mistakes_name_their_cause(live, card):
    def error(pairs, **more):
        return json.dumps(refused(live, **{"nodeId": card["Title"], "replace": pairs, **more}))

    assert "is empty" in error([]) and "is empty" in error([{"old": " ", "new": "a"}])
    assert "old and new" in error([{"old": "Team"}]) and "one of" in error([{"old": "a", "new": "b"}], set={"x": 1})
    assert "needs nodeId" in json.dumps(refused(live, replace=[{"old": "a", "new": "b"}]))
    assert f"Pass {card['Card']} as nodeId" in error([{"old": "</text>", "new": "</text><rect/>"}])
    assert "size=big>Team" in error([{"old": ">Team", "new": " size=big>Team"}])
    both = error([{"old": "Nope", "new": ""}, {"old": "Team", "new": ""}, {"old": "Nor", "new": ""}])
    assert "replace[0]" in both and "replace[1]" not in both and "replace[2]" in both
