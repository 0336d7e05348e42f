"""One reply names every mistake of a markup or a batch, and a call with a mistake neither writes nor asks."""

import random
import re

import pytest

from figloop.core.errors import ToolError, gathering
from figloop.core.mistakes import combined
from figloop.core.results import TEXT_BUDGET
from figloop.write.commands import prepare_build
from figloop.write.needs import needs_of
from tests.support.building import build, design_system, fields, read, value
from tests.support.harness import wait_until

PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d4944415478da63f8cfc0f01f00050001ff56c72f0d0000000049454e44ae426082"
)
BUTTON = """<component-set name=Button>
<component Size=Small Tone=Plain row><text name=Words prop=Label>Go</text></component>
<component Size=Large Tone=Plain row><text name=Words prop=Label>Go</text></component>
<component Size=Large Tone=Loud row><text name=Words prop=Label>Go</text></component>
</component-set>"""
# Each line, and the wrong and right spelling of its mistake.
DASHBOARD = [
    ("<frame name=Dashboard column width=800 {}=24 gap=$space/400>", "paddng", "padding"),
    ("<text font={} size=28>Sales</text>", "Interr", "Inter"),
    ("<text style={}>This week</text>", "Headline", "Heading"),
    ("<frame name=Cards layout={} width=fill>", "rwo", "row"),
    ("<frame column width=fill fill=${}>", "color/surfac", "color/surface"),
    ("<text color={}>Revenue</text></frame>", "#12345", "#123456"),
    ("<frame column width=fill gap=${}><text>1</text></frame></frame>", "color/brand", "space/400"),
    ("<{0} size=12>Orders</{0}>", "h2", "text"),
    ("<instance of={}/>", "Buton", "Button"),
    ("<instance of=Button {}=Save/>", "Lable", "Label"),
    ("<instance of=Button Size={}/>", "Huge", "Large"),
    ("<instance of=Button Size=Small Tone={}/>", "Loud", "Plain"),
    ("<instance of=Button><text name={}>Hi</text></instance>", "Wrods", "Words"),
    ("<text>Up <span color=${}>4%</span></text>", "good", "color/brand"),
    ("<frame width=80 height=8><rect absolute width={} height=8/></frame>", "fill", "80"),
    ("<component name=Tag row><text prop=Word>a</text></component><instance of=Tag {}=b/>", "Wort", "Word"),
    ("<frame width=8 height=8 modes={}/>", "Theme:Drak", "Theme:Dark"),
    ("<rect width=8 height=8 {}>", "", "/"),
    ("<frame row on-click={}><rect/></frame>", "Crads", "Next"),
    ("<frame column align={}><rect/></frame>", "baseline", "start"),
    ("<frame width=9 height=9><rect x=0 {}=4/></frame>", "max-width", "width"),
    ("<{} width=9 height=9/>", "section", "frame"),
    ("<text font-style={}>a</text>", "Chunky", "Bold"),
    ("<rect width=${}/>", "label", "space/400"),
    ("<text>a{}<text>b</text>", "", "</text>"),
    ("</frame><frame name=Next/>", "", ""),
]
ALL = range(1, len(DASHBOARD))


def dashboard(wrong_lines):
    return "\n".join(
        line.format(wrong if number in wrong_lines else right)
        for number, (line, wrong, right) in enumerate(DASHBOARD, 1)
    )


def every(error):
    return [error, *error.get("others", ())]


def refused(live, tool, **arguments):
    """All the mistakes of a call, which must not have written."""
    live.rig.stats(reset=True)
    error = live.error(tool, **arguments)
    assert live.rig.stats()["writes"] == 0
    return every(error)


def command(command_name, **params):
    return {"command": command_name, "params": params}


def planning_mistakes(markup):
    with gathering() as mistakes:
        needs_of(prepare_build(None, {"markup": markup}))
    return every(combined(mistakes).as_json()) if mistakes else []


@pytest.fixture(scope="module")
def stocked(live):
    design_system(live)
    build(live, BUTTON)
    return live


def test_one_reply_is_enough_to_mend_a_dashboard(stocked):
    mistakes = refused(stocked, "figma_build", markup=dashboard(ALL))
    assert [mistake["line"] for mistake in mistakes] == list(ALL)
    for mistake, (_, wrong, _) in zip(mistakes, DASHBOARD):
        assert mistake["message"].startswith(f"Line {mistake['line']}: ")
        assert wrong.rpartition(":")[2] in mistake["message"] and mistake["hint"]
    for line in (2, 3, 5, 9, 10, 11, 13):
        assert DASHBOARD[line - 1][2] in mistakes[line - 1]["hint"]
    assert "Dashboard" in build(stocked, dashboard(()))["names"]


