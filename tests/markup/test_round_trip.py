"""What is printed parses back to what the model holds."""

import json
import zipfile

import pytest

from figloop.design.document import read_design
from figloop.design.snapshot import read_snapshot
from figloop.markup.parser import parse
from figloop.markup.printer import View
from tests.support.harness import recorded
from tests.support.made_up import AWKWARD_TEXTS, STYLES, VARIABLES, RandomDesign, alias, node, solid, text
from tests.support.recovery import assert_recovers, elements_of, print_design

PAGES = ["desktop-home-page", "desktop-shop", "mobile-article", "mobile-pricing", "mobile-product-detail"]
OTHERS = ["figmagic-template.json", "figspec-file.json", "grida-vector-frame.json"]


def printed(document, view=None, **tables):
    return print_design(read_design({"document": document, **tables}), view or View())


@pytest.mark.parametrize("name", [f"sds-{page}/data.json" for page in PAGES] + OTHERS)
def test_a_recorded_document_is_recovered(name):
    design = read_snapshot(recorded(name))
    assert_recovers(print_design(design, View(full=True)), design)


def test_the_recorded_icon_set_is_recovered():
    with zipfile.ZipFile(recorded("radix-icons.zip")) as archive:
        name = next(name for name in archive.namelist() if name.endswith("/document.json"))
        design = read_design(json.loads(archive.read(name)))
    assert len(assert_recovers(print_design(design, View(full=True)), design)) > 3000


@pytest.mark.parametrize("seed", range(60))
def test_a_random_design_is_recovered(seed):
    design = read_design(RandomDesign(seed).export)
    assert_recovers(print_design(design, View(full=True)), design)


def flattened(elements):
    for element in elements:
        yield element.type, element.values, element.defaults
        yield from flattened(element.children)


@pytest.mark.parametrize("seed", range(60, 80))
def test_copies_mean_the_same_as_the_full_form(seed):
    design = read_design(RandomDesign(seed).export)
    folded, full = (print_design(design, View(hidden=True, repeats=repeats)) for repeats in (True, False))
    assert "def=" in folded and len(folded) < len(full)
    assert list(flattened(parse(folded))) == list(flattened(parse(full))) == list(flattened(elements_of(design)))


@pytest.mark.parametrize("awkward", AWKWARD_TEXTS)
def test_names_and_text_cannot_pass_for_markup(awkward):
    markup = printed(node("FRAME", text(awkward, name="Words"), name=awkward, annotations=[{"label": awkward + "!"}]))
    assert len(markup.splitlines()) == 3 and markup.count(' id="') == 2
    (frame,) = parse(markup)
    assert (frame.values["name"], frame.values["annotations"]) == (awkward, [{"label": awkward + "!"}])
    assert [child.values["characters"] for child in frame.children] == [awkward]


def test_defaults_are_left_out():
    layer = node("FRAME", text("Hi", {"fontSize": 12, "textAutoResize": "WIDTH_AND_HEIGHT"}, id="2:2"), id="2:1")
    markup = printed(layer | {"layoutMode": "VERTICAL", "name": "Box"})
    assert markup == '<frame id="2:1" name="Box" column>\n <text id="2:2">Hi</text>\n</frame>'


def test_a_variable_gives_its_value_once_unless_a_mode_changes_it():
    def square(red):
        return node("RECTANGLE", fills=[solid(red, 0, 0, "VariableID:1:1")])

    markup = printed(node("FRAME", square(1), square(1), square(0)), View(repeats=False), variables=VARIABLES)
    fills = [line.split("fill=")[1] for line in markup.splitlines()[1:4]]
    assert fills == ["$space/200(#ff0000)/>", "$space/200/>", "$space/200(#000000)/>"]


def test_two_variables_or_styles_with_one_name_are_kept_apart():
    texts = [
        text("Words", fills=[solid(0, 0, 0, variable)], styles={"text": style})
        for variable, style in (("VariableID:1:3", "5:1"), ("VariableID:1:4", "5:2"))
    ]
    first, second = parse(printed(node("FRAME", *texts), variables=VARIABLES, styles=STYLES))[0].children
    assert [part.values["textStyle"] for part in (first, second)] == ["Body#" + "a" * 40, "Body#" + "b" * 40]
    names = [part.values["fills"][0]["color"]["variable"] for part in (first, second)]
    assert names == ["twin#VariableID:1:3", "twin#VariableID:1:4"]


