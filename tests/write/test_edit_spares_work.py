"""An edit by markup loses nothing that its read left out, or that the person did since."""

import json
import re

import pytest

from figloop.markup import revs
from tests.support.building import build, fields, read, runs, value
from tests.support.editing import (
    THEIRS,
    apply,
    call_while_consent_is_awaited,
    children,
    line_of,
    person,
    refused,
    replace,
    replaced,
    rev_of,
    words,
)
from tests.support.harness import Client, wait_until

WRAPPED = "<text name=A>a</text><row name=B gap=2><text name=C>b</text><text name=Secret hidden>secret</text></row>"
CARD = "<column gap=8><text name=Title>Team</text><rect name=Bar size=20 fill=red/></column>"


@pytest.fixture(scope="module", autouse=True)
def _library(live):
    build(live, "<component name=K column><slot name=S column/></component>")


def without(markup, name):
    """Takes a frame out, with all that it holds."""
    return re.sub(rf'(?ms)^( *)<frame [^\n]*name="{name}".*?^\1</frame>\n', "", markup)


def unwrapped(markup, name):
    return re.sub(rf'(?ms)^( *)<frame [^\n]*name="{name}"[^\n]*\n(.*?)^\1</frame>\n', r"\2", markup)


def slotted(live, content="<text>one</text><text>two</text><text>three</text>"):
    return build(live, f"<instance of=K><slot name=S>{content}</slot></instance>")["id"]


@pytest.mark.parametrize("reads_between", [0, 1, 41])
def test_an_old_read_does_not_overwrite_the_person_s_words(live, reads_between):
    made = build(live, CARD)
    markup = read(live, made["id"])
    person(live, made["names"]["Title"], "n.characters = 'theirs'")
    for _ in range(reads_between):
        read(live, made["id"] if reads_between == 1 else made["names"]["Bar"])
    error = refused(live, markup=replaced(markup, "gap=8", "gap=9"))
    assert error["code"] == "CHANGED" and error["now"] == read(live, made["id"])
    apply(live, replaced(error["now"], "gap=8", "gap=9"))
    assert fields(live, made["id"], "itemSpacing children[0].characters") == [9, "theirs"]


@pytest.mark.parametrize("script", ["n.name = 'Mine'", "n.fills = []", "n.resize(30, 30)"])
def test_a_layer_that_the_person_changed_is_not_deleted(live, script):
    made = build(live, CARD)
    markup, narrow = read(live, made["id"]), read(live, made["id"], fields=["opacity"])
    person(live, made["names"]["Bar"], script)
    for text in (markup, narrow):
        assert refused(live, markup=replaced(text, line_of(text, "Bar"), ""))["code"] == "CHANGED"
    pairs = [{"old": line_of(markup, "Bar"), "new": ""}]
    assert made["names"]["Bar"] in refused(live, nodeId=made["id"], replace=pairs)["now"]


def test_the_same_markup_adds_its_element_once(live):
    made = build(live, CARD)["id"]
    markup = replaced(read(live, made), "</frame>", "<star name=New/></frame>")
    assert [live.attempt("figma_edit", markup=markup).is_error for _ in range(3)] == [False, True, True]
    assert children(live, made) == ["Title", "Bar", "New"]


def test_a_rev_outlasts_changes_around_the_layer(live):
    made = build(live, f"<column><rect name=Above size=9/><column name=Inner>{CARD}</column></column>")["names"]
    markup = read(live, made["Inner"])
    person(live, made["Above"], "n.resize(90, 90); n.parent.x += 33.3")
    assert apply(live, replaced(markup, "Team", "Crew"))["changed"] == [made["Title"]]


def test_a_long_outdated_read_is_answered_with_the_lines_that_differ(live):
    texts = "".join(f"<text size={10 + at}>line {at} {'words ' * 20}</text>" for at in range(60))
    made = build(live, f"<column gap=8>{texts}</column>")["id"]
    markup = read(live, made)
    person(live, made, "n.children[40].characters = 'theirs'")
    now = refused(live, markup=replaced(markup, "gap=8", "gap=9"))["now"]
    assert "theirs" in now and "gap=8" in now and "rev=" not in now and len(now) < 300