@pytest.mark.parametrize("line", ALL)
def test_one_mistake_brings_no_others_with_it(stocked, line):
    assert [mistake["line"] for mistake in refused(stocked, "figma_build", markup=dashboard([line]))] == [line]


def test_an_edit_reports_all_its_mistakes(stocked):
    made = build(stocked, "<frame column><text name=T>a</text>\n<instance name=B of=Button/></frame>")
    wrong = {"colour!": "red", "opacity": "much", "font": "Nope", "fill": "$nope", "style": "Nil"}
    mistakes = refused(stocked, "figma_edit", nodeId=[made["names"]["T"], "999:1"], set=wrong)
    assert len(mistakes) == 6
    assert all(word in str(mistakes) for word in ("colour!", "much", "Nope", "nope", "Nil", "999:1"))
    assert len(refused(stocked, "figma_edit", nodeId=made["names"]["B"], set={"Lable": "x", "Size": "Huge"})) == 2
    markup = read(stocked, made["id"]).replace(" column", " column gap=wide fill=$nope")
    markup = markup.replace("</frame>", "<text font=Nope>b</text>\n<instance of=Nil/>\n<div/></frame>")
    codes = [mistake["code"] for mistake in refused(stocked, "figma_edit", markup=markup)]
    assert sorted(codes) == ["BAD_MARKUP", "BAD_PROPERTY", "FONT_MISSING", "NOT_FOUND", "NOT_FOUND"]


MISTAKEN_BATCH = [
    command("build", markup="<frame name=Kept/>"),
    command("build", markup="<frame gap=wide>\n<text font=Nope>a</text></frame>", index="last"),
    command("edit", nodeId="$0.id", set={"fill": "$nope", "x": "$0.width"}),
    command("delete", nodeId="999:1"),
    command("rename", selector="FRAME[", name="a"),
    command("clone", nodeId="$0.id", ofsetX=1, offsetY="far"),
    command("explode"),
]


def test_a_batch_reports_all_its_mistakes_before_its_first_command_runs(stocked):
    mistakes = refused(stocked, "figma_batch", commands=MISTAKEN_BATCH)
    assert [mistake["index"] for mistake in mistakes] == [1, 1, 1, 2, 3, 4, 5, 5, 6]
    assert mistakes[2]["message"].startswith('Command 1 (build): Line 2: The font "Nope"')
    of_the_file = [MISTAKEN_BATCH[at] for at in (0, 2, 3)]
    assert [mistake["index"] for mistake in refused(stocked, "figma_batch", commands=of_the_file)] == [1, 2]


def test_a_batch_that_keeps_partial_work_lists_all_mistakes_of_each_command(stocked):
    reply = stocked.attempt("figma_batch", commands=MISTAKEN_BATCH, stopOnError=False).json
    assert list(reply)[:2] == ["error", "errors"] and reply["executed"] == 1
    assert [len(every(error)) for error in reply["errors"]] == [3, 1, 1, 1, 2, 1]


def test_a_batch_may_use_what_its_earlier_commands_make(stocked):
    frame = build(stocked, "<frame width=9 height=9/>")["id"]
    commands = [
        command("set_collection", collection="Fresh", modes=["Day", "Night"]),
        command("set_variable", variable="fresh/ink", collection="Fresh", value="#123"),
        command("set_style", style="Fresh title", type="TEXT", set={"size": 30}),
        command("build", markup="<component name=Pill row><text prop=Word>a</text></component>"),
        command("build", markup="<rect name=Dot/>", parentId=frame),
        command("edit", nodeId=f"{frame}/Dot", set={"fill": "$fresh.ink"}),
        command("edit", selector="[name=Dot]", set={"modes": "Fresh:Night"}),
        command("build", markup='<text style="Fresh title">a</text><instance of=Pill Word=b/>'),
    ]
    unrelated = command("build", markup="<rect fill=$stale/ink/><instance of=Capsule/>")
    assert [mistake["index"] for mistake in refused(stocked, "figma_batch", commands=[*commands, unrelated])] == [8, 8]
    assert len(stocked.call("figma_batch", commands=commands).json["results"]) == 8


def test_other_commands_are_checked_too(stocked):
    frame = build(stocked, "<frame/>")["id"]
    commands = [
        command("set_page", page="Nowhere"),
        command("build", markup="<sticky>a</sticky>"),
        command("set_reactions", nodeId=frame, reactions=[{"destinationId": "999:1"}]),
    ]
    assert len(refused(stocked, "figma_batch", commands=commands)) == 3
    commands = [
        command("create_page", name="New"),
        command("set_variable", variable="a", collection="Nope", value=1),
        command("set_component_property", component="Nil", name="A", type="text", default="a"),
    ]
    assert len(refused(stocked, "figma_batch", commands=commands)) == 2


