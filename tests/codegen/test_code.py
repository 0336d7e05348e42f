"""figma_code as a tool: its files, its reply, and the code as text."""

import json
import re
from pathlib import Path

import pytest

from figloop.codegen.generate import generate
from figloop.core.results import TEXT_BUDGET
from figloop.design.document import read_design
from tests.support.made_up import RandomDesign, cards, node, solid, text
from tests.support.render import TARGETS, files_of
from tests.support.render.specimens import auto, button, gradient, image, instance, rect, shadow, sized
from tests.support.standin import png

DIAMOND = gradient("DIAMOND", (0.5, 0.5), (1, 0.5), (0.5, 1))


def form():
    return auto("VERTICAL", button("Save"), button("Send"), button("Cancel", "Quiet"), name="Dialog")


@pytest.fixture
def snapshot(tmp_path):
    def save(export):
        export = {**export, "id": "0:9"} if "type" in export else export
        (tmp_path / "design.json").write_text(json.dumps(export), encoding="utf-8")
        return str(tmp_path / "design.json")

    return save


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
        uses = ['{ label: "Save" }', '{ label: "Send" }', '{ variant: "quiet", label: "Cancel" }']
        assert re.findall("(?m)^  ({.*}),$", entry) == uses and entry.count("<Button") == 1
        assert "<button" not in entry and component.count("<button") == 1
        assert 'variant?: "primary" | "quiet";' in component and "label: string;" in component


def test_a_text_that_only_some_instances_have_is_its_own_condition():
    rows = [instance("Row", text("Name"), *(text(hint, name="Hint") for hint in hints)) for hints in (["a"], ["b"], [])]
    files = files_of(auto("VERTICAL", *rows, name="List"), "react")
    assert re.findall("(?m)^  ({.*}),$", files["List.tsx"]) == ['{ hint: "a" }', '{ hint: "b" }', "{}"]
    assert "{hint && <p" in files["list/Row.tsx"]


def classes_of(export):
    entry = next(iter(files_of(export, "react").values()))
    return set(re.findall('className="(.*?)"', entry)[1].split())


def test_tailwinds_own_scale_is_used():
    box = auto("VERTICAL", rect(), cornerRadius=16, paddingLeft=64, paddingRight=64, paddingBottom=96, opacity=0.5)
    assert {"rounded-2xl", "px-16", "pb-24", "opacity-50"} <= classes_of(auto("VERTICAL", box))
    assert "text-sm/5" in classes_of(auto("VERTICAL", text("a", {"fontSize": 14, "lineHeightPx": 20})))


def test_a_step_of_the_scale_that_a_token_replaces_is_not_used():
    page = auto("VERTICAL", rect(cornerRadius=8), fills=[solid(1, 1, 1, "a"), solid(1, 1, 1, "b")])
    spacing = {"name": "spacing", "codeSyntax": {"WEB": "var(--spacing)"}}
    export = {"document": page, "variables": {"a": {"name": "radius/lg"}, "b": spacing}}
    assert {"rounded-[8px]", "size-[60px]"} <= classes_of(export)


def test_a_layers_name_never_becomes_a_tailwind_class():
    assert "flex-col" not in classes_of(auto("VERTICAL", rect(name="Flex col", fills=DIAMOND)))


@pytest.mark.parametrize(
    ("fields", "is_screen"),
    [({}, True), ({"cornerRadius": 12}, False), ({"effects": shadow("DROP_SHADOW", 0, 4)}, False)],
)
def test_a_card_keeps_its_width_and_a_screen_takes_the_windows(fields, is_screen):
    css = files_of(auto("VERTICAL", rect(), box=(0, 0, 400, 500), **fields))["styles.css"]
    assert ("  width: 100%" in css, "  width: 400px" in css) == (is_screen, not is_screen)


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


