"""The rig's editor: undo, events, pages, faults on demand, pictures, and how it starts a plugin."""

import base64
import io
import json
import subprocess
import sys
import time

import pytest

from tests.rig import Rig, RigError
from tests.support.harness import ROOT, require_module, require_node, wait_until

require_node()

NAMES = "return figma.currentPage.children.map((node) => node.name)"
MANIFEST = {
    "name": "Test",
    "api": "1.0.0",
    "main": "code.js",
    "editorType": ["figma"],
    "documentAccess": "dynamic-page",
}


@pytest.fixture
def rig():
    with Rig(None) as opened:
        yield opened


def test_trigger_undo_also_pops_the_step_before(rig):
    rig.person("figma.createFrame().name = 'theirs'")
    rig.plugin("figma.commitUndo(); figma.createFrame(); figma.commitUndo(); figma.triggerUndo()")
    assert rig.person(NAMES) == ["theirs"]
    rig.plugin("figma.commitUndo(); figma.createFrame(); figma.triggerUndo()")
    assert rig.person(NAMES) == []


def test_a_step_without_a_change_is_no_step(rig):
    rig.person("figma.createFrame()")
    rig.plugin("figma.currentPage.children[0].x = 0; figma.commitUndo()")
    rig.person("figma.createFrame()", remote=True)
    assert rig.undo_depth() == 1


def test_events_come_late_and_do_not_say_who_edited(rig):
    rig.configure(hold_events=True)
    rig.plugin(
        """globalThis.seen = [];
        figma.currentPage.on("nodechange", (event) => seen.push(...event.nodeChanges.map((c) => [c.type, c.origin])));
        figma.createFrame();"""
    )
    rig.person("figma.currentPage.children[0].name = 'theirs'")
    assert rig.plugin("return seen") == []
    rig.flush_events()
    assert rig.plugin("return seen") == [["CREATE", "LOCAL"], ["PROPERTY_CHANGE", "LOCAL"]]


LISTEN = """globalThis.seen = [];
figma.currentPage.on("nodechange", (event) => seen.push(...event.nodeChanges.map((change) => change.node.name)));
figma.on("stylechange", (event) => seen.push(...event.styleChanges.map((change) => change.id)));"""
SIX_FRAMES = "for (const name of 'abcdef') figma.createFrame().name = name"


def test_events_can_come_a_minute_late_or_never(rig):
    rig.plugin(LISTEN)
    rig.configure(event_delay=60_000)
    rig.person("figma.createFrame().name = 'late'")
    began = rig.plugin("return Date.now()")
    rig.pass_time(30)
    assert rig.plugin("return seen") == []
    rig.pass_time(30)
    assert set(rig.plugin("return seen.splice(0)")) == {"late"}
    assert rig.plugin("return Date.now()") >= began + 60_000
    rig.configure(drop_events=True)
    rig.person("figma.createFrame()")
    rig.flush_events()
    assert rig.plugin("return seen") == []


def test_in_the_background_events_timers_and_the_first_font_are_late(rig):
    rig.configure(background=True, background_events=8800, background_timers=1000, background_font=49_000)
    rig.plugin(f"""{LISTEN} setTimeout(() => seen.push("timer")); figma.createFrame().name = "event";
        figma.loadFontAsync({{family: "Inter", style: "Bold"}}).then(() => seen.push("font"))""")
    assert rig.plugin("return seen") == []
    for seconds, arrival in ((1, "timer"), (8, "event"), (40, "font")):
        rig.pass_time(seconds)
        assert set(wait_until(lambda: rig.plugin("return seen.splice(0)"))) == {arrival}


def test_in_view_an_event_comes_after_the_next_call_however_slow_the_server_is(open_live):
    live = open_live(options={"background": False})
    live.eval("1")
    live.rig.plugin(LISTEN)
    live.rig.note_client(is_waiting=True)
    live.rig.person("figma.createFrame().name = 'late'")
    time.sleep(0.3)
    assert [live.eval("globalThis.seen.length") > 0 for _ in range(3)] == [False, False, True]


def test_a_seed_shuffles_a_delivery(rig):
    rig.plugin(LISTEN)
    orders = []
    for seed in (None, 1, 2, 1):
        rig.configure(hold_events=True, shuffle_events=seed)
        rig.person(SIX_FRAMES)
        rig.flush_events()
        orders.append("".join(rig.plugin("return seen.splice(0)")))
    assert {"".join(sorted(order)) for order in orders} == {orders[0]}
    assert len(set(orders)) == 3
    assert orders[1] == orders[3]