def pasted(markup, rev):
    return replaced(markup, rev_of(markup), rev)


def by_call(live, tool, **arguments):
    return live.home.command("--call", tool, json.dumps(arguments)).stdout


@pytest.mark.parametrize("form", ["replace", "element", "batch", "call"])
def test_the_rev_of_a_merge_does_not_let_an_older_read_overwrite_the_person_s_work(live, form):
    made = build(live, CARD)["id"]
    markup, edit = read(live, made), {"nodeId": made, "replace": [{"old": "gap=8", "new": "gap=9"}]}
    person(live, made, "n.children[0].characters = 'theirs'")
    {
        "replace": lambda: live.call("figma_edit", **edit),
        "element": lambda: apply(live, f'<frame id="{made}" gap=9/>'),
        "batch": lambda: live.command("edit", **edit),
        "call": lambda: by_call(live, "figma_edit", **edit),
    }[form]()
    stale = pasted(replaced(markup, "gap=8", "gap=11"), replace(live, made, ("gap=9", "gap=10"))["rev"])
    error = (
        json.loads(by_call(live, "figma_edit", markup=stale))["error"]
        if form == "call"
        else refused(live, markup=stale)
    )
    assert error["code"] == "CHANGED" and rev_of(error["now"]) == rev_of(stale)
    apply(live, replaced(error["now"], "gap=10", "gap=11"))
    assert fields(live, made, "itemSpacing children[0].characters") == [11, "theirs"]


@pytest.mark.parametrize("in_batch", [False, True])
def test_the_rev_of_the_agent_s_own_edits_can_be_pasted(live, in_batch):
    button = f"<component name=Go{in_batch} row><text prop=Label>Go</text></component>"
    group = "<group><text>Grouped</text><rect y=30 size=9/></group>"
    made = build(live, f"{button}<column gap=8>{group}<text>Team</text><instance of=Go{in_batch}/></column>")["ids"][1]
    markup = by_call(live, "figma_metadata", nodeId=made)
    pairs = [("gap=8", "gap=9"), (">Team<", ">Crew<"), (">Go<", ">Buy<"), ("Grouped", "Grouped and longer")]
    edits = [{"nodeId": made, "replace": [{"old": old, "new": new}]} for old, new in pairs]
    if in_batch:
        replies = live.call("figma_batch", commands=[{"command": "edit", **edit} for edit in edits]).json["results"]
    else:
        replies = [live.call("figma_edit", **edit).json for edit in edits]
    for old, new in pairs:
        markup = replaced(markup, old, new)
    rev = apply(live, pasted(replaced(markup, "gap=9", "gap=10"), replies[-1]["rev"]))["rev"]
    assert apply(live, pasted(replaced(markup, "gap=9", "gap=11"), rev))["changed"] == [made]


def test_a_pasted_rev_does_not_carry_the_edit_of_an_original_over_to_its_copies(live):
    item = "<row name=Item padding=8 gap=4 radius=6 fill=#eee><rect size=9 fill=red/><text>a</text></row>"
    made = build(live, f"<column>{item * 3}</column>")["id"]
    markup = replaced(read(live, made), "gap=4", "gap=9")
    assert refused(live, markup=pasted(markup, apply(live, markup)["rev"]))["code"] == "CHANGED"


def test_what_another_client_has_seen_does_not_count_as_seen(live):
    made = build(live, CARD)["id"]
    markup = read(live, made)
    person(live, made, "n.children[0].characters = 'theirs'")
    with Client(live.home) as other:
        assert "theirs" in read(other, made)
        rev = replace(live, made, ("gap=8", "gap=9"))["rev"]
        assert rev_of(read(other, made)) == rev
    assert "theirs" in refused(live, markup=pasted(replaced(markup, "gap=8", "gap=10"), rev))["now"]


