"""Steps that only Figma's own undo can take back, such as a deletion."""

import pytest

from tests.support.harness import DEADLINE, wait_until
from tests.support.scene import (
    MISSING,
    PAUSE,
    entry,
    look,
    paused,
)
from tests.support.scene_calls import interrupted
from tests.support.sequences import EVENTS, answer_skipping_waits
from tests.support.undoing import (
    IN_THE_WAY,
    RED,
    UNRELATED,
    any_events,
    by_hand,
    call_then_edit,
    edit,
    events_in_one_batch,
    refused_undo,
    rename,
    try_undo,
    undo,
)

PERSONS_EDITS = {**IN_THE_WAY, **UNRELATED}


@pytest.mark.parametrize("is_late", [False, True], ids=["prompt", "late"])
@pytest.mark.parametrize("persons_edit", PERSONS_EDITS.values(), ids=PERSONS_EDITS)
def test_a_deletion_is_not_undone_after_any_edit_by_the_person(live, scene, persons_edit, is_late):
    call_then_edit(live, scene, persons_edit, entry("delete", nodeId=scene.d), is_late=is_late)
    assert "could remove other work" in refused_undo(live)


@pytest.mark.parametrize("person_edit", ["split", "merge"])
@pytest.mark.parametrize(
    "persons_edit",
    ["label.name = 'mine'", "a.name = 'mine'", "a.x += 9", "board.opacity = 0.5", PERSONS_EDITS["a variable"]],
)
def test_nor_after_an_edit_during_the_call(live, scene, person_edit, persons_edit):
    live.rig.configure(person_edit=person_edit)
    with events_in_one_batch(live):
        assert not interrupted(live, scene, "a.name = 'agent';", persons_edit, "board.children[3].remove()").is_error
    refused_undo(live)


@pytest.mark.parametrize(
    ("body", "theirs"),
    [
        ("row.appendChild(a);", "board.remove()"),
        ("loose.remove(); a.opacity = 0.5;", "a.remove()"),
        (
            "const made = figma.createFrame(); loose.remove(); made.name = 'made';",
            "figma.currentPage.findOne(({name}) => name === 'made').remove()",
        ),
        ("const pair = figma.group([a, b], board); loose.remove(); row.appendChild(a);", "b.parent.remove()"),
    ],
)
def test_the_persons_deletion_during_a_call_is_not_taken_for_the_calls_own(live, scene, body, theirs):
    layers = "".join(f"const {name} = await figma.getNodeByIdAsync('{id}');" for name, id in vars(scene).items())
    with paused(live, layers + body + PAUSE + "throw 'stop'") as request:
        live.rig.person(layers + theirs)
        left = live.rig.person("return figma.currentPage.findAll().map(({id}) => id)")
    assert live.answer(request).json["error"]["rolledBack"] is False
    assert live.rig.person("return figma.currentPage.findAll().map(({id}) => id)") == left


def test_a_resized_instance_gets_its_size_back_when_its_component_no_longer_hugs(live, scene):
    main = live.rig.person("""const main = figma.createComponent(); main.appendChild(figma.createRectangle());
        main.createInstance().resize(160, 40); return main.id""")
    live.rig.flush_events()
    before = live.rig.dump()
    edit(live, main, layout="row", width="hug", height="hug")
    undo(live)
    assert live.rig.dump() == before


def test_a_deletion_is_undone_only_as_the_newest_call(live, scene):
    live.command("delete", nodeId=scene.a)
    rename(live, scene.b, "later")
    assert "not the newest" in refused_undo(live, count=2)
    assert "not the newest" in refused_undo(live, call=2)


def test_says_so_if_figma_ends_no_undo_steps_where_that_cannot_be_tried_first(open_live):
    live = open_live(editor="figjam", options={"commit_undo": False})
    live.command("delete", nodeId=live.call("figma_build", markup="<rect/>").json["id"])
    assert live.error("figma_history", action="undo")["code"] == "UNDO_UNCERTAIN"


def test_undoes_a_call_that_went_on_with_the_layers_that_it_set_free(live, scene):
    before = live.rig.dump()
    live.call(
        "figma_batch", commands=[entry("ungroup", nodeId=scene.board), entry("edit", nodeId=scene.a, set={"x": 3})]
    )
    undo(live)
    assert live.rig.dump() == before


