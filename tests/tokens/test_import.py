"""Reading token files, and the plan that comes of them."""

import json
import unicodedata

import pytest

from figloop.css.colors import css_color
from tests.support.token_samples import (
    BLUE,
    awkward,
    exported,
    made,
    modes_of,
    plan_for,
    planned_values,
    refusal,
    token,
)

CSS = """/* Thème */
:root {
  --couleur-été: #0066ff;
  --text: var(--couleur-été, red);
  --gap: 1.5rem !important;
  --font: "Inter", sans-serif;
}
@media (prefers-color-scheme: dark) { :root { --text: white } }
"""


def test_both_generations_of_values_with_inherited_types():
    source = {
        "color": {
            "$type": "color",
            "old": token("#06f"),
            "new": token({"colorSpace": "srgb", "components": [0, 0.4, 1], "alpha": 0.5}),
            "hsl": token({"colorSpace": "hsl", "components": ["none", 0, 100]}),
            "wide": token({"colorSpace": "rec2020", "components": [1, 0, 0], "hex": "#ff0000"}),
            "link": {"$root": token("{color.old}"), "hover": {"$ref": "#/color/new"}},
        },
        "size": {"$type": "dimension", "0.5": token("2px"), "l": token({"value": 1.5, "unit": "rem"})},
        "part": token({"$ref": "#/color/new/$value/alpha"}, "number"),
        "bold": token("semi-bold", "fontWeight"),
        "body": token(["Inter", "sans-serif"], "fontFamily"),
        "quick": token({"value": 0.2, "unit": "s"}, "duration"),
        "ancient": {"value": "8", "type": "spacing"},
    }
    assert planned_values(plan_for(source)) == {
        "color/old": ["#0066ff"],
        "color/new": ["#0066ff80"],
        "color/hsl": ["#ffffff"],
        "color/wide": ["#ff0000"],
        "color/link": ["{color/old}"],
        "color/link/hover": ["{color/new}"],
        "size/0_5": [2],
        "size/l": [24],
        "part": [0.5],
        "bold": [600],
        "body": ["Inter"],
        "quick": [200],
        "ancient": [8],
    }


@pytest.mark.parametrize(
    "text",
    [
        "oklch(62.8% 0.2577 29.23)",
        "oklab(0.628 0.2249 0.1258)",
        "lab(54.29 80.8 69.89)",
        "lch(54.29 106.84 40.86deg)",
        "hwb(0 0% 0%)",
        "color(display-p3 0.9175 0.2003 0.1386)",
        "color(xyz-d65 0.4124 0.2126 0.0193)",
        "color(srgb-linear 1 none 0)",
    ],
)
def test_red_in_each_colour_space(text):
    assert css_color(text).hex == "#ff0000"


def test_modes_in_extensions():
    modes = {"$extensions": {"mode": {"light": "#fff", "dark": "#000"}}}
    plan = plan_for({"bg": token("#fff", "color", **modes), "gap": token(4)})
    assert modes_of(plan) == {"Tokens": ["light", "dark"]}
    assert planned_values(plan) == {"bg": ["#ffffff", "#000000"], "gap": [4, 4]}


def test_a_file_for_each_mode():
    system = made({("Theme", "Light"): [("bg", "bg", "COLOR", [BLUE])]})
    for plan in (
        plan_for({"bg": token("#000")}, system, mode="Dark", deleteMissing=True),
        plan_for({"bg": token("#000"), "$extensions": {"com.figma.modeName": "Dark"}}, system),
    ):
        assert plan["report"]["changes"] == [
            "update variable Theme::bg: Dark new -> #000000",
            "create mode Theme: Dark",
        ]


def test_an_alias_resolves_loosely_only_when_that_is_clear():
    source = {"Brand Blue": {"500": token(1)}, "a": token("{brand-blue.500}"), "n": {"15": token(2), "4": token(3)}}
    assert planned_values(plan_for(source))["a"] == ["{Brand Blue/500}"]
    assert "could mean" in refusal({**source, "brand_blue": {"500": token(2)}}).message
    for near in ("{n.1.5}", "{n.-4}"):
        assert f"b: the alias {near} has no target" in refusal({**source, "b": token(near)}).message


def test_an_alias_may_point_at_a_variable_of_the_figma_file():
    plan = plan_for({"link": token("{color.blue}")}, awkward(), collection="Parts")
    assert planned_values(plan) == {"link": ["{VariableID:blue}"]}


