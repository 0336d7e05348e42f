"""The commands list_text and replace_text."""

import pytest

from figloop.design.model import Font, Run
from figloop.write.styled_words import restyled, tagged
from tests.support.building import assert_all_or_nothing, build, design_system, fields, runs, value
from tests.support.harness import recorded

BUTTON = '<component name="{}" layout=row Hint="text:Unseen"><text prop=Label>Buy</text><text>Now</text></component>'


def strings(live, node_id):
    return live.command("list_text", nodeId=node_id)["strings"]


def replace(live, node_id, pairs, **more):
    return live.command("replace_text", nodeId=node_id, map=pairs, **more)


def test_strings_are_listed_once_and_replaced_everywhere(live):
    main = build(live, BUTTON.format("Button"))["id"]
    made = build(
        live,
        """<column width=300><text>Buy</text><text hidden>Secret</text><text>12.50</text><text>Left over</text>
        <instance of=Button name=First/><instance of=Button Label=Sell/></column>""",
    )
    wanted = {"Buy": 2, "Secret": 1, "12.50": 1, "Left over": 1, "Now": 2, "Sell": 1, "Unseen": 2}
    assert strings(live, made["id"]) == wanted
    pairs = {"Buy": "Sell", "Sell": "Buy", "Secret": "Geheim", "Now": "Jetzt", "Unseen": "Still", "Left ovr": "Rest"}
    report = replace(live, made["id"], pairs)
    assert (report["replaced"], report["unmatched"], report["untranslated"]) == (8, ["Left ovr"], {"Left over": 1})
    assert '"Left over"' in report["notes"][0]
    wanted = {"Sell": 2, "Geheim": 1, "12.50": 1, "Left over": 1, "Jetzt": 2, "Buy": 1, "Still": 2}
    assert strings(live, made["id"]) == wanted
    properties = value(live, made["names"]["First"], "Object.values(n.componentProperties).map((p) => p.value)")
    assert sorted(properties) == ["Sell", "Still"]
    assert strings(live, main) == {"Buy": 1, "Now": 1, "Unseen": 1}


def test_instances_follow_a_component_that_is_translated_too(live):
    chip = BUTTON.format("Chip").replace("Now", "Only <b>now</b>")
    made = build(live, f"<column><instance of=Chip name=Copy/>{chip}</column>")
    before = live.rig.dump()
    replace(live, made["id"], {"Buy": "Kauf", "Only now": "<1>Jetzt</1> allein", "Unseen": "Still"})
    assert strings(live, made["id"]) == {"Kauf": 2, "<1>Jetzt</1> allein": 2, "Still": 2}
    assert value(live, made["names"]["Copy"], "n.overrides.flatMap((o) => o.overriddenFields)") == ["name"]
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


def test_tags_carry_styles_to_their_new_places(live):
    made = build(live, '<text>😀 <b>Read</b> the <a href="https://a.example">terms</a> first</text>')["id"]
    [listed] = strings(live, made)
    assert listed == "😀 <1>Read</1> the <2>terms</2> first"
    commands = [{"command": "replace_text", "nodeId": made, "map": {listed: "😀 Erst <2>AGB</2> <1>lesen</1>"}}]
    assert_all_or_nothing(live, "figma_batch", commands=commands)
    assert [(text, font["style"]) for text, font in runs(live, made, "fontName")][1:] == [("lesen", "Bold")]
    assert [text for text, link in runs(live, made, "hyperlink") if link] == ["AGB"]


@pytest.mark.parametrize(
    "new", ["Für Konzerne gemacht", "Für <1>Konzerne gemacht", "Für <2>Konzerne</2>", "<1>Für <1>Konzerne</1></1>"]
)
def test_styled_words_are_never_guessed(live, new):
    made = build(live, "<text>Made for <b>large teams</b></text>")["id"]
    before = live.rig.dump()
    report = replace(live, made, {"Made for large teams": new})
    assert report["replaced"] == 0 and "not replaced" in report["notes"][0] and live.rig.dump() == before
    replace(live, made, {report["skipped"][0]["text"]: "Für <1>Konzerne</1> gemacht"})
    assert strings(live, made) == {"Für <1>Konzerne</1> gemacht": 1}


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("Save |20%| today", "Heute 20% sparen", "Heute <1>20%</1> sparen"),
        ("Save |20%| today", "今日节省20%吧", "今日节省<1>20%</1>吧"),
        ("Please |sign in| again", "Bitte erneut anmelden", "Bitte erneut <1>anmelden</1>"),
        ("No account yet? |Join", "Kein Konto? Hier gleich beitreten", "Kein Konto? <1>Hier gleich beitreten</1>"),
        ("One| |two", "Eins zwei", "Eins zwei"),
        ("a |b| c |d", "w <1>x</1> y<2></2>", "w <1>x</1> y"),
        ("a |b| c |d", "w <1>x</1> y z", None),
        ("Hello |world", "你好世界", None),
        ("Live |in| town", "Wohne bei Berlin", None),
    ],
)
def test_styled_parts_are_placed_only_where_that_is_sure(old, new, wanted):
    parts = [Run(text, Font(weight=400 + 300 * (at % 2))) for at, text in enumerate(old.split("|"))]
    pieces = restyled(parts, new, {"sign in": "Anmelden"})
    assert (pieces and tagged(parts, pieces)) == wanted