BAD_KEYS = [digit * 40 for digit in "abc"]
BAD_SVG = '<svg width="8" height="8"><g><path d="M0 0H8V8Z"/></svg>'
WITH_BAD_KEYS = "<instance of={}/>\n<rect fill=${}/>\n<text style={}>a</text>".format(*BAD_KEYS)


def test_wrong_library_keys_and_broken_svg_come_with_the_other_mistakes(stocked):
    key = stocked.rig.publish("const c = figma.createComponent(); c.name = 'Logo'; return c.key")
    markup = f"{WITH_BAD_KEYS}\n<instance of=Lgo/>\n<instance of={key} Nope=1/>\n<instance of=Logo/>"
    assert [mistake["line"] for mistake in refused(stocked, "figma_build", markup=markup)] == [1, 2, 3, 4, 5]
    mistakes = refused(stocked, "figma_build", markup=f"{markup}\n{BAD_SVG}\n<svg><desc>a & b</desc></svg>")
    assert [mistake["line"] for mistake in mistakes] == [1, 2, 3, 4, 5, 7, 8]
    assert "mismatched tag" in mistakes[5]["message"]
    commands = [
        command("build", markup=f"<instance of={key}/>"),
        command("build", markup="<instance of=Logo/><rect fill=$nope/>"),
        command("import_by_key", key=BAD_KEYS[1]),
        command("build", markup=f"<instance of={BAD_KEYS[0]}/>"),
        command("place_image", svg=BAD_SVG),
    ]
    assert [mistake["index"] for mistake in refused(stocked, "figma_batch", commands=commands)] == [1, 2, 3, 4]


def test_a_malformed_key_after_a_write_is_named(live):
    commands = [command("create_page", name="New"), command("import_by_key", key="abc")]
    [mistake] = refused(live, "figma_batch", commands=commands)
    assert (mistake["code"], mistake["index"]) == ("BAD_ARGUMENT", 1)


def test_library_keys_are_looked_up_together_once_edits_are_allowed(open_live):
    live = open_live(allow=False)
    request = live.begin("figma_build", markup=WITH_BAD_KEYS)
    wait_until(lambda: live.rig.panel("state.requests.size") == 1, "the request for consent")
    assert not [member for member in live.rig.stats()["members"] if "ByKey" in member]
    live.rig.click("#mode-allow")
    assert [mistake["line"] for mistake in every(live.answer(request).json["error"])] == [1, 2, 3]


def test_replace_reports_all_its_mistakes(stocked):
    frame = build(stocked, "<frame column gap=4><text>a</text><rect/></frame>")["id"]
    pairs = [{"old": "gap=4", "new": "gap=wide fill=$nope"}, {"old": ">a<", "new": " font=Nope sise=3>b<"}]
    for tool, arguments in (
        ("figma_edit", {"nodeId": frame, "replace": pairs}),
        ("figma_batch", {"commands": [command("edit", nodeId=frame, replace=pairs)]}),
    ):
        quoted = [mistake["text"] for mistake in refused(stocked, tool, **arguments)]
        assert ["gap=wide" in text for text in quoted] == [True, True, False, False] and "sise=3" in quoted[3]
    assert len(refused(stocked, "figma_edit", nodeId=frame, replace=[{"old": "gap=4", "new": "gap=wide"}])) == 1


def test_the_person_is_asked_only_about_a_call_that_can_run(open_live):
    live = open_live(allow=False)
    assert len(refused(live, "figma_build", markup="<text font=Nope color=$nope>a</text>")) == 2
    assert len(refused(live, "figma_edit", selector="TEXT", set={"font": "Nope"})) == 2
    assert len(refused(live, "figma_batch", commands=[MISTAKEN_BATCH[0], MISTAKEN_BATCH[3]])) == 1
    assert live.rig.panel("state.requests.size") == 0
    live.begin("figma_build", markup="<text font=Inter>a</text>")
    wait_until(lambda: live.rig.panel("state.requests.size") == 1, "the request for consent")


def test_a_correct_call_takes_no_more_messages_for_naming_things(stocked):
    def messages(markup):
        stocked.rig.stats(reset=True)
        build(stocked, markup)
        return stocked.rig.stats()["yields"]

    # On a busy machine a call may also yield to the editor, so the quickest of several counts.
    assert min(messages("<text font=Inter color=$color/brand>a</text>") for _ in range(8)) <= messages("<text>a</text>")


def test_without_figma_the_mistakes_that_need_no_file_are_given(offline):
    error = offline.error("figma_build", markup="<frame gap=wide fill=$a>\n<text sise=3>a</text></frame>")
    assert [mistake["line"] for mistake in every(error)] == [1, 2]
    assert len(every(offline.error("figma_build", markup="<rect/>", parnt="1:2", index=-1))) == 2


