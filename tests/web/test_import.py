"""figma_import from the call to the layers."""

import base64
import json
import queue
import subprocess
import sys
from pathlib import Path

import pytest

import server
from figloop.bridge import agent
from figloop.design.snapshot import read_snapshot
from figloop.web import browser
from tests.support.harness import ROOT, Home, require_browser

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=")
CARD = """<div class=card><img src=a.gif width=20 height=20><h3>{}</h3><p>For <b>teams</b></p>
<svg width=10 height=10 viewBox="0 0 5 5"><path d="M0 0H5V5z"/></svg></div>"""
PAGE = f"""<!doctype html><title>Plans</title><style>:root {{ --brand: #0055ff; --edge: #333333 }}
body {{ margin: 0; font: 16px/24px Inter }} main {{ display: flex; gap: 12px; padding: 20px }}
.card {{ width: 100px; padding: 8px; background: var(--brand); border: 1px solid var(--edge) }} h3, p {{ margin: 0 }}
@media (prefers-color-scheme: dark) {{ body {{ background: #111111 }} }}</style>
<main>{"".join(map(CARD.format, ("One", "Two", "Six")))}</main>"""


@pytest.fixture
def page(tmp_path):
    require_browser()
    (tmp_path / "a.gif").write_bytes(PIXEL)
    (tmp_path / "index.html").write_text(PAGE)
    return str(tmp_path / "index.html")


def layers(live, root, shown, test="true"):
    code = f'return (await figma.getNodeByIdAsync("{root}")).findAll((n) => {test}).map((n) => {shown})'
    return live.eval(code)


def test_a_fragment_fits_and_its_text_stays_text(live, page):
    words = "${a} <b>$1.id</b> &amp;"
    escaped = words.replace("&", "&amp;").replace("<", "&lt;")
    html = f'<div style="width:300px;background:#eee;font-family:Nowhere">{escaped}<input type=password value=hunter2>'
    root = live.call("figma_import", html=html).json["id"]
    assert live.eval(f'return (await figma.getNodeByIdAsync("{root}")).width') == 300
    assert words in layers(live, root, "n.characters", 'n.type === "TEXT"')
    assert "hunter2" not in live.call("figma_metadata", nodeId=root).text


def test_a_fragment_of_several_elements_fits_them(live, page):
    root = live.call("figma_import", html='<button style="width:80px">A</button>' * 2).json["id"]
    assert live.eval(f'return (await figma.getNodeByIdAsync("{root}")).width') == 160


def test_widths_are_frames_side_by_side_and_one_undo_step(open_live, page):
    live = open_live()
    ids = live.call("figma_import", path=page, width=[800, 500], scheme="dark").json["ids"]
    first, second = live.eval("return figma.currentPage.children.map((n) => [n.x, n.width, n.fills[0].color.r])")
    assert len(ids) == 2 and (first[1], second[1]) == (800, 500)
    assert second[0] >= first[0] + 800 and first[2] < 0.1
    live.rig.undo()
    assert live.eval("return figma.currentPage.children.length") == 0


def test_a_saved_import_reads_as_a_snapshot_and_builds_the_same(live, offline, page, tmp_path):
    saved = offline.call("figma_import", path=page, out=str(tmp_path / "out" / "plans.json")).json["path"]
    assert "Two" in offline.call("figma_metadata", snapshot=saved).text
    assert offline.error("figma_import", path=page, out=saved)["code"] == "FILE_EXISTS"
    shown = "[n.type, n.name, n.x, n.y, n.width, n.height, n.layoutMode, n.fills.map((fill) => fill.type)]"
    shown = shown.replace("n.layoutMode", '"layoutMode" in n && n.layoutMode')
    direct, later = (layers(live, live.call("figma_import", path=path).json["id"], shown) for path in (page, saved))
    assert later == direct
    assert sum(layer[-1] == ["IMAGE"] for layer in later) == sum(layer[0] == "VECTOR" for layer in later) == 3


def test_a_slow_page_gives_a_handle_and_its_result_later(page, tmp_path, monkeypatch):
    monkeypatch.setattr(agent, "REPLY_WITHIN", 0.1)
    caller, results = agent.Agent(None), queue.Queue()
    call = agent.ToolCall(caller, "figma_import", deliver=results.put)
    server.spawn(call.accept({"path": page, "out": str(tmp_path / "late.json")}))
    handle = json.loads(results.get(timeout=30).text)["error"]["handle"]
    assert call.finished.wait(120) and results.empty()
    late = caller.call_tool("figma_history", {"action": "result", "handle": handle})
    assert json.loads(late.text)["path"] == str(tmp_path / "late.json")