@pytest.mark.parametrize(
    ("tokens", "reason"),
    [
        ({"a": token("{b}"), "b": token("{a}")}, "a: its aliases form a cycle: a > b > a"),
        ({"a": token("{gone}"), "b": token("{a}")}, "a: the alias {gone} has no target"),
        ({"a": token("bluish", "color")}, 'a: "bluish" is not a colour'),
        ({"a": token("{fine}", "color")}, "a: it is a COLOR, and one of its values is a FLOAT"),
        ({"a": token("{fine} / 0", "number")}, "not a number or a sum"),
        ({"a": token("{a} * 2", "number")}, "a: its aliases form a cycle"),
        ({"a": token("{gone} * 2", "number")}, "a: the alias {gone} has no target"),
        ({"a": {"$extends": "{a}"}}, "back to itself"),
        ({"a": token(1e300)}, "not a number that Figma can hold"),
        ({"a": {"$type": "color", "$valeu": "#fff"}}, "a: it has no $value"),
        ({"a": "#fff"}, "a: it is neither a group nor a token"),
        ({"a": {"$extends": "{fine}"}}, "$extends needs a group"),
    ],
)
def test_a_faulty_token_is_named_or_skipped(tokens, reason):
    source = {"fine": token(1), **tokens}
    assert reason in refusal(source).message
    plan = plan_for(source, skipInvalid=True)
    assert planned_values(plan) == {"fine": [1]}
    assert len(plan["report"]["skipped"]) == len(tokens)


def test_two_tokens_with_one_figma_name():
    assert "a.b has the same name" in refusal({"a": {"b": token(1)}, "a/b": token(2)}).message


def test_what_figma_cannot_hold_is_listed():
    source = {"gap": token(4), "line": token([0, 0, 1, 1], "cubicBezier"), "same": token("{line}"), "e": token("2vw")}
    report = plan_for(source)["report"]
    assert [line.partition(":")[0] for line in report["unsupported"]] == ["line", "same", "e"]
    assert report["variables created"] == 1


def test_keys_make_renames_and_a_copied_token_is_new():
    document = json.loads(exported(awkward(), "dtcg"))
    parts = document["Pieces"] = document.pop("Parts")
    parts["tile"] = parts.pop("card")
    base = document["Base v2%2E0"]
    document["Base v2%2E0"] = {"copy": base["surface"], **base}
    assert plan_for(document, awkward(), dryRun=True)["report"]["changes"] == [
        "rename collection Parts -> Pieces",
        "rename variable Pieces::card/fill -> tile/fill",
        "create variable Base v2.0::copy",
    ]


def test_a_type_cannot_change_and_a_variable_cannot_move():
    assert "cannot change this variable from COLOR" in refusal({"card": {"fill": token(4)}}, awkward()).message
    document = json.loads(exported(awkward(), "dtcg"))
    document["Theme"]["card"] = document["Parts"].pop("card")
    assert 'cannot move it out of "Parts"' in refusal(document, awkward()).message


def test_delete_missing_spares_what_the_file_only_happens_to_touch_or_garbles():
    source = {"radius": {"card": token(8)}, "color": {"$extends": "{x}"}, "surface": "#fff"}
    options = {"deleteMissing": True, "skipInvalid": True}
    assert 'would delete most of "Base v2.0"' in refusal(source, awkward(), **options).message
    deleted = plan_for(source, awkward(), collection="Base v2.0", **options)["deleteVariables"]
    assert [key.removeprefix("VariableID:") for key in deleted] == ["half", "dim", "greeting", "family", "beta"]


def test_an_edited_value_outranks_the_exact_form_of_a_style():
    document = json.loads(exported(awkward(), "dtcg"))
    document["Text styles"]["Heading v1%2E5"]["$value"]["fontSize"] = "32px"
    (step,) = plan_for(document, awkward())["styles"]
    assert (step["id"], step["fields"]["fontSize"]) == ("S:0,", 32)


def test_respelt_numbers_are_no_edit():
    text = exported(awkward(), "dtcg")
    assert plan_for(json.loads(text, parse_int=float))["styles"] == plan_for(text)["styles"]


def test_css_with_themes():
    plan = plan_for(CSS + '.button { --pad: 2px } [data-theme="dark"] { --gap: 8px; --ring: 2px solid red }')
    assert modes_of(plan) == {"Tokens": ["Default", "dark"]}
    assert planned_values(plan) == {
        "couleur-été": ["#0066ff", "#0066ff"],
        "text": ["{couleur-été}", "#ffffff"],
        "gap": [24, 8],
        "font": ["Inter", "Inter"],
    }
    assert [line.partition(":")[0] for line in plan["report"]["unsupported"]] == ["--pad in .button", "--ring"]


