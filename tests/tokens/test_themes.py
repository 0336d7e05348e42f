"""Which rules of a stylesheet, and which parts of a resolver, become modes."""

import json

import pytest

from tests.support.token_samples import BLUE, WHITE, exported, made, modes_of, plan_for, planned_values, refusal, token

BOTH = ["#ffffff", "#000000"]


@pytest.mark.parametrize(
    ("css", "modes"),
    [
        (
            ":root{--bg:#fff} [data-theme=dark]{--bg:#000} .btn-dark{--btn-bg:#222} [type=radio]{--edge:3px}",
            ["Default", "dark"],
        ),
        (".ocean{--bg:#fff;--gap:1px} .forest{--bg:#000;--gap:2px}", ["ocean", "forest"]),
        (":root{--gap:1px} .ocean{--bg:#fff;--fg:red} .forest{--bg:#000;--fg:red}", ["ocean", "forest"]),
        (":root{--bg:#fff} .midnight{--bg:#000} .card{--bg:#111;padding:0}", ["Default", "midnight"]),
        (":root{--bg:#fff; &.dark{--bg:#000} .card{--x:1px}}", ["Default", "dark"]),
        (":root,.ui-theme-day{--bg:#fff} :is(.ui-theme-night) body{--bg:#000}", ["day", "night"]),
        (
            '[data-color-mode="light"][data-light-theme="light"]{--bg:#fff}'
            '[data-color-mode="dark"][data-dark-theme="dark_dimmed"]{--bg:#000}',
            ["light", "dark_dimmed"],
        ),
        (".ui{--gap:1px} .ui--light{--bg:#fff} .ui--dark{--bg:#000}", ["light", "dark"]),
    ],
)
def test_themes_are_told_from_components(css, modes):
    plan = plan_for(css)
    assert modes in modes_of(plan).values() and planned_values(plan)["bg"] == BOTH


def test_a_variant_of_a_component_is_no_theme_even_if_it_redefines_the_root():
    root = "".join(f"--ui-{number}:1px;" for number in range(40))
    few = "--ui-1:2px;--ui-2:2px;--ui-3:2px"
    css = f":root{{{root}}} [data-theme=dark]{{{few}}} .side-bar{{display:flex}} .side-bar-dark{{{few}}}"
    plan = plan_for(css)
    assert modes_of(plan) == {"Tokens": ["Default", "dark"]} and ".side-bar-dark" in plan["report"]["unsupported"][0]
    whole = f":root{{{root}}} .app{{display:flex}} .app-dark{{{root.replace('1px', '2px')}}}"
    assert modes_of(plan_for(whole)) == {"Tokens": ["Default", "app-dark"]}


def test_a_combined_theme_inherits_from_its_parts():
    plan = plan_for(":root{--a:1px;--b:1px} .dark.contrast{--b:3px} .dark{--a:2px;--b:2px}")
    assert modes_of(plan) == {"Tokens": ["Default", "dark contrast", "dark"]}
    assert planned_values(plan) == {"a": [1, 2, 2], "b": [1, 3, 2]}


def test_a_stylesheet_of_components_alone_is_refused():
    assert "--x in .card > p" in refusal(".card > p { --x: 1px }").message


@pytest.mark.parametrize("mode", ["Dark (high contrast)", "Light!", "Auto", "True", "暗い", "Theme dark"])
def test_our_own_css_finds_its_mode_again(mode):
    system = made({("Look (new)", "Light", mode): [("bg", "bg", "COLOR", [WHITE, BLUE])]})
    changes = plan_for(exported(system, "css").replace("#0066ff", "#000"), system)["report"]["changes"]
    assert changes == [f"update variable Look (new)::bg: {mode} #0066ff -> #000000"]


def resolver(base):
    contexts = {"dark": [{"c": {"bg": token("#000")}}], "light": [{"c": {"bg": token("{c.white}")}}]}
    size = {"type": "modifier", "name": "size", "contexts": {"s": [], "l": [{"gap": token("8px")}]}}
    return {
        "sets": {"base": {"sources": [base]}},
        "modifiers": {"theme": {"contexts": contexts, "default": "light"}},
        "resolutionOrder": [{"$ref": "#/sets/base"}, {"$ref": "#/modifiers/theme"}, size],
    }


def test_a_resolver_s_modifiers_become_modes(tmp_path):
    base = {"c": {"$type": "color", "white": token("white")}, "gap": token("4px")}
    (tmp_path / "base.json").write_text(json.dumps(base), encoding="utf-8")
    (tmp_path / "Tokens.resolver.json").write_text(json.dumps(resolver({"$ref": "base.json"})), encoding="utf-8")
    for plan in map(plan_for, (resolver(base), tmp_path / "Tokens.resolver.json")):
        assert modes_of(plan) == {"theme": ["light", "dark"], "size": ["s", "l"], "Tokens": ["Default"]}
        assert planned_values(plan) == {"c/white": ["#ffffff"], "c/bg": ["{c/white}", "#000000"], "gap": [4, 8]}


def test_a_resolver_reads_only_in_its_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "base.json").write_text("{}", encoding="utf-8")
    (tmp_path / "inner" / "resolver.json").write_text(json.dumps(resolver({"$ref": "../base.json"})), encoding="utf-8")
    assert 'needs the file "../base.json"' in refusal(tmp_path / "inner").message
    assert "refer to themselves" in refusal(resolver({"$ref": "#/sets/base"})).message


def test_independent_themes_get_a_collection_each():
    css = ":root{--a:1px;--b:1px;--c:1px} .dark{--a:2px;--b:2px} [data-density=compact]{--c:3px}"
    assert modes_of(plan_for(css)) == {"Tokens": ["Default", "dark"], "density": ["Default", "compact"]}


def test_a_stylesheet_s_imports_come_before_it(tmp_path):
    main = '@import "tailwindcss"; @import url(./base.css) layer(x); /* @import "off.css"; */ :root{--b:var(--a)}'
    files = {"main": main, "base": "@import 'main.css'; :root{--a:1px;--b:2px}", "off": "}"}
    for name, text in files.items():
        (tmp_path / f"{name}.css").write_text(text, encoding="utf-8")
    assert planned_values(plan_for(tmp_path / "main.css")) == {"a": [1], "b": ["{a}"]}
    (tmp_path / "base.css").write_text("\n}", encoding="utf-8")
    assert refusal(tmp_path / "main.css").message.endswith("base.css: this } closes nothing.")


def test_a_mode_that_shared_the_default_value_follows_a_file_without_modes(file):
    file.command("import_tokens", text=":root{--hue:#00f;--bg:#fff;--gap:4px} .dark{--bg:#000}")
    file.command("import_tokens", text=":root{--hue:#f00;--bg:#eee}")
    file.command("import_tokens", text=":root{--gap:8px}", mode="Default")
    assert file.call("figma_tokens").text.splitlines()[1:] == ["hue = #ff0000", "bg = #eeeeee | #000000", "gap = 8 | 4"]
    file.command("import_tokens", text=":root{--hue:#0f0} .night{--hue:#000}", collection="Tokens", deleteMissing=True)
    assert file.call("figma_tokens").text.splitlines()[1:] == ["hue = #00ff00 | #000000"]
