"""figma_metadata on saved exports, with no Figma."""

import json
import random
import re
from types import SimpleNamespace

import pytest

from figloop.core.errors import ToolError
from figloop.core.results import TEXT_BUDGET
from figloop.design.snapshot import read_snapshot
from figloop.markup.parser import parse
from figloop.tools.metadata import metadata
from tests.support.harness import ROOT, recorded
from tests.support.made_up import RandomDesign, cards, node, solid, text
from tests.support.recovery import assert_recovers

EXAMPLE = ROOT / "docs" / "example.json"


@pytest.fixture
def save(tmp_path):
    def save(export, name="design.json"):
        (tmp_path / name).write_text(json.dumps(export), encoding="utf-8")
        return str(tmp_path / name)

    return save


def small():
    label = text("Buy", id="I5:6;7:8", name="Label", componentPropertyReferences={"characters": "Action#1:0"})
    button = node("INSTANCE", node("RECTANGLE", id="I5:6;7:7", visible=False), label, id="5:6", componentId="7:1")
    return node("FRAME", button, node("RECTANGLE", id="1:3", fills=[solid(1, 0, 0)], cornerRadius=4), id="1:2")


def size_of(answer):
    return sum(map(len, answer.texts))


def walk(elements):
    for element in elements:
        yield element
        yield from walk(element.children)


def test_the_example_reads_with_no_figma(offline):
    markup = offline.call("figma_metadata", snapshot=str(EXAMPLE)).text
    assert len(assert_recovers(markup, read_snapshot(EXAMPLE))) > 20
    assert all(feature in markup for feature in ("<instance", "def=", "=$", "<text-style"))


@pytest.mark.parametrize("name", ["sds-desktop-shop/data.json", "figmagic-template.json", "grida-vector-frame.json"])
def test_a_recorded_document_reads_within_the_budget(offline, name):
    answer = offline.call("figma_metadata", snapshot=str(recorded(name)))
    assert parse(answer.text) and size_of(answer) <= TEXT_BUDGET