def test_words_replaced_within_a_styled_text_keep_their_styles(live):
    made = build(live, "<text>Try Acme or <b>Acme Pro</b> now</text>")["id"]
    replace(live, made, {"Acme": "Zenith"}, within=True)
    assert strings(live, made) == {"Try Zenith or <1>Zenith Pro</1> now": 1}


def test_only_whole_strings_match_unless_asked(live):
    made = build(live, "<column><text>Acme&#160;Pro </text><text>Try Acme</text><text>Acmes</text></column>")["id"]
    report = replace(live, made, {"Acme Pro": "Top", "Acme": "Zenith"})
    assert (report["unmatched"], "within" in report["notes"][0]) == (["Acme"], True)
    replace(live, made, {"Acme": "Zenith"}, within=True)
    assert value(live, made, "n.children.map((t) => t.characters)") == ["Top ", "Try Zenith", "Acmes"]


def test_only_new_overflow_is_reported(live):
    cell = "<row width=60 clip fill=#eee><text name={}>{}</text></row>"
    made = build(live, f"<column>{cell.format('Go', 'Go')}{cell.format('Old', 'This was always too long')}</column>")
    report = replace(live, made["id"], {"Go": "Jetzt sofort loslegen"})
    assert [(fault["id"], fault["text"]) for fault in report["overflows"]] == [
        (made["names"]["Go"], "Jetzt sofort loslegen")
    ]


def test_an_overflow_of_several_texts_is_not_known_by_the_first(live):
    chip = "<row padding='8 16' fill=#fff><text>{}</text></row>"
    chips = f"<row width=fill gap=8>{''.join(map(chip.format, ['All', 'Electric', 'Estate', 'Vans']))}</row>"
    made = build(live, f"<column name=Screen width=390 height=844 clip fill=#eee><text>9:41</text>{chips}</column>")
    faults = replace(live, made["id"], {"Vans": "Pakettiautot ja muut suuret autot"})["overflows"]
    assert [(fault.get("name"), fault.get("text")) for fault in faults] == [("Screen", None)]


def test_a_screen_that_outgrows_its_height_is_reported(live):
    screen = build(live, "<column width=100 min-height=40><text>Go</text><text>Stay</text></column>")["id"]
    assert "notes" not in replace(live, screen, {"Go": "Los"})
    (note,) = replace(live, screen, {"Los": "Jetzt sofort und ohne Umwege mit allem loslegen"})["notes"]
    assert f"({screen}) grew from 40 to {value(live, screen, 'n.height'):g} px high" in note
    assert "notes" not in replace(live, screen, {"Stay": "Bleib"})


def test_a_variable_stays_bound(live):
    design_system(live)
    made = build(live, '<text text="${label}"/>')["id"]
    report = replace(live, made, {"Hello": "Hallo"})
    assert (report["replaced"], report["skipped"][0]["why"]) == (0, "a variable supplies it")
    assert fields(live, made, "characters") == ["Hello"]


def test_what_was_typed_since_the_read_is_kept(live):
    made = build(live, "<text>Old</text>")["id"]
    commands = [
        {"command": "edit", "nodeId": made, "set": {"text": "Typed"}},
        {"command": "replace_text", "nodeId": made, "map": {"Old": "New"}},
    ]
    assert live.attempt("figma_batch", commands=commands).json["error"]["code"] == "CHANGED"