def test_waits_for_events_that_are_a_minute_late(live, scene):
    before = live.rig.dump()
    with events_in_one_batch(live):
        live.command("delete", nodeId=scene.a)
        assert "in the background" in refused_undo(live)
        live.rig.plugin("const now = Date.now; Date.now = () => now() + 60000")
    live.rig.flush_events()
    undo(live)
    assert live.rig.dump() == before


def test_an_earlier_calls_late_events_cannot_cover_for_the_person(live, scene):
    with events_in_one_batch(live):
        copy = live.command("clone", nodeId=scene.a)["id"]
        live.command("delete", nodeId=scene.b)
        look(live, copy, "node.cornerRadius = 4")
    refused_undo(live)


def test_undoes_the_deletion_of_a_component_that_figma_keeps_for_its_instances(live, scene):
    main = live.rig.person("const main = figma.createComponent(); main.createInstance(); return main.id")
    live.rig.flush_events()
    before = live.rig.dump()
    live.command("delete", nodeId=main)
    undo(live)
    assert live.rig.dump() == before


def test_connectors_that_follow_a_sticky_are_not_taken_for_the_persons_edit(open_live):
    live = open_live(editor="figjam")
    markup = '<sticky name="s">Hi</sticky><sticky name="t">There</sticky><connector from="s" to="t"/>'
    sticky = live.call("figma_build", markup=markup).json["id"]
    live.rig.flush_events()
    before = live.rig.dump()
    for command in (entry("edit", nodeId=sticky, set={"y": 900}), entry("delete", nodeId=sticky)):
        live.call("figma_batch", commands=[command])
        undo(live)
        assert live.rig.dump() == before


@pytest.mark.parametrize("ending", ["gap.name = 'a'", "figma.variables.createVariableCollection('More')"])
def test_an_edit_of_a_variable_is_noticed_though_the_call_then_writes_variables_too(open_live, ending):
    live = open_live(options={"person_edit": "merge"})
    find = "(await figma.variables.getLocalVariablesAsync())[0]"
    live.rig.person("figma.variables.createVariable('gap', figma.variables.createVariableCollection('Sizes'), 'FLOAT')")
    code = f"const gap = {find}; figma.createStar(); await new Promise((go) => (globalThis.goOn = go)); {ending}"
    code += "; figma.currentPage.children[0].remove()"
    live.rig.person("figma.createEllipse()")
    live.rig.flush_events()
    request = live.begin("figma_eval", code=code)
    wait_until(lambda: live.rig.plugin("return Boolean(globalThis.goOn)"))
    live.rig.plugin("await new Promise((end) => setTimeout(end, 20))")
    live.rig.person(f"{find}.description = 'mine'")
    live.rig.plugin("goOn()")
    assert not live.answer(request).is_error
    assert "waited" in refused_undo(live)


@pytest.mark.parametrize("events", ["on time", "a minute late", "shuffled"])
@pytest.mark.parametrize("figma", [{}, {"undo_skips": "data"}, {"undo_delay": 30}, {"plugin_data": False}], ids=str)
def test_a_deletion_can_be_undone(live, scene, events, figma):
    live.rig.configure(**{**EVENTS[events], **figma})
    before = live.rig.dump()
    live.command("delete", nodeId=[scene.b, scene.row])
    if events == "a minute late":
        live.rig.configure(event_delay=9_000)
    undo(live)
    assert live.rig.dump() == before


def test_without_events_the_undo_of_a_deletion_points_to_ctrl_z(live, scene):
    live.rig.configure(drop_events=True)
    before = live.rig.dump()
    live.command("delete", nodeId=scene.b)
    assert "Ctrl+Z" in refused_undo(live)
    live.rig.undo()
    assert live.rig.dump() == before


