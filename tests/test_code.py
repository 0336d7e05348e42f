"""figma_code as a tool: its files, its reply, and the code as text."""

import json
import re
from html.parser import HTMLParser

import pytest

from figloop.codegen.tool import generate
from figloop.design.document import read_design
from figloop.results import TEXT_BUDGET
from tests.made_up import RandomDesign, cards, node, solid, text
from tests.standin import png
from tests.web import TARGETS
from tests.web.specimens import auto, image, rect, sized


def files_of(export, target="html", **arguments):
    files = generate(read_design(export), {"format": target, **arguments}).files
    return {name: data.decode() for name, data in files.items()}


def tags_of(export):
    tags = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags[dict(attributes).get("data-node", tag)] = tag

    Reader().feed(files_of(export, ids=True)["index.html"])
    return tags


def instance(name, *children, **fields):
    return {**auto("HORIZONTAL", *children, name=name, **fields), "type": "INSTANCE"}


def button(label, kind="Primary", **fields):
    properties = {"Label#1:0": {"type": "TEXT", "value": label}, "Kind": {"type": "VARIANT", "value": kind}}
    fills = [solid(0, 0, 1) if kind == "Primary" else solid(1, 1, 1)]
    return instance(
        "Button",
        text(label, componentPropertyReferences={"characters": "Label#1:0"}),
        componentProperties=properties,
        fills=fills,
        **fields,
    )


def form():
    return auto("VERTICAL", button("Save"), button("Send"), button("Cancel", "Quiet"), name="Dialog")


@pytest.fixture
def snapshot(tmp_path):
    def save(export):
        (tmp_path / "design.json").write_text(json.dumps(export), encoding="utf-8")
        return str(tmp_path / "design.json")

    return save


def test_layers_get_their_proper_elements():
    white = {"fills": [solid(1, 1, 1)]}
    links = [instance("Nav item", text(name), id=name) for name in ("Home", "Shop")]
    body = [
        text("Welcome", {"fontSize": 48, "fontWeight": 700}, id="big"),
        text("News", {"fontSize": 24, "fontWeight": 600}, id="medium"),
        text("A sentence that is long enough to be the body of the page.", id="body"),
        auto("VERTICAL", *(instance("List item", text(name), id=name) for name in "ab"), id="list"),
        auto("HORIZONTAL", text("you@example.com", id="email"), name="Input", id="box", **white),
        auto("HORIZONTAL", text("Small", id="size"), name="Select", **white),
        auto("HORIZONTAL", node("FRAME", name="Checkbox", box=(0, 0, 16, 16), id="tick"), text("Agree"), id="row"),
        auto("HORIZONTAL", button("Go", id="go"), button("Stop"), name="Button group", id="group"),
        node("FRAME", text("Docs"), id="docs", interactions=[{"actions": [{"type": "URL", "url": "example.com"}]}]),
    ]
    page = auto(
        "VERTICAL",
        auto("HORIZONTAL", auto("HORIZONTAL", *links, name="Navigation", id="nav"), name="Site header", id="top"),
        auto("VERTICAL", *body, id="part"),
        auto("VERTICAL", text("Bye"), name="Footer", id="end"),
        box=(0, 0, 1200, 800),
    )
    wanted = {"top": "header", "nav": "nav", "Home": "a", "main": "main", "part": "section", "end": "footer"}
    wanted.update(big="h1", medium="h2", body="p", list="ul", a="li", box="label", email="input", size="select")
    wanted.update(row="label", tick="input", group="div", go="button", docs="a")
    tags = tags_of(page)
    assert {name: tags[name] for name in wanted} == wanted


def test_classes_come_from_names_and_equal_rules_are_shared():
    styled = [text(word, styles={"text": "1"}) for word in ("a", "b")]
    page = auto("VERTICAL", rect(name="Hero banner"), rect(name="Hero banner"), rect(name="Twin"), *styled)
    files = files_of({"document": page, "styles": {"1": {"name": "Body/Large", "styleType": "TEXT"}}})
    assert files["index.html"].count('class="hero-banner"') == files["index.html"].count("type-body-large") == 2
    assert ".hero-banner,\n.twin {" in files["styles.css"]
    assert files["styles.css"].count("#ff0000") == files["styles.css"].count("font-size: 16px") == 1