def test_an_event_has_a_longer_id_for_a_style(rig):
    rig.plugin(LISTEN)
    style = rig.person("return figma.createPaintStyle().id")
    rig.flush_events()
    assert set(rig.plugin("return seen")) == {style + "1:2"}


def test_commit_undo_may_have_no_effect(rig):
    rig.configure(commit_undo=False)
    rig.person("figma.createFrame()")
    rig.plugin("figma.commitUndo(); figma.createFrame(); figma.commitUndo(); figma.triggerUndo()")
    assert rig.person(NAMES) == []


@pytest.mark.parametrize(
    ("skips", "step", "left"),
    [
        ("nothing", "figma.createFrame().remove()", ["Frame"]),
        ("unchanged", "figma.createFrame().remove()", []),
        ("unchanged", "figma.root.setPluginData('a', 'b')", ["Frame"]),
        ("data", "figma.root.setPluginData('a', 'b')", []),
        ("data", "figma.currentPage.children[0].x = 5", ["Frame"]),
    ],
)
def test_one_undo_may_pass_over_steps_with_no_visible_effect(rig, skips, step, left):
    rig.configure(undo_skips=skips)
    rig.person("figma.createFrame()")
    rig.plugin(f"{step}; figma.commitUndo(); figma.triggerUndo()")
    assert rig.person(NAMES) == left


def test_figma_may_refuse_plugin_data(rig):
    rig.configure(plugin_data=False)
    with pytest.raises(RigError, match="plugin data"):
        rig.plugin("figma.root.setPluginData('a', 'b')")


def test_a_freeze_lasts_across_awaits_and_ends_at_a_timer(rig):
    busy = "for (const end = Date.now() + 30; Date.now() <= end; );"
    rig.plugin(f"{busy} await figma.getNodeByIdAsync('0:1'); {busy}")
    assert rig.stats(reset=True)["freeze"] >= 60
    rig.plugin("await new Promise((go) => setTimeout(go, 500))")
    assert rig.stats()["freeze"] < 500


def test_other_pages_and_their_fonts_need_loading(rig):
    rig.person("figma.createPage().appendChild(figma.createText())")
    with pytest.raises(RigError, match="not been explicitly loaded"):
        rig.plugin("return figma.root.children[1].children")
    with pytest.raises(RigError, match="unloaded font"):
        rig.plugin("const page = figma.root.children[1]; await page.loadAsync(); page.children[0].characters = 'a'")


def test_the_nth_write_fails_once(rig):
    rig.fail_at(2)
    with pytest.raises(RigError, match="in set_name: injected failure"):
        rig.plugin("figma.createFrame().name = 'first'")
    rig.plugin("figma.createFrame().name = 'second'")
    assert rig.person(NAMES) == ["Frame", "second"]
    assert (rig.stats(reset=True)["writes"], rig.stats()["writes"]) == (4, 0)


def test_library_components_are_imported_by_key_and_read_only(rig):
    key = rig.publish("const button = figma.createComponent(); button.name = 'Button'; return button.key")
    imported = f"const button = await figma.importComponentByKeyAsync('{key}');"
    rig.plugin(imported + "button.createInstance()")
    assert rig.person(NAMES) == ["Button"]
    with pytest.raises(RigError, match="read-only"):
        rig.plugin(imported + "button.name = 'Mine'")


def test_runaway_recursion_is_the_scripts_own_error(rig):
    with pytest.raises(RigError, match="stack overflow"):
        rig.plugin("const dive = () => dive() + 1; dive()")
    assert rig.plugin("return 1") == 1


def test_pictures_show_the_layer(rig):
    images = require_module("PIL.Image")
    script = """const box = figma.createRectangle();
        box.fills = [{type: "SOLID", color: {r: 1, g: 0, b: 0}}];
        return figma.base64Encode(await box.exportAsync({format: "%s", constraint: {type: "SCALE", value: 2}}))"""
    for kind in ("PNG", "JPG"):
        picture = images.open(io.BytesIO(base64.b64decode(rig.plugin(script % kind)))).convert("RGB")
        assert picture.size == (200, 200)
        assert picture.getpixel((100, 100)) == pytest.approx((255, 0, 0), abs=2)