def test_every_shape_of_export_reads_alike(offline, save, tmp_path):
    frame = small()
    expected = offline.call("figma_metadata", snapshot=save(frame)).text
    whole = {"document": node("DOCUMENT", node("CANVAS", frame))}
    assert offline.call("figma_metadata", snapshot=save(whole), nodeId="1:2").text == expected
    for export in ({"document": frame}, {"nodes": {"1:2": {"document": frame}, "9:9": None}}):
        assert offline.call("figma_metadata", snapshot=save(export)).text == expected
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "saved.json").write_bytes(json.dumps(frame, indent=2).replace("\n", "\r\n").encode(encoding))
        assert offline.call("figma_metadata", snapshot=str(tmp_path / "saved.json")).text == expected


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "not JSON"),
        (b'{"id": "caf\xe9"}', "UTF-8"),
        (b'{"variables": {}}', "variables, styles or components"),
        (b'{"status": 403, "err": "Invalid token"}', "Invalid token"),
        (b'{"layers": []}', "figma_metadata's JSON"),
        (b'{"name": "app", "type": "module"}', "no document"),
        (b'{"id": "1:1", "type": "FRAME", "width": 9, "height": 9}', "absoluteBoundingBox"),
        (b'{"document": {"id": "1:1"}}', "'type' is missing"),
        (b"[]", "no layers"),
        (b"7", "not an export"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"id": "1:1", "type": "FRAME", "opacity": NaN}', "finite"),
        (b'{"figloop": 2, "document": {}}', "newer figloop"),
        (b'{"id": "1:1", "type": "FRAME", "children": [' * 200 + b"]}" * 200, "nested more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_snapshot_is_refused_with_the_cause(offline, tmp_path, content, said):
    (tmp_path / "bad.json").write_bytes(content)
    assert said in offline.error("figma_metadata", snapshot=str(tmp_path / "bad.json"))["message"]


def test_a_damaged_snapshot_reads_or_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("FIGLOOP_HOME", str(tmp_path))

    def places(value):
        members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        for key, member in members:
            yield value, key
            yield from places(member)

    chance, path, outcomes = random.Random(3), tmp_path / "damaged.json", set()
    sources = [json.dumps(RandomDesign(1).export), EXAMPLE.read_text(encoding="utf-8")]
    for attempt in range(150):
        export = json.loads(sources[attempt % 2])
        holder, key = chance.choice(list(places(export)))
        holder[key] = chance.choice([None, "", "x", -1, 1e308, [], {}, [1], {"a": 1}, True])
        path.write_text(json.dumps(export), encoding="utf-8")
        try:
            outcomes.add(bool(metadata(SimpleNamespace(agent_id="a"), {"snapshot": path}).text))
        except ToolError as error:
            outcomes.add(error.code)
    assert outcomes == {True, "BAD_SNAPSHOT"}


def test_pictures_are_found_only_beside_the_snapshot(tmp_path, save):
    (tmp_path / "vectors").mkdir()
    (tmp_path / "vectors" / "a.svg").touch()
    save({"1:3": "a.svg", "1:2": "../design.json", "5:6": "gone.svg"}, "vectors/mapping.json")
    save(small())
    assert read_snapshot(tmp_path / "design.json").vectors == {"1:3": tmp_path / "vectors" / "a.svg"}


@pytest.mark.parametrize(
    ("given", "found"),
    [
        ("1-3", "1:3"),
        ("1%3A3", "1:3"),
        ("I5:6;7:8", "I5:6;7:8"),
        ("I5-6%3B7-8", "I5:6;7:8"),
        ("5:6/1", "I5:6;7:8"),
        ("1-2/Label", "I5:6;7:8"),
        ("5:6/Action", "I5:6;7:8"),
        ("5:6/1/", "I5:6;7:8"),
        ("https://www.figma.com/design/abc123/Shop?node-id=1-3&t=x", "1:3"),
        ("figma.com/design/abc123/branch/def456/Shop?node-id=1%3A3", "1:3"),
    ],
)
def test_ids_in_a_snapshot(offline, save, given, found):
    assert parse(offline.call("figma_metadata", snapshot=save(small()), nodeId=given).text)[0].id == found


def test_a_wrong_id_or_path_names_the_cause(offline, save):
    def error(address):
        return offline.error("figma_metadata", snapshot=save(small()), nodeId=address)

    assert "design.json" in error("9:9")["message"]
    assert '5:6 holds no "2"' in error("5:6/2")["message"]
    assert error("5:6/2")["hint"] == 'Its first children, by position: 0 RECTANGLE "Rectangle", 1 TEXT "Label".'
    assert error("5:6//1")["code"] == "NOT_FOUND"
    assert error("1:2/Rectangle")["hint"] == "Use one of: I5:6;7:7, 1:3"


def test_hidden_layers_are_counted_and_shown_on_request(offline, save):
    usual = offline.call("figma_metadata", snapshot=save(small()))
    assert "hidden-children" not in usual.text and "1 hidden" in usual.texts[1]  # its component hides it
    assert "hidden-children=1" in offline.call("figma_metadata", snapshot=save(small()), full=True).text
    shown = offline.call("figma_metadata", snapshot=save(small()), hidden=True)
    assert parse(shown.text)[0].children[0].children[0].values["visible"] is False and len(shown.texts) == 1


def test_views(offline, save):
    def read(**arguments):
        return offline.call("figma_metadata", snapshot=save(small()), **arguments)

    assert '<rect id="1:3" name="Rectangle" bounds="0 0 100 100"/>' in read(styles=False).text
    assert '<rect id="1:3" name="Rectangle" radius=4/>' in read(fields=["cornerRadius"]).text
    assert "properties" in parse(read(styles=False).text)[0].children[1].omitted
    texts = (read(fields=names).text for names in ("absoluteBoundingBox", "x,y", "bounds"))
    assert len({re.sub(r" rev=\w+", "", text) for text in texts}) == 1
    assert "past the last child" in offline.error("figma_metadata", snapshot=save(small()), offset=2)["message"]
    assert "<instance" not in read(expand=True).text
    shallow = read(depth=0)
    assert re.search(r"more=2 rev=\w+/>$", shallow.text)
    button, square = read(format="json", fields="all,bounds").json["layers"][0]["children"]
    assert (button["children"][0]["id"], button["children"][0]["characters"]) == ("I5:6;7:8", "Buy")
    assert (square["type"], square["radius"], square["bounds"]["width"]) == ("RECTANGLE", 4, 100)


def test_what_markup_cannot_spell_is_marked(offline, save):
    patched = node("VECTOR", fillOverrideTable={"1": None, "2": {"fills": [solid(1, 0, 0)]}}, mixedFields=["strokeCap"])
    brushed = node("ELLIPSE", strokes=[solid(0, 0, 0)], complexStrokeProperties={"strokeType": "BRUSH"})
    frame = node("FRAME", patched, brushed, node("STAR", count=7, starInnerScale=0.5), layoutMode="VERTICAL")
    answer = offline.call("figma_metadata", snapshot=save(frame))
    vector, ellipse, star = parse(answer.text)[0].children
    assert (vector.omitted, ellipse.omitted) == ({"path", "end-caps", "region-fills"}, {"brush"})
    assert (star.values["pointCount"], star.values["innerRadius"]) == (7, 0.5) and "svg" in answer.texts[1]


LONG = 'x"<😀' * 225
CROWDED = {
    "texts": lambda: {"document": node("FRAME", *(text(f"{LONG}{n}", name=f"{n}{LONG}") for n in range(40)))},
    "descriptions": lambda: {
        "document": node("FRAME", *(node("INSTANCE", componentId=f"9:{n}") for n in range(40))),
        "components": {f"9:{n}": {"name": f"{LONG}{n}", "description": LONG * 9} for n in range(40)},
    },
    "properties": lambda: node(
        "INSTANCE", componentProperties={f"P{n}": {"type": "TEXT", "value": LONG} for n in range(40)}
    ),
    "roots": lambda: [text(f"{LONG}{n}") for n in range(40)],
}


@pytest.mark.parametrize("crowded", CROWDED)
def test_every_view_keeps_to_the_budget_and_says_so(offline, save, crowded):
    path = save(CROWDED[crowded]())
    for view in ({}, {"format": "json"}, {"hidden": True, "raw": True, "repeats": False, "fields": "all,bounds"}):
        answer = offline.call("figma_metadata", snapshot=path, **view)
        assert size_of(answer) <= TEXT_BUDGET and "figma_export" in answer.texts[1]


def test_descriptions_and_annotations_are_shown(offline, save):
    frame = small() | {"annotations": [{"label": "Sticks to the top"}]}
    components = {"7:1": {"name": "Size=L", "componentSetId": "7:0"}}
    sets = {"7:0": {"name": "Button", "description": "One <b> a page"}}
    markup = offline.call(
        "figma_metadata", snapshot=save({"document": frame, "components": components, "componentSets": sets})
    ).text
    assert '<about of="Button">One &lt;b&gt; a page</about>' in markup and 'annotation="Sticks to the top"' in markup


def test_arguments_as_clients_garble_them(offline, save):
    path = save(small())
    clean = offline.call("figma_metadata", snapshot=path, depth=1, styles=False, fields=["fill"], nodeId=["1:2"]).text
    garbled = offline.call("figma_metadata", snapshot=path, depth="1", styles="false", fields='["fill"]', id='["1:2"]')
    assert garbled.text == clean
    assert offline.error("figma_metadata", snapshot=path, dpeth=1)["hint"] == 'Did you mean "depth"?'
    assert offline.error("figma_metadata", snapshot=path, fields="radus")["hint"] == 'Did you mean "radius"?'
    assert "live file" in offline.error("figma_metadata", snapshot=path, css=True)["message"]
    numbers = offline.call("figma_metadata", snapshot=save(text("123")), format="json").json["layers"][0]
    assert (numbers["name"], numbers["characters"]) == ("123", "123")


def test_20000_layers_give_the_upper_levels_and_a_file_gives_all(offline, save, tmp_path):
    path = save(cards(20_000, distinct=True))
    for view in ("json", "markup"):
        answer = offline.call("figma_metadata", snapshot=path, format=view)
        assert TEXT_BUDGET / 2 < size_of(answer) <= TEXT_BUDGET and "figma_export" in answer.texts[1]
    (page,) = parse(answer.text)
    left_out = sum(int(element.attributes.get("more", 0)) for element in walk([page]))
    assert len(page.children) == 200 and f"Left out: {left_out:,} children" in answer.texts[1]
    out = tmp_path / "all.txt"
    assert offline.call("figma_export", format="markup", snapshot=path, out=str(out)).json["layers"] == 20_201
    assert sum(1 for _ in walk(parse(out.read_text(encoding="utf-8")))) == 20_201
    assert offline.error("figma_export", format="markup", snapshot=path, out=str(out))["code"] == "FILE_EXISTS"


def test_5000_siblings_are_read_in_turns(offline, save):
    siblings = [node("RECTANGLE", name=f"Tile {number}") for number in range(5000)]
    path, seen, offset = save(node("FRAME", *siblings)), [], 0
    while offset is not None:
        answer = offline.call("figma_metadata", snapshot=path, offset=offset)
        assert size_of(answer) <= TEXT_BUDGET
        seen += [element.id for element in parse(answer.text)[0].children]
        onward = re.search(r"with offset (\d+)", answer.texts[-1])
        offset = onward and int(onward[1])
    assert seen == [sibling["id"] for sibling in siblings]


@pytest.mark.parametrize("filler", ["word ", "<"])
def test_a_text_of_1_mb_is_cut_and_says_so(offline, save, tmp_path, filler):
    long = filler * (1_000_000 // len(filler))
    path = save(node("FRAME", text(long, name=long), text("Short")))
    answer = offline.call("figma_metadata", snapshot=path)
    cut, short = parse(answer.text)[0].children
    assert size_of(answer) <= TEXT_BUDGET and "figma_export" in answer.texts[1]
    assert "text" in cut.omitted and "characters" not in cut.values and short.values["characters"] == "Short"
    offline.call("figma_export", format="markup", snapshot=path, out=str(tmp_path / "all.txt"))
    assert parse((tmp_path / "all.txt").read_text(encoding="utf-8"))[0].children[0].values["characters"] == long