def test_repeats_become_instances_with_their_own_words(live, page):
    root = live.call("figma_import", path=page, components=True).json["id"]
    kinds = layers(live, root, "n.type")
    assert (kinds.count("COMPONENT"), kinds.count("INSTANCE")) == (1, 2)
    assert layers(live, root, "n.characters", 'n.type === "TEXT"')[::2] == ["One", "Two", "Six"]


def test_binding_goes_by_syntax_then_name_then_one_equal_value(open_live, page):
    live = open_live()
    live.eval("""const set = figma.variables.createVariableCollection("Theme");
    const add = (name, value) => {
      const made = figma.variables.createVariable(name, set, typeof value === "number" ? "FLOAT" : "COLOR");
      made.setValueForMode(set.defaultModeId, value);
      return made;
    };
    const blue = {r: 0, g: 1 / 3, b: 1}, grey = {r: 0.2, g: 0.2, b: 0.2};
    add("brand", blue); add("primary", blue).setVariableCodeSyntax("WEB", "var(--brand)");
    add("grey", grey); add("edge", grey); add("space/3", 12); add("space/a", 8); add("space/b", 8);
    await figma.loadFontAsync({family: "Inter", style: "Regular"});
    Object.assign(figma.createTextStyle(), {name: "Body", fontSize: 16, lineHeight: {unit: "PIXELS", value: 24}});""")
    root = live.call("figma_import", path=page).json["id"]
    read = live.call("figma_metadata", nodeId=root).text
    assert all(name in read for name in ("$primary", "$edge", "$space/3", 'style="Body"'))
    assert not any(name in read for name in ("$brand", "$grey", "$space/a", "$space/b"))


@pytest.mark.parametrize("arguments", [{}, {"html": "a", "url": "b"}, {"html": "a", "width": "wide"}, {"html": " "}])
def test_bad_arguments(offline, arguments):
    assert offline.error("figma_import", **arguments)["code"] == "BAD_ARGUMENT"


@pytest.mark.parametrize("platform", ["darwin", "win32", "linux"])
def test_each_browser_is_looked_for_on_each_system(monkeypatch, platform):
    monkeypatch.setenv("LOCALAPPDATA", "C:/Local")
    places = " ".join(browser.usual_places(platform)).lower()
    assert all(name in places for name in ("chrome", "edge", "brave", "chromium"))


def test_lazy_images_and_video_are_kept(offline, page, tmp_path):
    html = "<video width=60 height=40 poster=a.gif></video>"
    html += "<img loading=lazy width=30 src=a.gif style='display:block;margin-top:9000px'>"
    (tmp_path / "index.html").write_text(html)
    saved = offline.call("figma_import", path=page, out=str(tmp_path / "lazy.json")).json
    layers = read_snapshot(Path(saved["path"])).walk()
    assert [layer.width for layer in layers if layer.fills and layer.fills[0].type == "IMAGE"] == [60, 30]


def test_tailwind_is_loaded_from_where_the_setting_says(offline, page, tmp_path):
    error = offline.error("figma_import", html='<p class="p-4 text-sm">Hi', out=str(tmp_path / "plain.json"))
    assert (error["code"], error["message"].endswith(": none.")) == ("NO_STYLESHEET", True)


def test_the_doctor_reports_a_missing_browser(tmp_path):
    home = Home(tmp_path, FIGLOOP_BROWSER=str(tmp_path / "chrome"))
    home.env = {name: value for name, value in home.env.items() if name.startswith(("FIGLOOP_", "SYSTEMROOT"))}
    home.env.update(dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "PATH"), str(tmp_path)))
    assert "Install Chrome" in home.command("--doctor", cwd=tmp_path).stdout


def test_a_dark_page_is_bound_in_the_dark_mode_also_after_saving(open_live, page, tmp_path):
    live = open_live()
    live.eval("""const set = figma.variables.createVariableCollection("Theme");
    const surface = figma.variables.createVariable("surface", set, "COLOR");
    surface.setValueForMode(set.defaultModeId, {r: 1, g: 1, b: 1});
    surface.setValueForMode(set.addMode("Dark"), {r: 1 / 15, g: 1 / 15, b: 1 / 15});""")
    saved = live.call("figma_import", path=page, scheme="dark", out=str(tmp_path / "dark.json")).json["path"]
    read = live.call("figma_metadata", nodeId=live.call("figma_import", path=saved).json["id"]).text
    assert "$surface(#111111)" in read and "Dark" in read