def test_a_change_during_the_wait_for_consent_is_unseen_too(open_live):
    own = open_live()
    made = build(own, CARD)["id"]
    markup, pairs = read(own, made), [{"old": "gap=8", "new": "gap=9"}]
    done = call_while_consent_is_awaited(own, "n.children[0].characters = 'theirs'", made, nodeId=made, replace=pairs)
    assert "theirs" in refused(own, markup=pasted(markup, done.json["rev"]))["now"]


@pytest.mark.parametrize("view", [{"depth": 1}, {"fields": ["gap"]}])
def test_a_rev_does_not_hold_on_a_read_that_leaves_out_more(live, view):
    made = build(live, f"<column>{CARD}</column>")["id"]
    markup = pasted(read(live, made, **view), rev_of(read(live, made)))
    assert "leaves out more" in refused(live, markup=markup)["message"]


def test_the_record_of_revs_is_bounded_and_reads_do_not_push_out_an_unseen_one(tmp_path, monkeypatch):
    monkeypatch.setenv("FIGLOOP_HOME", str(tmp_path))
    revs.note_unseen(["ffffffff"])
    for start in range(0, 50_000, 100):
        revs.note_seen((f"{number:08x}" for number in range(start, start + 100)), "me")
    assert revs.is_unseen("ffffffff", "me") and not revs.is_unseen("eeeeeeee", "me")
    assert revs.was_seen(f"{45_000:08x}", "me")
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 210_000


def test_the_check_holds_after_a_wait_for_consent(open_live):
    own = open_live()
    for old, new, how, ends_as in [
        ("Team", "Crew", "replace", [8, 0, "theirs"]),
        ("gap=8", "gap=9", "markup", [8, 0, "theirs"]),
        ("gap=8", "gap=9", "replace", [9, 5, "theirs"]),
    ]:
        made = build(own, CARD)["id"]
        edit = [{"old": old, "new": new}] if how == "replace" else replaced(read(own, made), old, new)
        script = f"n.children[0].characters = 'theirs'; n.cornerRadius = {ends_as[1]}"
        answer = call_while_consent_is_awaited(own, script, made, nodeId=made, **{how: edit})
        assert answer.is_error == ("theirs" in answer.text) == (ends_as[0] == 8)
        assert fields(own, made, "itemSpacing cornerRadius children[0].characters") == ends_as


def test_a_batch_that_waited_does_not_take_the_person_s_change_for_its_own(open_live):
    own = open_live()
    title = build(own, CARD)["names"]["Title"]
    edits = [{"set": {"size": 20}}, {"replace": [{"old": "Team", "new": "Crew"}]}]
    commands = [{"command": "edit", "params": {"nodeId": title, **params}} for params in edits]
    answer = call_while_consent_is_awaited(own, "n.characters = 'theirs'", title, "figma_batch", commands=commands)
    assert answer.json["error"]["code"] == "CHANGED" and fields(own, title, "fontSize characters") == [12, "theirs"]


@pytest.mark.parametrize("in_batch", [False, True])
def test_the_check_holds_after_a_wait_for_a_font(open_live, in_batch):
    own = open_live()
    made = build(own, CARD)
    own.rig.configure(font_delay=700)
    own.rig.stats(reset=True)
    edit = {"nodeId": made["id"], "replace": [{"old": ">Team", "new": " weight=900>Crew"}]}
    batch = {"commands": [{"command": "edit", "params": edit}]}
    request = own.begin("figma_batch", **batch) if in_batch else own.begin("figma_edit", **edit)
    wait_until(lambda: own.rig.stats()["members"].get("loadFontAsync"))
    own.rig.person(f"(await figma.getNodeByIdAsync('{made['names']['Title']}')).characters = 'theirs'")
    assert own.answer(request).is_error and words(own, made["id"]) == ["theirs"]