@pytest.mark.parametrize("pairs", [{"Old": None}, {"": "New"}, {"Old": ["New"]}])
def test_a_bad_map_is_refused(live, pairs):
    commands = [{"command": "replace_text", "nodeId": "0:1", "map": pairs}]
    assert "map needs" in live.attempt("figma_batch", commands=commands).text


def test_stickies_and_cells(open_live):
    board = open_live(editor="figjam")
    build(board, "<sticky>Idea</sticky><table><row><cell>Idea</cell><cell>Cost</cell></row></table>")
    replace(board, "0:1", {"Idea": "Idee", "Cost": "Preis"})
    assert strings(board, "0:1") == {"Idee": 2, "Preis": 1}


def test_a_long_list_comes_in_parts_and_writes_follow_what_changes(live):
    words = [f"Row {at} " + "of many words " * 12 for at in range(300)]
    made = build(live, "<column>" + "".join(f"<text>{text.strip()}</text>" for text in words) + "</column>")["id"]
    first = live.command("list_text", nodeId=made)
    second = live.command("list_text", nodeId=made, offset=first["offset"])
    assert next(iter(second["strings"])) == words[len(first["strings"])].strip()

    def calls(changed):
        live.rig.stats(reset=True)
        replace(live, made, dict.fromkeys(map(str.strip, changed), "New"))
        return live.rig.stats()["calls"]

    assert (calls(words[:101]) - calls(words[101:102])) / 100 < 35


@pytest.mark.parametrize("name", ["sds-mobile-pricing", "wild-payments"])
def test_a_recorded_screen_is_translated_whole(open_live, name):
    screen = open_live(open=[recorded(name) / "data.json"])
    page = screen.rig.person("return figma.currentPage.id")
    before = strings(screen, page)
    report = replace(screen, page, {old: f"[{old}]" for old in before})
    assert (report["unmatched"], report["untranslated"]) == ([], {})
    skipped = len(report.get("skipped", ()))
    assert report["replaced"] + skipped == sum(before.values())
    assert sum(count for text, count in strings(screen, page).items() if text[0] != "[") == skipped


def test_an_error_names_no_line_since_there_is_no_markup(live):
    text = build(live, "<text>Buy</text>")["id"]
    live.rig.stats(reset=True)
    live.rig.fail_at(1)
    error = live.error("figma_batch", commands=[{"command": "replace_text", "nodeId": text, "map": {"Buy": "Sell"}}])
    live.rig.fail_at(None)
    assert error["code"] == "FIGMA_ERROR" and "Line" not in error["message"] and "line" not in error


def test_only_strings_with_words_to_translate_are_listed_as_untranslated(live):
    figures = [
        "12.50",
        "$4",
        "9:41 AM",
        "10:30 a.m. - 2 pm",
        "CHF 12.50",
        "1,200 USD",
        "R$ 30",
        "$12.4k",
        "2.5 GB",
        "3x",
    ]
    figures += ["ada@example.com", "https://example.com/help", "#A1042", "24 °C"]
    wordy = ["3 days", "5 May", "$9/mo", "Am", "1 new", "2 NEW", "OK", "3日", "Write to ada@example.com", "Top10"]
    texts = "".join(f"<text>{words}</text>" for words in ["Acme", "Buy", *figures, *wordy])
    made = build(live, f"<column>{texts}</column>")["id"]
    assert list(replace(live, made, {"Acme": "Acme", "Buy": "Kauf"})["untranslated"]) == wordy


def test_a_string_that_is_already_a_translation_is_not_untranslated(live):
    made = build(live, "<column><text>Buy</text><text>Read <b>more</b></text><text>Help</text></column>")["id"]
    pairs = {"Buy": "Kauf", "Read <1>more</1>": "<1>Mehr</1> lesen"}
    replace(live, made, pairs)
    assert replace(live, made, pairs)["untranslated"] == {"Help": 1}
    made = build(live, "<column><text>Buy, now!</text><text>Kauf help</text></column>")["id"]
    for _ in range(2):
        assert replace(live, made, {"Buy": "Kauf", "now": "jetzt"}, within=True)["untranslated"] == {"Kauf help": 1}


def test_changing_a_word_does_not_list_the_other_strings(live):
    made = build(live, "<column><text>About Acme</text><text>Help</text><text>Buy</text></column>")["id"]
    report = replace(live, made, {"Acme": "Fern", "Helb": "Aid"}, within=True)
    assert (report["replaced"], report["unchanged"], report["unmatched"]) == (1, 2, ["Helb"])
    assert "untranslated" not in report and '"Help"' in report["notes"][0]