def test_like_mistakes_are_grouped_and_many_stay_within_the_budget(stocked):
    rows = "<text sise=9 color=$nope>a</text>\n" * 500
    first, second, last = refused(stocked, "figma_build", markup=f"<frame>\n{rows}<txt/></frame>")
    assert first["also"] == second["also"] and re.fullmatch(r"line 3, line 4, .* and 469 more", first["also"])
    assert last["line"] == 502
    answer = stocked.attempt("figma_build", markup="\n".join(f"<rect fill=bad{n}/>" for n in range(3000)))
    assert len(answer.text) < TEXT_BUDGET and f"the next {len(answer.json['error']['others'])} are" in answer.text


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        ('<frame>\n<frame name="a gap=4>\n<rect width=fill/></frame>\n<text name="b" sise=1>a</text></frame>', [2, 4]),
        ("<frame>\n<row>\n<rect/></frame>\n<rect gap=1/></frame>", [3, 4]),
        ("<frame>\n<frame>\n<rect gap=1/></frame>", [1, 3]),
        ("<frame>Hello\n<p>a <b>b</b></p>\n<button label=x>Go</button></frame>", [1, 2, 3]),
        ("<frame x=1 x=2>\n<instance off=A/>\n<group/></frame>", [1, 2, 3]),
        ("<img src=/no/a.png fit=contain radius=big/>\n<img src=/no/b.png/>", [1, 1, 2]),
    ],
)
def test_checking_goes_on_past_broken_syntax(markup, lines):
    assert [mistake["line"] for mistake in planning_mistakes(markup)] == lines


def test_damaged_markup_is_refused_just_when_it_was_at_its_first_mistake():
    chance = random.Random(14)
    whole = (
        BUTTON
        + dashboard(())
        + "<table><row><cell>a</cell></row></table><group def=G><rect/></group><G><rect at=0/></G>"
    )
    for _ in range(300):
        pieces = re.findall(r"[\w-]+|.", whole, re.DOTALL)
        for _ in range(chance.randint(1, 5)):
            pieces[chance.randrange(len(pieces))] = chance.choice(["", chance.choice(pieces)])
        markup = "".join(pieces)
        try:
            prepare_build(None, {"markup": markup})
        except ToolError:
            assert planning_mistakes(markup), markup
        else:
            assert not planning_mistakes(markup), markup


CARD = "<frame name=Card column>\n<text>Café\n☕</text>\n<img name=Picture src=art/dot.png width=8/>\n</frame>\n"


@pytest.fixture
def card(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "dot.png").write_bytes(PIXEL)
    return tmp_path / "card.xml"


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_a_file_builds_as_its_text_does_with_pictures_beside_it(live, card, start, line_end):
    card.write_bytes((start + CARD.replace("\n", line_end)).encode())
    expected = build(live, CARD.replace("art/", f"{card.parent}/art/"))
    for made in (live.call("figma_build", path=str(card)).json, live.command("build", path=str(card))):
        assert value(live, made["id"], "n.children[0].characters") == "Café\n☕"
        assert fields(live, made["names"]["Picture"], "fills") == fields(live, expected["names"]["Picture"], "fills")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CARD.encode("utf-16"), "not UTF-8"),
        ("<rect/>".encode("utf-16-le"), "not UTF-8"),
        (CARD.encode("cp1252", "ignore"), "not UTF-8"),
        (b"", "does not start with a tag"),
        (b"password=hunter2", "does not start with a tag"),
        (b"\r\n\r\n<rect gap=1/>", "Line 3"),
    ],
)
def test_a_file_that_cannot_be_built_is_refused_with_the_cause(offline, card, content, cause):
    card.write_bytes(content)
    message = offline.error("figma_build", path=str(card))["message"]
    assert cause in message and "hunter2" not in message


def test_a_build_needs_one_source_that_exists(offline, card):
    assert "does not exist" in offline.error("figma_build", path=str(card))["message"]
    assert "is not a file" in offline.error("figma_build", path=str(card.parent))["message"]
    for arguments in ({}, {"path": str(card), "markup": "<rect/>"}):
        assert "markup or path" in offline.error("figma_build", **arguments)["message"]


def test_warnings_come_before_ids(live):
    markup = "<frame name=A row><rect name=B x=40/></frame><rect/>"
    made = build(live, markup)
    assert next(iter(made)) == "warnings"
    assert next(iter(live.call("figma_edit", nodeId=made["names"]["B"], set={"x": 9}).json)) == "warnings"
    reply = live.call(
        "figma_batch", commands=[command("build", markup="<rect/>"), command("build", markup=markup)]
    ).json
    assert list(reply) == ["warnings", "results"] and "commands 1" in reply["warnings"][0]
    assert next(iter(reply["results"][1])) == "warnings"