@any_events
@pytest.mark.parametrize(
    "theirs",
    [
        "node.name = 'mine'",
        "node.parent.name = 'mine'",
        "(await figma.variables.getLocalVariableCollectionsAsync()).pop().name = 'mine'",
        "figma.createPage().name = 'mine'",
    ],
    ids=["layer", "parent", "collection", "page"],
)
def test_the_undo_of_a_deletion_never_takes_the_persons_later_edit(live, scene, events, theirs):
    live.rig.person("figma.variables.createVariableCollection('Theirs')")
    live.rig.configure(**events)
    live.command("delete", nodeId=scene.b)
    live.rig.flush_events()
    by_hand(live, scene.a, theirs)
    assert "Ctrl+Z" in refused_undo(live)


def test_a_deletion_that_is_not_the_newest_call_points_to_ctrl_z(live, scene):
    live.command("delete", nodeId=scene.b)
    edit(live, scene.a, name="later")
    assert "Ctrl+Z" in refused_undo(live, call=2)


def test_the_persons_work_is_safe_if_commit_undo_has_no_effect(live, scene):
    live.rig.configure(commit_undo=False)
    by_hand(live, scene.a, "node.name = 'mine'")
    before = live.rig.dump()
    live.command("clone", nodeId=scene.b)
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("figma", [{}, {"trigger_undo": "documented"}, {"undo_delay": 20}], ids=str)
def test_the_undo_of_a_deletion_is_refused_if_commit_undo_has_no_effect(live, scene, figma):
    live.rig.configure(commit_undo=False, **figma)
    by_hand(live, scene.a, "node.name = 'mine'")
    live.rig.flush_events()
    live.command("delete", nodeId=scene.b)
    before = live.rig.dump()
    assert "UNDO_REFUSED" in try_undo(live).text
    assert live.rig.dump() == before


@pytest.mark.parametrize("skips", ["unchanged", "data"])
@pytest.mark.parametrize(
    "code",
    [
        "figma.createFrame().remove()",
        "figma.flatten([figma.createStar()]).remove()",
        "figma.root.setPluginData('a', 'b')",
    ],
)
@pytest.mark.parametrize("fails", [False, True])
def test_a_step_with_nothing_visible_does_not_take_the_persons_edit_with_it(live, scene, skips, code, fails):
    live.rig.configure(undo_skips=skips)
    by_hand(live, scene.a, "node.name = 'mine'")
    live.rig.flush_events()
    answer_skipping_waits(live, live.begin("figma_eval", code=code + "; null.x" * fails))
    try_undo(live)
    assert look(live, scene.a, "node.name") == "mine"
    live.rig.person("figma.root.setPluginData('a', '')")


def overridden_instance(live, override):
    code = """const main = figma.createComponent();
        main.appendChild(Object.assign(figma.createText(), {characters: "Label"}));
        const copy = main.createInstance(); const [label] = copy.children;"""
    return live.rig.person(f"{code} {override}; return copy.id")


@pytest.mark.parametrize("override", ["copy.name = 'Kept'", "label.opacity = 0.5; label.opacity = 1"])
def test_nor_does_a_reset_that_only_shortens_the_list_of_overrides(live, scene, override):
    instance = overridden_instance(live, override)
    by_hand(live, scene.a, "node.name = 'mine'")
    live.rig.flush_events()
    live.command("reset_instance", nodeId=instance)
    assert "nothing that Figma's undo is sure to see" in refused_undo(live)


@pytest.mark.parametrize(
    "override",
    ["copy.opacity = 0.5", "label.characters = 'Mine'", "label.fills = []", "label.setRangeFontSize(0, 2, 30)"],
)
def test_a_reset_that_shows_is_undone(live, scene, override):
    instance = overridden_instance(live, override)
    live.rig.flush_events()
    before = live.rig.dump()
    live.command("reset_instance", nodeId=instance)
    assert live.rig.dump() != before
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize("path", ["", "/Label"])
def test_a_reset_of_the_calls_own_override_does_not_take_the_persons_edit_with_it(live, scene, path):
    instance = overridden_instance(live, "")
    by_hand(live, scene.a, "node.name = 'mine'")
    live.rig.flush_events()
    before = live.rig.dump()
    commands = [entry("edit", nodeId=instance + path, set={"opacity": 0.5}), entry("reset_instance", nodeId=instance)]
    live.error("figma_batch", commands=[*commands, MISSING])
    assert live.rig.dump() == before