def test_a_frame_in_another_mode_declares_its_values_once():
    def label(shade):
        return text("Words", fills=[solid(shade, shade, shade, "ink")])

    night = auto(
        "VERTICAL", label(1), rect(fills=[solid(1, 1, 1, "ink")]), name="Night", explicitVariableModes={"c": "2"}
    )
    modes = [{"modeId": "1", "name": "Light"}, {"modeId": "2", "name": "Dark"}]
    export = {
        "document": auto("VERTICAL", night, label(0)),
        "variables": {"ink": {"name": "Text/Ink", "variableCollectionId": "c", "resolvedType": "COLOR"}},
        "variableCollections": {"c": {"name": "Theme", "modes": modes, "defaultModeId": "1"}},
    }
    declared = re.findall(r"(\S+) \{[^}]*--text-ink: (#\w+)", files_of(export)["styles.css"])
    assert declared == [(":where(:root)", "#000000"), (".night", "#ffffff")]


def test_a_repeated_component_is_written_once_with_props():
    react, vue = files_of(form(), "react"), files_of(form(), "vue")
    for entry, component in (
        (react["Dialog.tsx"], react["dialog/Button.tsx"]),
        (vue["Dialog.vue"], vue["dialog/Button.vue"]),
    ):
        uses = ['<Button label="Save" />', '<Button label="Send" />', '<Button variant="quiet" label="Cancel" />']
        assert re.findall("<Button.*", entry) == uses
        assert "<button" not in entry and component.count("<button") == 1
        assert 'variant?: "primary" | "quiet";' in component and "label: string;" in component


@pytest.mark.parametrize("target", ["react", "vue"])
def test_mapped_components_are_imported_instead(target):
    props = {"Label": "children", "Kind": {"name": "tone", "values": {"Quiet": "ghost"}}, "Icon": "icon"}
    mapped = {"Button": {"import": "@/ui", "name": "UiButton", "props": props}, "Badge": "@/badge"}
    made = generate(read_design(form()), {"format": target, "components": mapped})
    entry = next(iter(made.files.values())).decode()
    assert 'import { UiButton } from "@/ui";' in entry
    assert re.findall(r'<UiButton.* tone="(\w+)">(\w+)</UiButton>', entry)[1:] == [
        ("Primary", "Send"),
        ("ghost", "Cancel"),
    ]
    assert not any("Button" in name for name in made.files)
    assert ['"Icon"' in made.notes[0], '"Badge"' in made.notes[1]] == [True, True]


@pytest.mark.parametrize(
    "entry",
    [
        {},
        {"import": 'x"; run(); "'},
        {"import": "x", "name": "a b"},
        {"import": "x", "prop": {}},
        {"import": "x", "props": {"Label": "a={b}"}},
        {"import": "x", "props": {"Label": {"name": "a", "values": [1]}}},
    ],
)
def test_a_bad_map_is_refused(offline, snapshot, entry):
    error = offline.error("figma_code", snapshot=snapshot(form()), format="react", components={"Button": entry})
    assert (error["code"], error["message"].split()[0]) == ("BAD_ARGUMENT", "components")


def test_the_reply_lists_fonts_and_what_is_missing(offline, snapshot, tmp_path):
    layers = [
        text("a", {"fontFamily": "Lora", "italic": True}),
        text("b", {"fontWeight": 700}),
        node("VECTOR", id="9:1", fills=[solid(0, 0, 0)]),
        rect(id="9:2", fills=image("FILL")),
        rect(id="9:3", effects=[{"type": "NOISE"}]),
    ]
    reply = offline.call("figma_code", snapshot=snapshot(node("FRAME", *layers)), out=str(tmp_path / "site")).json
    assert reply["files"] == [str(tmp_path / "site" / name) for name in ("index.html", "styles.css")]
    assert reply["fonts"] == ["Lora 400 italic", "Inter 700"]
    assert [note.split()[-1] for note in reply["notes"]] == ["9:1.", "9:2.", "9:3."]


def test_only_its_own_untouched_output_is_replaced(offline, snapshot, tmp_path):
    out = tmp_path / "site"
    offline.call("figma_code", snapshot=snapshot(text("First")), out=str(out))
    offline.call("figma_code", snapshot=snapshot(text("Second")), out=str(out))
    assert "Second" in (out / "index.html").read_text(encoding="utf-8")

    (out / "styles.css").write_text("mine", encoding="utf-8")
    error = offline.error("figma_code", snapshot=snapshot(text("Third")), out=str(out))
    assert (error["code"], error["message"].endswith("styles.css.")) == ("FILE_EXISTS", True)
    assert "Second" in (out / "index.html").read_text(encoding="utf-8")
    assert (out / "styles.css").read_text(encoding="utf-8") == "mine"

    offline.call("figma_code", snapshot=snapshot(text("Third")), out=str(out), overwrite=True)
    assert "Third" in (out / "index.html").read_text(encoding="utf-8")