def test_an_edited_css_export_updates_in_place():
    text = exported(awkward(), "css").replace("--ds-round: 12px", "--ds-round: 16px")
    assert plan_for(text, awkward())["report"]["changes"] == ["update variable Base v2.0::radius/card: Value 12 -> 16"]


@pytest.mark.parametrize(
    "clean", [CSS, json.dumps({"été": token("#06f"), "b": token("{été}")}, ensure_ascii=False, indent=1)]
)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\n\n" + text.replace(": ", " :\t ").replace("\n", "  \n\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, clean, saved):
    path = tmp_path / "Tokens"
    path.write_bytes(saved(clean).encode())
    assert planned_values(plan_for(path)) == planned_values(plan_for(clean))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": {"$value": 1},}', "not JSON"),
        ('{"a": {"$value": 1}, "a": {"$value": 2}}', '"a" appears twice'),
        ('{"a":' * 100_000 + "1" + "}" * 100_000, "levels deep"),
        ('{"a":' * 50 + "1" + "}" * 50, "levels deep"),
        (":root{" + "".join(f"[a=m{n}]{{--t{n}:1}}" for n in range(200)) + "}", "over 100 modes"),
        ("{}", "holds no tokens"),
        (":root { --a: 1px", "a { is not closed"),
        (':root {\n--a: "open }', "Line 2"),
        (":root { --a: 1px\n --b: 2px; }", "a semicolon is missing"),
        (":root { color-scheme: dark\n --b: 2px; }", "a semicolon is missing"),
        ("a{" * 100_000, "levels deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text).message


def test_a_long_chain_of_aliases():
    source = {f"t{n}": token(f"{{t{n + 1}}}") for n in range(3000)} | {"t3000": token(1)}
    plan = plan_for(source)
    assert [step["token"] for step in plan["variables"][:2]] == ["t3000", "t2999"]
    assert plan["create"][0] | {"collection": ""} == {"id": "new:0", "name": "t0", "type": "FLOAT", "collection": ""}


def test_delete_missing_spares_a_style_whose_token_is_garbled():
    document = json.loads(exported(awkward(), "dtcg"))
    heading = document["Text styles"]["Heading v1%2E5"]
    document["Text styles"]["Other"] = {"$type": "typography", "$value": heading["$value"]}
    options = {"deleteMissing": True, "skipInvalid": True}
    document["Text styles"]["Heading v1%2E5"] = {"$values": heading["$value"]}
    assert plan_for(document, awkward(), **options)["deleteStyles"] == []
    del document["Text styles"]["Heading v1%2E5"]
    assert len(plan_for(document, awkward(), **options)["deleteStyles"]) == 1


def test_delete_missing_spares_a_garbled_token_whose_name_is_escaped():
    system = made({("Sizes", "Value"): [("a", "$gap", "FLOAT", [4]), ("b", "b", "FLOAT", [8])]})
    document = json.loads(exported(system, "dtcg"))
    document["Sizes"]["%24gap"] = {"$values": 4}
    assert plan_for(document, system, deleteMissing=True, skipInvalid=True)["deleteVariables"] == []


def test_delete_missing_spares_a_garbled_token_whose_name_figma_spells_otherwise():
    system = made({("Tokens", "Value"): [("a", "gap/1_5", "FLOAT", [6]), ("b", "gap/2", "FLOAT", [8])]})
    source = {"gap": {"1.5": {"$values": 6}, "2": token(8)}}
    assert plan_for(source, system, deleteMissing=True, skipInvalid=True)["deleteVariables"] == []


def test_css_mends_a_variable_whose_alias_leads_nowhere():
    gone = {"type": "VARIABLE_ALIAS", "id": "VariableID:gone"}
    broken = [("a", "a", "COLOR", [gone]), ("w", "weight", "STRING", [gone])]
    system = made({("Colors", "Value"): [*broken, ("v", "veil", "COLOR", [{"color": BLUE, "opacity": gone}])]})
    plan = plan_for(":root { --a: #000; --weight: 'Bold'; --veil: #111 }", system)
    assert plan["report"]["variables updated"] == 3


@pytest.mark.parametrize("name", ["--spacing", "--spacing-base"])
def test_a_variable_named_spacing_is_found_by_either_name(name):
    system = made({("Base", "Mode"): [("1", "Spacing", "FLOAT", [8])]})
    plan = plan_for(f":root {{ {name}: 9px }}", system)
    assert [step["id"] for step in plan["variables"]] == ["VariableID:1"]
