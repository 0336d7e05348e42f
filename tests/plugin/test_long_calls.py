"""What people do while a very large call pauses."""

import pytest

from tests.support.harness import DEADLINE
from tests.support.scene import MISSING, PAUSE, counted_clock, entry, held_once, look, outcome_of, paused

LARGE_TREE = f"<column name=Large><row def=Row><text>Words</text>{'<rect size=9/>' * 43}</row>{'<Row/>' * 99}</column>"
FIRST_TEXT = "figma.currentPage.findOne((layer) => layer.type === 'TEXT')"


@pytest.fixture
def live(open_live):
    live = open_live()
    # By the real clock, a busy machine pauses within every row, and so no row is ever cloned.
    with counted_clock(live, 0.5):
        yield live


def old_layers(live, count):
    ids = live.rig.person(f"return Array.from({{length: {count}}}, () => figma.createRectangle().id)")
    live.rig.flush_events()
    return ids


def test_a_very_large_build_lets_the_editor_run_and_reports_progress(live):
    with held_once(live, FIRST_TEXT, "figma_batch", commands=[entry("build", markup=LARGE_TREE)]) as request:
        assert 0 < live.rig.plugin("return figma.currentPage.findAll().length") < 4500
        assert live.notifications.get(timeout=DEADLINE)["params"]["progressToken"] == "long"
    assert not outcome_of(live, request).is_error
    assert live.rig.person("return figma.currentPage.findAll().length") == 4501
    assert not outcome_of(live, live.begin("figma_history", action="undo")).is_error
    assert live.rig.person("return figma.currentPage.children.length") == 0


def test_a_very_large_build_that_fails_leaves_nothing(live):
    before = live.rig.dump()
    request = live.begin("figma_batch", commands=[entry("build", markup=LARGE_TREE), MISSING])
    assert outcome_of(live, request).json["error"]["rolledBack"]
    assert live.rig.dump() == before


@pytest.mark.parametrize("remote", [False, True])
def test_its_rollback_spares_a_new_text_that_someone_retyped(live, remote):
    live.rig.configure(drop_events=True)
    with held_once(live, FIRST_TEXT, "figma_batch", commands=[entry("build", markup=LARGE_TREE), MISSING]) as request:
        live.rig.person(f"{FIRST_TEXT}.characters = 'Mine'", remote=remote)
    error = outcome_of(live, request).json["error"]
    assert live.rig.person("return figma.currentPage.findAll().map((layer) => layer.name)") == [
        "Large",
        "Frame",
        "Mine",
    ]
    assert error["rolledBack"] is False and [line.split()[:2] for line in error["remains"]] == [["created", '"Large"']]


@pytest.mark.parametrize("theirs", ["root.resize(77, 77)", "root.appendChild(root.children[0])"])
def test_and_a_new_frame_that_someone_rearranged_while_it_was_being_filled(live, theirs):
    is_begun = "figma.currentPage.findAll().length > 200"
    with held_once(live, is_begun, "figma_batch", commands=[entry("build", markup=LARGE_TREE), MISSING]) as request:
        live.rig.person(f"const [root] = figma.currentPage.children; {theirs}", remote=True)
    assert outcome_of(live, request).json["error"]["remains"]


def test_the_rollback_of_a_large_edit_keeps_a_value_that_the_person_changed(live):
    ids = old_layers(live, 450)
    code = f"await helpers.command('edit', {{nodeId: {ids}, set: {{cornerRadius: 8}}}}); {PAUSE} throw 'stop'"
    with paused(live, code) as request:
        look(live, ids[0], "node.cornerRadius = 33")
    assert live.answer(request).json["error"]["rolledBack"]
    assert [look(live, layer, "node.cornerRadius") for layer in ids[:2]] == [33, 0]


def test_and_a_size_that_they_gave_to_a_layer(live):
    ids = old_layers(live, 450)
    code = f"await helpers.command('edit', {{nodeId: {ids}, set: {{width: 50}}}}); {PAUSE} throw 'stop'"
    with paused(live, code) as request:
        look(live, ids[0], "node.resize(77, 77)")
    assert live.answer(request).json["error"]["spared"] == [f'width of "Rectangle" ({ids[0]})']
    assert [look(live, layer, "node.width") for layer in ids[:2]] == [77, 100]


@pytest.mark.parametrize("style_comes", ["before", "after"])
def test_a_style_in_the_same_call_does_not_hide_the_person_s_edit(live, style_comes):
    other, *ids = old_layers(live, 31)
    live.rig.person("figma.createPaintStyle().name = 'Brand'")
    since = live.call("figma_changes").json["seq"]
    style = f"await helpers.set('{other}', {{fillStyle: 'Brand'}});"
    rest = style + PAUSE if style_comes == "before" else PAUSE + style
    with paused(
        live, f"await helpers.command('edit', {{nodeId: {ids}, set: {{opacity: 0.5}}}}); {rest} throw 1"
    ) as request:
        look(live, ids[0], "node.opacity = 0.25")
    assert live.answer(request).is_error
    assert [look(live, layer, "node.opacity") for layer in ids[:2]] == [0.25, 1]
    live.rig.flush_events()
    theirs = [change for change in live.call("figma_changes", since=since).json["changes"] if change["id"] in ids]
    assert [(change["id"], change["by"]) for change in theirs] == [(ids[0], "person")]


def test_undo_by_the_person_during_a_call_does_not_leave_its_second_half(live):
    first, second = old_layers(live, 2)
    before = live.rig.dump()
    code = f"await helpers.set('{first}', {{opacity: 0.5}}); {PAUSE} await helpers.set('{second}', {{opacity: 0.5}})"
    with paused(live, code) as request:
        live.rig.undo()
    assert live.answer(request).json["error"]["code"] == "INTERRUPTED"
    assert live.rig.dump() == before