def test_text_that_a_mapped_component_is_not_given_is_noted():
    card = instance("Card", text("Hello", name="Title"), text("World", name="Body"))
    mapped = {"Card": {"import": "@/card", "props": {"Title": "title"}}}
    [note] = generate(read_design(auto("VERTICAL", card)), {"format": "react", "components": mapped}).notes
    assert note.endswith("add props for: Body.")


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
        rect(id="9:4", interactions=[{"actions": [{"type": "NODE", "navigation": "CHANGE_TO"}]}]),
        rect(id="9:5", strokes=[solid(0, 0, 0)], strokeDashes=[9, 2]),
        rect(id="9:6", effects=shadow("DROP_SHADOW", 0, 4, blendMode="SCREEN")),
    ]
    reply = offline.call("figma_code", snapshot=snapshot(node("FRAME", *layers)), out=str(tmp_path / "site")).json
    assert reply["files"] == [str(tmp_path / "site" / name) for name in ("index.html", "styles.css")]
    assets = tmp_path / "site" / "assets"
    assert reply["assets"] == {"folder": str(assets), "count": 2}
    assert sorted(path.name for path in assets.iterdir()) == ["icon.svg", "rectangle-placeholder.svg"]
    assert reply["fonts"] == ["Lora 400 italic", "Inter 700"]
    assert [note.split()[-1] for note in reply["notes"]] == [f"9:{number}." for number in range(1, 7)]


def test_a_rounded_rule_drops_the_border_that_tailwind_gives_it():
    line = node("LINE", box=(0, 20, 100, 0), strokes=[solid(0.9, 0.9, 0.9)], strokeWeight=5, strokeCap="ROUND")
    code = next(iter(files_of(auto("VERTICAL", text("Above"), line), "react").values()))
    assert re.search("<hr [^>]*border-t-0", code), code