def test_a_position_is_not_taken_for_the_layer_that_is_there_now(live):
    made = slotted(live)
    person(live, made, f"n.children[0].insertChild(0, {THEIRS})")
    assert "theirs" in refused(live, nodeId=made, replace=[{"old": "<text at=0>one</text>", "new": ""}])["now"]
    replace(live, made, ("two", "2"))
    assert words(live, made) == ["theirs", "one", "2", "three"]


def test_new_words_and_a_new_size_spare_the_person_s_ranges(live):
    made = build(live, "<text size=14>Hello <i>big</i> wide world</text>")["id"]
    person(live, made, "n.setRangeFontSize(0, 5, 30)")
    replace(live, made, ("world<", "earth<"), ("size=14", "size=16"))
    assert runs(live, made, "fontSize") == [["Hello", 30], [" big wide earth", 16]]
    assert len(runs(live, made, "fontName")) == 3


def test_the_end_of_a_text_that_the_read_cut_is_not_lost(live):
    made = build(live, f"<text name=Long width=300>start {'word ' * 7000}end</text>")["id"]
    markup = replaced(read(live, made), "start", "begin")
    for edited in (markup, replaced(markup, ' omitted="text"', "")):
        assert "cut this text" in refused(live, markup=edited)["message"]
    replace(live, made, (">start", ">begin"))
    assert value(live, made, "n.characters") == f"begin {'word ' * 7000}end"


def test_on_click_spares_the_other_links(live):
    made = build(live, """<rect size=9 reactions='[{"trigger":{"type":"ON_HOVER"},"actions":[{"type":"BACK"}]}]'/>""")
    apply(live, replaced(read(live, made["id"]), "/>", " on-click=close/>"))
    assert value(live, made["id"], "n.reactions.map((each) => each.trigger.type)") == ["ON_CLICK", "ON_HOVER"]


def test_an_edit_can_be_made_again_after_an_undo(live):
    made = build(live, "<row radius=2><text>old</text></row>")["id"]
    markup = replaced(replaced(read(live, made), "old", "new"), "radius=2", "radius=3")
    apply(live, markup)
    live.call("figma_history", action="undo")
    assert "warnings" not in apply(live, markup)
    assert fields(live, made, "cornerRadius children[0].characters") == [3, "new"]


def test_unwrapping_does_not_delete_what_the_read_left_out(live):
    made = build(live, f"<column width=300 gap=4>{WRAPPED}</column>")
    assert made["names"]["Secret"] in refused(live, markup=unwrapped(read(live, made["id"]), "B"))["message"]
    apply(live, unwrapped(read(live, made["id"], hidden=True), "B"))
    assert children(live, made["id"]) == ["A", "C", "Secret"]


def test_nor_does_unwrapping_in_a_slot(live):
    markup = read(live, slotted(live, WRAPPED))
    assert "left out" in refused(live, markup=re.sub("</?frame[^>]*>", "", markup))["message"]


def test_a_layer_is_not_made_anew_without_its_link_or_hidden_layers(live):
    markup = read(live, slotted(live, "<text on-click=back>one</text><text>two</text>"))
    one = '<text at=0 omitted="reactions">one</text>'
    assert "prototype links" in refused(live, markup=replaced(markup, one, f"<row>{one}</row>"))["message"]
    markup = read(live, build(live, f"<column width=300 gap=4>{WRAPPED}</column>")["id"])
    moved = re.sub(
        '(?s)<frame [^>]*name="B".*?</frame>', r"<instance of=K><slot name=S>\g<0></slot></instance>", markup
    )
    assert "left out" in refused(live, markup=moved)["message"]