def test_nothing_of_the_import_loads_with_the_tool_list():
    code = "import sys, server, figloop.tools.table; print([name for name in sys.modules if 'figloop.web' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"


def test_icons_runs_ticks_and_shadows_follow_their_tokens(open_live):
    require_browser()
    live = open_live()
    tokens = ":root { --teal: #0d7d78; --brand: var(--teal); --pad: 24px; --big: 32px; --lift: 0 8px 24px #0002 }"
    live.command("import_tokens", text=tokens)
    html = f"""<style>{tokens} em, svg {{ color: var(--brand) }} em {{ font-size: var(--big) }}
    div {{ position: relative; padding: var(--pad); border: 1px solid; background: #fff; box-shadow: var(--lift) }}
    label {{ accent-color: var(--brand) }} i {{ position: absolute; top: -9px; background: red }}</style>
    <div><i>New</i><p>Planning for <em>every</em> harbour</p><label><input type=checkbox checked></label>
    <svg width=9 height=9><path d="M0 0H9V9z" fill="currentColor"/></svg></div>"""
    reply = live.call("figma_import", html=html).json
    assert not any("another value" in note for note in reply["notes"])
    live.command("import_tokens", text=":root { --teal: #6d28d9 }")
    read = live.call("figma_metadata", nodeId=reply["id"], full=True).text
    assert "#0d7d78" not in read and "$teal" not in read and "$big" in read and 'effect-style="lift"' in read
    live.command("import_tokens", text=":root { --big: 30px }")
    assert "another value: --big, --brand." in live.call("figma_import", html=html).json["notes"][-1]


def test_an_instance_keeps_the_styles_of_its_words(open_live):
    require_browser()
    live = open_live()
    card = '<div style="width:200px"><h3>Plan</h3><p><b style="font-size:32px">{}</b> a month</p></div>'
    root = live.call("figma_import", html=card.format("€0") + card.format("€199"), components=True).json["id"]
    runs = 'n.getStyledTextSegments(["fontSize", "fontWeight"]).map((run) => [run.fontSize, run.fontWeight])'
    assert layers(live, root, runs, 'n.id[0] === "I" && n.characters === "€199 a month"') == [[[32, 700], [16, 400]]]


def test_an_instance_is_placed_as_its_own_element_and_not_as_its_component(live, page):
    part = '<div style="position:absolute;width:80px;background:#eee;{}"><p>A</p><p>B</p></div>'
    parts = part.format("right:0;transform:scaleX(-1)") + part.format("left:0")
    html = f'<div style="position:relative;width:400px;height:200px;background:#fff">{parts}</div>'
    shown = "[n.type, n.relativeTransform[0][0], n.constraints.horizontal]"
    root = live.call("figma_import", html=html, components=True).json["id"]
    found = layers(live, root, shown, 'n.type === "COMPONENT" || n.type === "INSTANCE"')
    assert found == [["COMPONENT", -1, "MAX"], ["INSTANCE", 1, "MIN"]]


def test_assets_above_the_folder_of_a_page_have_a_next_step(live, tmp_path):
    (tmp_path / "site.css").write_text("p { color: red }")
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/index.html").write_text("<link rel=stylesheet href=../site.css><p>Hello</p>")
    notes = " ".join(live.call("figma_import", path=str(tmp_path / "pages")).json["notes"])
    assert "site.css" in notes and "serve the site's top folder" in notes


@pytest.mark.parametrize("kind", ["submit", "button", "reset"])
def test_an_input_that_is_a_button_keeps_its_padding_and_grows_with_its_label(live, kind):
    require_browser()
    look = "display:block;padding:12px 20px;border:0;font:14px/16px Inter;background:#0055ff"
    html = f"<body><p>Form</p><input type={kind} value=Send style='{look}'>"
    html += f"<input type={kind} value=Wide style='{look};width:300px'>"
    root = live.call("figma_import", html=html).json["id"]
    shown, is_label = "[n.parent.paddingLeft, n.parent.paddingTop, n.parent.width]", "n.characters?.startsWith('{}')"
    [[left, top, before]] = layers(live, root, shown, is_label.format("Send"))
    assert (left, top) == pytest.approx((20, 12), abs=0.5)
    live.command("replace_text", nodeId=root, map={"Send": "Send your message", "Wide": "Wide as before"})
    assert layers(live, root, shown, is_label.format("Send"))[0][2] > before + 60
    assert layers(live, root, shown, is_label.format("Wide"))[0][2] == 300