def test_only_its_own_untouched_output_is_replaced(offline, snapshot, tmp_path):
    out = tmp_path / "site"
    offline.call("figma_code", snapshot=snapshot(text("First")), out=str(out))
    reply = offline.call("figma_code", snapshot=snapshot(text("Second")), out=str(out)).json
    assert reply["replaced"] == ["index.html", "styles.css"]
    assert "Second" in (out / "index.html").read_text(encoding="utf-8")

    (out / "styles.css").write_text("mine", encoding="utf-8")
    error = offline.error("figma_code", snapshot=snapshot(text("Third")), out=str(out))
    assert (error["code"], error["message"].endswith("styles.css.")) == ("FILE_EXISTS", True)
    assert "Second" in (out / "index.html").read_text(encoding="utf-8")
    assert (out / "styles.css").read_text(encoding="utf-8") == "mine"

    offline.call("figma_code", snapshot=snapshot(text("Third")), out=str(out), overwrite=True)
    assert "Third" in (out / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("target", TARGETS)
def test_the_code_of_another_frame_with_the_same_name_is_not_replaced(offline, snapshot, tmp_path, target):
    def export(words, layer, tag):
        return snapshot({"document": auto("VERTICAL", text(words), id=layer, name="Home"), "fileTag": tag})

    where = {"format": target, "out": str(tmp_path / "src")}
    entry = Path(offline.call("figma_code", snapshot=export("Desktop", "1:2", "a"), **where).json["files"][0])
    for layer, tag in (("1:3", "a"), ("1:2", "b")):
        error = offline.error("figma_code", snapshot=export("Mobile", layer, tag), **where)
        assert error["code"] == "FILE_EXISTS" and "another frame, 1:2" in error["message"]
    assert "Desktop" in entry.read_text(encoding="utf-8")

    assert entry.name in offline.call("figma_code", snapshot=export("Again", "1:2", ""), **where).json["replaced"]
    offline.call("figma_code", snapshot=export("Mobile", "1:3", "a"), overwrite=True, **where)
    assert entry.name in offline.call("figma_code", snapshot=export("Phone", "1:3", "a"), **where).json["replaced"]


def test_pages_share_a_folder_and_only_untouched_leftovers_go(offline, snapshot, tmp_path):
    out = tmp_path / "src"
    for name in ("One", "Two", "Three"):
        offline.call("figma_code", snapshot=snapshot(form()), format="react", name=name, out=str(out))
    (out / "two" / "Button.tsx").write_text("mine", encoding="utf-8")
    plain = {"snapshot": snapshot(text("Plain")), "format": "react", "out": str(out)}
    removed = [offline.call("figma_code", name=name, **plain).json.get("removed") for name in ("One", "Two")]
    assert removed == [["one/Button.tsx"], None]
    assert sorted(path.parent.name for path in out.glob("*/Button.tsx")) == ["three", "two"]


def test_someones_own_file_stays_theirs_even_if_it_is_alike(offline, snapshot, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_bytes(files_of(text("First"))["index.html"].encode())
    offline.call("figma_code", snapshot=snapshot(text("First")), out=str(tmp_path / "site"))
    error = offline.error("figma_code", snapshot=snapshot(text("Second")), out=str(tmp_path / "site"))
    assert error["code"] == "FILE_EXISTS"


@pytest.mark.parametrize("obstacle", ["dialog", "dialog/theme.css/mine"])
def test_nothing_is_written_if_a_file_and_a_folder_clash(offline, snapshot, tmp_path, obstacle):
    out = tmp_path / "src"
    (out / obstacle).parent.mkdir(parents=True)
    (out / obstacle).touch()
    error = offline.error("figma_code", snapshot=snapshot(form()), format="react", out=str(out), overwrite=True)
    assert (error["code"], [path for path in out.rglob("*") if path.is_file()]) == ("BAD_PATH", [out / obstacle])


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
    [saved] = (offline.home.path / "exports").glob("overflow/*/index.html")
    assert str(saved.parent) in json.loads(answer.texts[-1])["leftOut"]
    assert saved.read_text(encoding="utf-8") == files_of(page)["index.html"]

    saved.write_text("mine", encoding="utf-8")
    again = offline.call("figma_code", snapshot=snapshot(page))
    assert json.loads(again.texts[-1])["leftOut"].endswith(f"{saved.parent}-2")
    assert saved.read_text(encoding="utf-8") == "mine"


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
    assert (reply["assets"]["count"], assets[".png"], b"<path" in assets[".svg"]) == (2, photo, True)
    assert "background-color: var(--ground)" in (tmp_path / "live" / "styles.css").read_text(encoding="utf-8")
    assert "--ground: #ffff00" in "".join(live.call("figma_tokens", format="css").texts)

    saved = tmp_path / "saved" / "card.json"
    live.call("figma_export", nodeId=frame, out=str(saved), pictures=True)
    assert len(json.loads(saved.read_bytes())["pictures"]["vectors"]) == 2
    live.call("figma_code", snapshot=str(saved), out=str(tmp_path / "later"))
    for path in (tmp_path / "live").rglob("*.*"):
        assert (tmp_path / "later" / path.relative_to(tmp_path / "live")).read_bytes() == path.read_bytes(), path.name


def test_an_upright_line_without_paint_keeps_its_room_in_react(offline, snapshot):
    line = node("VECTOR", box=(0, 0, 0, 100), strokes=[])
    assert (
        "border-l-0"
        in offline.call("figma_code", snapshot=snapshot(node("FRAME", line, text("A"))), format="react").text
    )


def test_a_variable_named_spacing_does_not_rescale_tailwind():
    page = auto("VERTICAL", rect(), rect(), itemSpacing=8, boundVariables={"itemSpacing": {"id": "a"}})
    files = files_of({"document": page, "variables": {"a": {"name": "Spacing"}}}, format="react")
    theme = next(code for name, code in files.items() if name.endswith("theme.css"))
    assert "--spacing:" not in theme and "--spacing-base: 8px" in theme