@pytest.mark.parametrize(
    ("editor", "script", "answer"),
    [
        ("dev", "try { figma.createFrame() } catch (error) { return /read-only mode/.test(error.message) }", True),
        ("slides", "figma.viewport.slidesView = 'single-slide'; return figma.viewport.canvasView", "single-asset"),
        ("slides", "return figma.createSlide().parent.parent.type", "SLIDE_GRID"),
        (
            "figjam",
            """await figma.loadFontAsync({family: "Inter", style: "Medium"});
            const table = figma.createTable(2, 2);
            table.cellAt(1, 1).text.characters = "last";
            table.insertRow(0);
            return [table.cellAt(2, 1).text.characters, "children" in table, figma.currentPage.findAll().length]""",
            ["last", True, 7],
        ),
    ],
)
def test_other_editors(editor, script, answer):
    with Rig(None, editor=editor) as rig:
        assert rig.plugin(script) == answer


@pytest.mark.parametrize(
    ("manifest", "code", "message"),
    [
        ({"version": "1"}, "", "extra property: version"),
        ({"networkAccess": {"allowedDomains": ["http://127.0.0.1:1"], "reasoning": "x"}}, "", "valid URL"),
        ({}, "// what to import\n// next", "possible import expression"),
    ],
)
def test_a_plugin_that_figma_would_not_load_is_refused(tmp_path, manifest, code, message):
    (tmp_path / "plugin").mkdir()
    (tmp_path / "plugin" / "manifest.json").write_text(json.dumps({**MANIFEST, **manifest}), encoding="utf-8")
    (tmp_path / "plugin" / "code.js").write_text(code, encoding="utf-8")
    with pytest.raises(RigError, match=message):
        Rig(tmp_path)


def test_the_command_prints_ready_and_ends_with_its_stdin(desk):
    client = desk.client()
    wait_until((desk.home.path / "plugin" / "manifest.json").exists)
    command = [sys.executable, "-m", "tests.rig", "--name", "Shop"]
    with subprocess.Popen(command, cwd=ROOT, env=desk.home.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rig:
        assert rig.stdout.readline() == b"ready\n"
        assert client.eval("figma.root.name") == "Shop"
    assert rig.returncode == 0


RANDOM_EDITS = """
let seed = %d;
const any = (list) => list[(seed = (seed * 48271) %% 2147483647) %% list.length];
const page = figma.currentPage, faults = [];
const having = (member) => any(page.findAll((node) => member in node));
const some = () => having("x"), holder = () => any([page, having("children"), having("layoutMode")]);
const main = () => any(page.findAllWithCriteria({types: ["COMPONENT"]}));
const edits = [
  () => holder().appendChild(figma[any(["createFrame", "createText", "createStar", "createComponent"])]()),
  () => holder().appendChild(main().createInstance()),
  () => holder().insertChild(0, some()),
  () => figma[any(["group", "union", "flatten"])]([some(), some()], holder()),
  () => figma.ungroup(having("children")),
  () => figma.createComponentFromNode(some()),
  () => figma.combineAsVariants([main(), main()], page),
  () => some()[any(["clone", "clone", "remove"])](),
  () => some().resize(any([10, 300]), 50),
  () => some().rescale(2),
  () => (some().rotation = 30),
  () => (having("layoutMode").layoutMode = any(["NONE", "GRID", "VERTICAL", "HORIZONTAL"])),
  () => (some()[any(["layoutSizingHorizontal", "layoutSizingVertical"])] = any(["FILL", "HUG"])),
  () => having("characters").insertCharacters(0, "Some words "),
  () => having("characters").setRangeFontSize(1, 4, any([12, 20])),
  () => having("swapComponent").swapComponent(main()),
  () => having("swapComponent")[any(["detachInstance", "removeOverrides"])](),
  () => main().createSlot(),
  () => some().exportAsync({format: any(["JSON_REST_V1", "SVG_STRING"])}),
];
for (let count = 0; count < 40; count++) {
  try { await any(edits)(); } catch (error) { if (/fault in the rig/.test(error.message)) faults.push(error.message); }
}
return faults;
"""


def test_random_edits_break_nothing_and_undo_exactly(rig):
    states = []
    for seed in range(1, 13):
        state, depth = rig.dump(), rig.undo_depth()
        assert rig.person(RANDOM_EDITS % (seed * 7919)) == []
        if rig.undo_depth() > depth:
            states.append(state)
    assert len(states) > 8
    for state in reversed(states):
        rig.undo()
        assert rig.dump() == state