def test_an_element_is_not_deleted_with_layers_that_are_hidden_or_below_the_depth(live):
    made = build(live, f"<column width=300 gap=4>{WRAPPED}</column>")["id"]
    markup = read(live, made, depth=1)
    assert "command delete" in refused(live, markup=replaced(markup, line_of(markup, "B"), ""))["hint"]
    markup = read(live, made)
    pairs = [{"old": re.search('(?s)<frame [^>]*name="B".*?</frame>', markup)[0], "new": ""}]
    for error in (refused(live, markup=without(markup, "B")), refused(live, nodeId=made, replace=pairs)):
        assert '"Secret"' in error["message"] and "command delete" in error["hint"]
    apply(live, without(read(live, made, hidden=True), "B"))
    assert children(live, made) == ["A"]


def test_nor_with_a_hidden_layer_in_a_folded_copy_or_a_drawing(live):
    item = (
        "<row name=Item gap=4 padding=8 fill=#eee><rect size=9 fill=red/><text>a</text><star name=Secret hidden/></row>"
    )
    paths = '<vector path="M0 0L9 0L9 9Z"/><vector name=Secret path="M0 0L5 0L5 5Z" hidden/>'
    made = build(live, f"<column>{item * 3}<frame name=Icon size=24>{paths}</frame></column>")
    markup = read(live, made["id"])
    for layer, sign in ((made["names"]["Item"][2], "<Item "), (made["names"]["Icon"], "drawing=2")):
        [line] = [line for line in markup.splitlines() if f'id="{layer}"' in line and sign in line]
        assert '"Secret"' in refused(live, nodeId=made["id"], replace=[{"old": line, "new": ""}])["message"]


def test_an_instance_is_deleted_with_the_hidden_layers_of_its_component(live):
    build(live, "<component name=Shy row><text>a</text><star hidden/></component>")
    made = build(live, "<column><instance of=Shy/><star name=Last/></column>")["id"]
    replace(live, made, (re.search("(?s)<instance.*</instance>", read(live, made))[0], ""))
    assert children(live, made) == ["Last"]


@pytest.mark.parametrize(
    "script", [f"n.appendChild({THEIRS})", "n.children[0].characters = 'theirs'", "n.children[1].characters = 'theirs'"]
)
def test_a_frame_is_not_deleted_with_what_the_person_put_in_it(live, script):
    made = build(live, f"<column width=300 gap=4>{WRAPPED}<star name=Last/></column>")
    markup = read(live, made["id"])
    person(live, made["names"]["B"], script)
    assert refused(live, markup=without(markup, "B"))["code"] == "CHANGED"
    assert apply(live, without(read(live, made["id"], hidden=True), "B"))["deleted"] == [made["names"]["B"]]


@pytest.mark.parametrize(
    ("layer", "field"),
    [
        ('<rect size=20 fill="#00f hidden, #f00"/>', "fills"),
        ('<text color="#00f hidden, #f00">a</text>', "fills"),
        ('<rect size=20 stroke="#00f hidden, #f00"/>', "strokes"),
        ('<rect size=20 effects="0 1 2 #00f hidden, 0 4 4 #f00"/>', "effects"),
    ],
)
def test_hidden_paints_and_effects_stay(live, layer, field):
    made = build(live, layer)["id"]
    stack = f"n.{field}.map((item) => [item.visible, item.color.g, item.color.b])"
    assert "warnings" not in apply(live, replaced(read(live, made), "#ff0000", "#00ff00"))
    assert value(live, made, stack) == [[True, 1, 0], [False, 0, 1]]
    markup = read(live, made, hidden=True)
    assert apply(live, markup)["changed"] == []
    apply(live, re.sub('"[^"]*hidden, ', '"', markup))
    assert value(live, made, stack) == [[True, 1, 0]]


@pytest.mark.parametrize("tag", ["row", "instance of=K"])
def test_a_pasted_copy_has_the_links_and_export_settings(live, tag):
    made = build(live, f'<column><{tag} name=Buy on-click=back export="png 2x"/></column>')["id"]
    top, *button, end = read(live, made).splitlines()
    apply(live, "\n".join([top, *button, *button, end]))
    got = value(live, made, "n.children.map((child) => [child.reactions.length, child.exportSettings.length])")
    assert got == [[1, 1], [1, 1]]
