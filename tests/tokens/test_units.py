"""Types and units on their way through Figma."""

import json
import random
import re

import pytest

from tests.support.token_samples import bring, exported, made, plan_for, planned_values, system_in, token

TYPED = {
    "strong": token(700, "fontWeight"),
    "quick": token({"value": 150, "unit": "ms"}, "duration", **{"$description": "For hovers"}),
    "top": token(1000, "number"),
    "faint": token("40%", "opacity"),
    "brand": token("Inter", "fontFamily"),
    "line-count": token("4px", "dimension"),
    "modal": token("{top}"),
}


def written(file, kind):
    return file.call("figma_tokens", format=kind).text


def declared(css):
    return re.findall(r"(--[\w-]+): (.*);", css)


@pytest.mark.parametrize("kind", ["css", "tailwind"])
def test_types_and_units_reach_css(file, kind):
    bring(file, TYPED)
    bring(file, ":root { --layer-1: 1; --slow: 0.3s; --tilt: 4deg; --round: 50%; --edge: solid; --space-0: 0 }")
    expected = {"strong": "700", "quick": "150ms", "top": "1000", "faint": "40%", "line-count": "4px", "layer-1": "1"}
    expected |= {"modal": "var(--top)", "slow": "300ms", "tilt": "4deg", "round": "50%", "edge": "solid"}
    found = dict(declared(written(file, kind)))
    assert {name: found[f"--{name}"] for name in expected} == expected and found["--space-0"] == "0px"
    assert "--spacing-top" not in found


IN_REM = """:root { --gap: 0.8125rem; --edge: 1px; --pad: var(--gap); --wide: calc(var(--gap) * 2);
--breakpoint-md: 48rem } .dark { --gap: 0; --edge: 2px }"""


@pytest.mark.parametrize("way", [(), ("css",), ("dtcg",), ("dtcg", "tailwind")])
def test_a_rem_is_px_in_figma_and_comes_back_as_rem(file, clear, way):
    bring(file, IN_REM)
    for kind in way:
        text = written(file, kind)
        assert plan_for(text, system_in(file))["report"]["changes"] == []
        clear()
        bring(file, text)
    found = dict(reversed(declared(written(file, "css"))))
    assert [found[f"--{name}"] for name in ("gap", "edge", "pad", "wide")] == [
        "0.8125rem",
        "1px",
        "var(--gap)",
        "1.625rem",
    ]
    assert {size for name, size in declared(written(file, "tailwind")) if name == "--breakpoint-md"} == {"48rem"}
    layer = file.command("build", markup="<row padding=$gap><rect size=4/></row>")["id"]
    assert file.rig.person(f"return (await figma.getNodeByIdAsync('{layer}')).paddingTop") == 13
    assert "var(--gap)" in "".join(file.call("figma_code", nodeId=layer).texts)


def test_a_dtcg_rem_stays_until_the_file_says_px(file):
    for size in ({"value": 1.5, "unit": "rem"}, {"value": 24, "unit": "px"}):
        bring(file, {"gap": token(size, "dimension")})
        assert json.loads(written(file, "dtcg"))["Tokens"]["gap"]["$value"] == size


@pytest.mark.parametrize(
    ("rule", "size"),
    [
        ("html { font-size: 62.5% }", 16),
        (":root, body { --base: 10px; font-size: var(--base) !important }", 16),
        ("body { font-size: 10px } @media print { html { font-size: 10px } }", 25.6),
        ("html { font-size: clamp(1rem, 2vw, 2rem) }", 25.6),
    ],
)
def test_a_rem_is_the_font_size_of_the_stylesheet_s_root(rule, size):
    values = planned_values(plan_for(rule + ':root { --gap: 1.6rem; --back: -1.6rem; --label: "2rem" }'))
    assert [values[name] for name in ("gap", "back", "label")] == [[size], [-size], ["2rem"]]


def test_what_figma_cannot_keep_of_a_value_is_in_the_reply():
    css = """:root { --vivid: color(display-p3 1 0.1 0); --calm: oklch(60% 0.05 250); --paper: oklch(100% 0 0);
    --red: #f00; --sans: Inter, sans-serif; --mono: "Fira Code" }"""
    dtcg = {"vivid": token({"colorSpace": "display-p3", "components": [1, 0.1, 0]}, "color")}
    dtcg |= {"sans": token(["Inter", "sans-serif"], "fontFamily"), "mono": token(["Fira Code"], "fontFamily")}
    for source in (css, dtcg):
        clipped, stack = plan_for(source)["report"]["notes"]
        assert re.search(r"clipped.*: (--)?vivid\.?$", clipped) and re.search(r"fallback.*: (--)?sans\.?$", stack)