def test_unknown_layers_paints_and_effects_are_shown():
    odd = node("HOLOGRAM", fills=[{"type": "SHADER", "id": "x"}], effects=[{"type": "AURORA", "depth": 3}])
    (element,) = parse(printed(odd))
    assert (element.type, element.attributes["type"]) == ("UNKNOWN", "HOLOGRAM")
    assert (element.values["fills"], element.values["effects"]) == (odd["fills"], odd["effects"])


def test_an_override_back_to_a_default_is_stated():
    inner = node("RECTANGLE", id="I3:1;4:1", fills=[])
    instance = node("INSTANCE", inner, id="3:1", componentId="4:0", overrides=[])
    assert "fills" not in parse(printed(instance))[0].children[0].values
    instance["overrides"] = [{"id": "I3:1;4:1", "overriddenFields": ["fills", "opacity"]}]
    values = parse(printed(instance))[0].children[0].values
    assert (values["fills"], values["opacity"]) == ([], 1)


def test_lists_links_and_bound_text_survive():
    listed = text("a\nb\nc", lineTypes=["NONE", "ORDERED", "UNORDERED"], lineIndentations=[0, 1, 2])
    listed["boundVariables"] = {"characters": alias("VariableID:1:1")}
    values = parse(printed(listed, variables=VARIABLES))[0].values
    assert values["characters"] == {"variable": "space/200", "value": "a\nb\nc"}
    assert values["ranges"] == [
        {"start": 2, "end": 4, "listOptions": {"type": "ORDERED"}},
        {"start": 4, "end": 5, "listOptions": {"type": "UNORDERED"}, "indentation": 2},
    ]


def test_a_component_keeps_its_property_definitions():
    definitions = {
        "Label#1:0": {"type": "TEXT", "defaultValue": "Buy"},
        "Note#1:1": {"type": "TEXT", "defaultValue": "true"},
        "Has icon#1:2": {"type": "BOOLEAN", "defaultValue": False},
    }
    label = text("Buy", componentPropertyReferences={"characters": "Label#1:0", "visible": "Has icon#1:2"})
    (component,) = parse(printed(node("COMPONENT", label, componentPropertyDefinitions=definitions)))
    assert component.children[0].values["references"] == {"characters": "Label", "visible": "Has icon"}
    assert component.values["propertyDefinitions"] == {
        "Note": {"type": "TEXT", "defaultValue": "true"},
        "Has icon": {"type": "BOOLEAN", "defaultValue": False},
    }


def test_a_copy_of_another_component_keeps_its_own_texts():
    def chip(component, label, references):
        properties = {"Label#1:0": {"type": "TEXT", "value": label}}
        words = text("Shown", {"fontFamily": "Noto Serif Display"}, componentPropertyReferences=references)
        return node("INSTANCE", words, componentId=component, componentProperties=properties, fills=[solid(1, 0, 0)])

    markup = printed(node("FRAME", chip("7:1", "Shown", {"characters": "Label#1:0"}), chip("7:2", "Unseen", {})))
    copy = parse(markup)[0].children[1]
    assert "def=" in markup
    assert (copy.values["properties"], copy.children[0].values["characters"]) == ({"Label": "Unseen"}, "Shown")


def test_paths_are_left_to_the_component_and_marked_in_a_slot():
    def vector(points):
        return node("VECTOR", vectorPaths=[{"windingRule": "NONZERO", "data": "M 0 0" + " L 1 1" * points}])

    instance = node("INSTANCE", vector(1), node("SLOT", vector(1), vector(100)), componentId="7:1")
    for view, expected in ((View(), [None, True, "omitted"]), (View(expand=True), [True, True, True])):
        inner, slot = parse(printed(instance, view))[0].children
        said = [
            "omitted" if "path" in element.omitted else "vectorPaths" in element.values or None
            for element in (inner, *slot.children)
        ]
        assert said == expected