def test_nor_does_a_move_that_drops_the_calls_own_override(live, scene):
    instance = overridden_instance(live, "")
    main, label = look(live, instance, "[(await node.getMainComponentAsync()).id, node.children[0].id.split(';')[1]]")
    by_hand(live, scene.a, "node.name = 'mine'")
    live.rig.flush_events()
    commands = [entry("edit", nodeId=f"{instance}/Label", set={"text": "New"})]
    commands += [entry("append", nodeId=label, parentId=parent) for parent in (scene.board, main)]
    live.error("figma_batch", commands=[*commands, entry("edit", nodeId=label, set={"x": 0, "y": 0}), MISSING])
    assert look(live, scene.a, "node.name") == "mine"


def test_a_reset_of_the_calls_own_words_is_not_taken_for_the_persons_undo(live, scene):
    instance = overridden_instance(live, "")
    retyped = entry("edit", nodeId=f"{instance}/Label", set={"text": "New"})
    live.call("figma_batch", commands=[retyped, entry("reset_instance", nodeId=instance)])
    assert look(live, instance, "node.children[0].characters") == "Label"


def test_a_binding_by_a_deleting_call_does_not_hide_the_persons_later_edit(live, scene):
    live.command("set_collection", collection="Sizes")
    live.command("set_variable", collection="Sizes", variable="round", value=4)
    box = live.call("figma_build", markup="<rect/>").json["id"]
    live.call(
        "figma_batch", commands=[entry("edit", nodeId=box, set={"radius": "$round"}), entry("delete", nodeId=scene.b)]
    )
    by_hand(live, box, RED)
    assert "UNDO_REFUSED" in refused_undo(live)


@pytest.mark.parametrize("theirs", ["", "node.x = 3"])
def test_a_call_that_deletes_and_resizes_is_undone_unless_someone_moved_what_followed(live, scene, theirs):
    main, pinned = live.rig.person("""const main = figma.createComponent(), pinned = figma.createRectangle();
        main.appendChild(Object.assign(pinned, {constraints: {horizontal: "MAX", vertical: "STRETCH"}}));
        main.createInstance();
        return [main.id, pinned.id]""")
    live.rig.flush_events()
    commands = [entry("edit", nodeId=main, set={"width": 250, "height": 140}), entry("delete", nodeId=scene.b)]
    live.call("figma_batch", commands=commands)
    by_hand(live, pinned, theirs)
    assert try_undo(live).is_error == bool(theirs)
    assert look(live, pinned, "node.x") == (3 if theirs else 0)


def delete_after(live, scene, earlier):
    """Reports of the person's edit of their selection come only after the agent's deletion."""
    live.rig.configure(hold_events=True)
    by_hand(live, scene.loose, f"figma.currentPage.selection = [node]; {earlier}")
    before = live.rig.dump()
    live.command("delete", nodeId=scene.b)
    return before


@pytest.mark.parametrize(
    "earlier", ["node.x += 9", "node.name = 'mine'", RED, "figma.currentPage.selection = [figma.createStar()]"]
)
def test_a_late_report_of_an_edit_before_a_deletion_is_no_obstacle(live, scene, earlier):
    before = delete_after(live, scene, earlier)
    live.rig.configure(hold_events=False)
    undo(live)
    assert live.rig.dump() == before


@pytest.mark.parametrize(
    ("later", "is_reported_apart"),
    [("node.x += 9", False), ("node.setPluginData('a', 'b')", False), ("node.x += 9; node.x -= 9", True)],
)
def test_it_does_not_cover_for_an_edit_after_the_deletion(live, scene, later, is_reported_apart):
    delete_after(live, scene, "node.x += 9")
    if is_reported_apart:
        live.rig.flush_events()
    by_hand(live, scene.loose, later)
    live.rig.configure(hold_events=False)
    assert "Ctrl+Z" in refused_undo(live)


def test_the_wait_for_late_reports_shows_progress(live, scene):
    before = live.rig.dump()
    live.rig.configure(hold_events=True)
    live.command("delete", nodeId=scene.b)
    call = {"name": "figma_history", "arguments": {"action": "undo"}, "_meta": {"progressToken": "wait"}}
    request = live.start("tools/call", call)
    assert live.notifications.get(timeout=DEADLINE)["params"]["progressToken"] == "wait"
    live.rig.flush_events()
    assert not live.answer(request).is_error
    assert live.rig.dump() == before