def test_types_and_units_reach_dtcg(file):
    bring(file, TYPED)
    group = json.loads(written(file, "dtcg"))["Tokens"]
    assert [(group[name]["$type"], group[name]["$value"]) for name in TYPED] == [
        ("fontWeight", 700),
        ("duration", {"value": 150, "unit": "ms"}),
        ("number", 1000),
        ("number", 0.4),
        ("fontFamily", "Inter"),
        ("dimension", {"value": 4, "unit": "px"}),
        ("number", "{Tokens.top}"),
    ]
    assert group["quick"]["$description"] == "For hovers"
    described = {item.name: item.description for item in system_in(file).local_variables if item.description}
    assert described == {"quick": "For hovers\nUnit: ms", "top": "Unit: none", "line-count": "Unit: px"}


@pytest.mark.parametrize(
    "source",
    [
        ":root { --opacity-off: 0.4 }",
        ":root { --n: 0.4; --opacity-off: var(--n) }",
        {"opacity-off": token(0.4, "number")},
        {"n": token(0.4, "number"), "opacity-off": token("{n}")},
    ],
)
def test_an_opacity_is_bound_as_the_file_means_it(file, source):
    bring(file, source)
    layer = file.command("build", markup='<frame width=9 height=9 fill=red opacity="$opacity-off"/>')["id"]
    assert file.rig.person(f"return (await figma.getNodeByIdAsync('{layer}')).opacity") == pytest.approx(0.4)
    assert "--opacity-off: 40%" in "".join(file.call("figma_code", nodeId=layer).texts)


def test_a_fraction_of_unknown_meaning_is_not_bound_as_a_percentage(file):
    bring(file, ":root { --off: 0.4; --opacity-1: 0.01 }")
    error = file.error("figma_build", markup='<frame opacity="$off"/>')
    assert "0.4%" in error["message"] and "40" in error["hint"]
    assert file.command("build", markup='<frame opacity="$opacity-1"/>')["id"]


def test_a_font_style_is_written_as_its_weight():
    system = made({("Type", "Value"): [("s", "font/weight/strong", "STRING", ["Semi Bold"])]})
    css, document = exported(system, "css"), exported(system, "dtcg")
    assert declared(css) == [("--font-weight-strong", "600")]
    assert json.loads(document)["Type"]["font"]["weight"]["strong"]["$value"] == 600
    assert planned_values(plan_for(document)) == {"font/weight/strong": ["Semi Bold"]}
    changes = plan_for(css.replace("600", "700"), system)["report"]["changes"]
    assert changes == ['update variable Type::font/weight/strong: Value "Semi Bold" -> "Bold"']


def test_an_earlier_export_keeps_its_percentages():
    ours = {"$extensions": {"figloop": {"key": "k"}}}
    source = {"opacity": {"dim": token(40, "number", **ours), "hair": token(1, "number", **ours)}}
    assert planned_values(plan_for(source)) == {"opacity/dim": [40], "opacity/hair": [1]}


def random_tokens(chance):
    values = {
        "color": lambda: f"#{chance.getrandbits(32):08x}",
        "dimension": lambda: f"{chance.randint(-8, 99) / 4}{chance.choice(['px', 'rem'])}",
        "duration": lambda: f"{chance.randint(1, 900)}ms",
        "number": lambda: chance.choice([0.4, 1, 1.5, 1000]),
        "opacity": lambda: f"{chance.choice([1, 7, 40, 100])}%",
        "fontWeight": lambda: chance.choice([400, 650]),
        "fontWeights": lambda: chance.choice(["Semi Bold", "Light Italic"]),
        "fontFamily": lambda: chance.choice(["Inter", "Noto Sans"]),
        "boolean": lambda: chance.random() < 0.5,
    }
    words = ["opacity", "size", "weight", "duration", "line-height", "index", "layer", "Brand Blue", "été"]
    modes = ["Light", *chance.sample(["Dark", "Dark (high contrast)", "Auto", "A+"], 2)]
    group, earlier = {"$extensions": {"modes": modes}}, {}
    for number in range(40):
        kind, name = chance.choice(list(values)), f"{chance.choice(words)}-{number}"
        is_alias = kind in earlier and chance.random() < 0.3
        first, *others = (f"{{Look.{earlier[kind]}}}" if is_alias else values[kind]() for _ in modes)
        group[name] = token(first, kind, **{"$extensions": {"modes": dict(zip(modes[1:], others))}})
        earlier[kind] = name
    return {"Look": group}


@pytest.mark.parametrize("seed", range(5))
def test_export_import_and_export_again_changes_nothing(file, clear, seed):
    def without_ids(text):
        return re.sub(r'"(key|id)": ?"[^"]*"', "", text)

    bring(file, random_tokens(random.Random(seed)))
    first = {kind: written(file, kind) for kind in ("dtcg", "css", "tailwind")}
    for text in first.values():
        assert bring(file, text, deleteMissing=True) == {"unchanged": 40}
    clear()
    bring(file, first["dtcg"])
    assert without_ids(written(file, "dtcg")) == without_ids(first["dtcg"])
    assert written(file, "tailwind") == first["tailwind"]
    clear()
    bring(file, first["css"])
    assert declared(written(file, "css")) == declared(first["css"])