def test_pages_share_a_folder_and_only_untouched_leftovers_go(offline, snapshot, tmp_path):
    out = tmp_path / "src"
    for name in ("One", "Two", "Three"):
        offline.call("figma_code", snapshot=snapshot(form()), format="react", name=name, out=str(out))
    (out / "two" / "Button.tsx").write_text("mine", encoding="utf-8")
    for name in ("One", "Two"):
        offline.call("figma_code", snapshot=snapshot(text("Plain")), format="react", name=name, out=str(out))
    assert sorted(path.parent.name for path in out.glob("*/Button.tsx")) == ["three", "two"]


def test_out_that_is_a_file_is_refused(offline, snapshot):
    path = snapshot(form())
    assert offline.error("figma_code", snapshot=path, out=path)["code"] == "BAD_PATH"


def test_without_out_the_code_comes_back(offline, snapshot):
    answer = offline.call("figma_code", snapshot=snapshot(form()), format="vue")
    names = json.loads(answer.texts[-1])["blocks"]
    assert dict(zip(names, answer.texts)) == files_of(form(), "vue")


def test_code_over_the_budget_is_saved_whole(offline, snapshot):
    page = cards(2000)
    answer = offline.call("figma_code", snapshot=snapshot(page))
    assert sum(map(len, answer.texts)) <= TEXT_BUDGET
    [saved] = (offline.home.path / "exports").glob("code-*/index.html")
    assert str(saved.parent) in json.loads(answer.texts[-1])["leftOut"]
    assert saved.read_text(encoding="utf-8") == files_of(page)["index.html"]


@pytest.mark.parametrize("target", TARGETS)
def test_any_design_converts_and_always_alike(target):
    for seed in range(60):
        export = RandomDesign(seed).export
        files = files_of(export, target)
        assert files == files_of(export, target)
        assert not re.search(r"\b(nan|inf|None)\b", "".join(files.values())), seed


@pytest.mark.parametrize("target", TARGETS)
def test_the_deepest_design_converts(target):
    def tower():
        layer = text("Core")
        for level in range(148):
            layer = instance(f"Level {level}", layer, **sized("FILL", "HUG"))
        return layer

    assert "Core" in "".join(files_of(auto("VERTICAL", tower(), tower()), target).values())


ICON = '<svg width="16" height="16" viewBox="0 0 16 16"><path d="M0 0H16L8 16Z" fill="#f00"/></svg>'


def test_a_live_file_and_its_snapshot_give_the_same_code(live, tmp_path):
    (tmp_path / "photo.png").write_bytes(photo := png(8, 8))
    live.eval("""
        const colors = figma.variables.createVariableCollection("Colors");
        const ground = figma.variables.createVariable("Surface/Ground", colors, "COLOR");
        ground.setValueForMode(colors.defaultModeId, { r: 1, g: 1, b: 0 });
        ground.setVariableCodeSyntax("WEB", "var(--ground)");
    """)
    pictures = f'<img name="Photo" src="{(tmp_path / "photo.png").as_posix()}" width=40 height=40/>{ICON}'
    live.call("figma_build", markup=f'<column name="Card" fill=$Surface/Ground>{pictures * 2}<text>Hi</text></column>')
    frame = live.eval("figma.currentPage.children[0].id")
    reply = live.call("figma_code", nodeId=frame, out=str(tmp_path / "live")).json
    assert reply["notes"] == []
    assets = {path.suffix: path.read_bytes() for path in (tmp_path / "live" / "assets").iterdir()}
    assert (len(reply["files"]), assets[".png"], b"<path" in assets[".svg"]) == (4, photo, True)
    assert "background-color: var(--ground)" in (tmp_path / "live" / "styles.css").read_text(encoding="utf-8")
    assert "--ground: #ffff00" in "".join(live.call("figma_tokens", format="css").texts)

    saved = tmp_path / "saved" / "card.json"
    live.call("figma_export", nodeId=frame, out=str(saved), pictures=True)
    assert len(json.loads((saved.parent / "vectors" / "mapping.json").read_bytes())) == 2
    live.call("figma_code", snapshot=str(saved), out=str(tmp_path / "later"))
    for path in (tmp_path / "live").rglob("*.*"):
        assert (tmp_path / "later" / path.relative_to(tmp_path / "live")).read_bytes() == path.read_bytes(), path.name