def test_a_later_change_of_layout_does_not_cover_for_a_resize_during_the_call(live, scene):
    ending = "label.remove(); board.layoutMode = 'VERTICAL'"
    assert not interrupted(live, scene, "board.name = 'agent';", "a.resize(33, 33)", ending).is_error
    assert "may have edited meanwhile" in refused_undo(live)


@pytest.mark.parametrize("person_edit", ["split", "merge"])
@pytest.mark.parametrize(
    ("theirs", "ending"),
    [
        ("a.name = 'mine'", "a.name = 'later'; label.remove()"),
        ("a.opacity = 0.5", "a.opacity = 0.25; label.remove()"),
        ("label.opacity = 0.5", "label.remove()"),
    ],
    ids=["its own value", "another value", "the deleted layer"],
)
def test_a_script_that_waits_then_overwrites_and_deletes_is_not_undone(live, scene, person_edit, theirs, ending):
    live.rig.configure(person_edit=person_edit)
    with events_in_one_batch(live):
        assert not interrupted(live, scene, "a.name = 'agent';", theirs, ending).is_error
    live.rig.stats(reset=True)
    assert "may have edited meanwhile" in refused_undo(live)
    assert "triggerUndo" not in live.rig.stats()["members"]


@pytest.mark.parametrize("person_edit", ["split", "merge"])
def test_nor_is_it_rolled_back(live, scene, person_edit):
    live.rig.configure(person_edit=person_edit, hold_events=True)
    answer = interrupted(live, scene, "a.name = 'agent';", "label.opacity = 0.5", "label.remove(); throw 'stop'")
    error = answer.json["error"]
    assert error["rolledBack"] is False and "may have edited meanwhile" in error["message"]
    assert f'deleted "label" ({scene.label})' in error["remains"] and look(live, scene.a, "node.name") == "agent"


@pytest.mark.parametrize("person_edit", ["split", "merge"])
def test_nor_is_a_batch_that_waits_for_a_font(live, scene, person_edit):
    live.rig.configure(person_edit=person_edit, font_delay=1500, hold_events=True)
    live.rig.restart_plugin()
    commands = [entry("edit", nodeId=scene.b, set={"name": "agent"})]
    commands += [entry("edit", nodeId=scene.label, set={"weight": 900})]
    commands += [entry("edit", nodeId=scene.a, set={"opacity": 0.25}), entry("delete", nodeId=scene.d)]
    request = live.begin("figma_batch", commands=commands)
    wait_until(lambda: look(live, scene.b, "node.name") == "agent")
    by_hand(live, scene.a, "node.opacity = 0.5")
    assert not live.answer(request).is_error
    live.rig.configure(hold_events=False)
    assert "may have edited meanwhile" in refused_undo(live)


@pytest.mark.parametrize("nth", range(2, 6))
def test_a_rejected_trial_of_figmas_undo_leaves_no_throwaway_layer(live, scene, nth):
    live.command("delete", nodeId=scene.a)
    before = live.rig.dump()
    live.rig.fail_at(nth)
    assert "Ctrl+Z" in live.error("figma_history", action="undo")["hint"]
    assert live.rig.dump() == before


def test_a_call_of_two_undo_steps_is_undone_when_its_first_has_no_opposite(live, scene):
    chip, instance = live.rig.person(
        "const chip = figma.createComponent(), one = chip.createInstance(); one.opacity = 0.5; return [chip.id, one.id]"
    )
    live.rig.flush_events()
    before = live.rig.dump()
    commands = [
        entry("reset_instance", nodeId=instance),
        entry("set_component_property", component=chip, name="Shown", default=True),
        entry("edit", nodeId=scene.row, set={"padding": 21}),
    ]
    live.call("figma_batch", commands=commands)
    undo(live)
    assert live.rig.dump() == before


def test_a_refusal_names_the_step_with_no_opposite(live, scene):
    live.command("flatten", nodeId=scene.a)
    rename(live, scene.b, "later")
    assert f"({scene.a})), and is not the newest" in refused_undo(live, count=2)
