"""Components, sets, instances and the team library."""

import pytest

from figloop.core.results import TEXT_BUDGET
from tests.support.token_samples import batch

PUBLISHED = """
const badge = Object.assign(figma.createComponent(), {name: "Badge"});
const variants = ["Tone=Calm", "Tone=Loud"].map((name) => Object.assign(figma.createComponent(), {name}));
const set = Object.assign(figma.combineAsVariants(variants, figma.currentPage), {name: "Alert"});
const style = Object.assign(figma.createPaintStyle(), {name: "Shared red", paints: [figma.util.solidPaint("#f00")]});
const collection = figma.variables.createVariableCollection("Spacing");
const variable = figma.variables.createVariable("space/4", collection, "FLOAT");
variable.setValueForMode(collection.defaultModeId, 16);
return {component: badge.key, set: set.key, style: style.key, variable: variable.key};
"""


@pytest.fixture(scope="module")
def file(live):
    button = '<frame name="{}" layout=row padding={}><text name="Label">Go</text></frame>'
    live.call(
        "figma_batch",
        **batch(
            ("build", {"markup": button.format("Small", 4)}),
            ("build", {"markup": button.format("Large", 12)}),
            ("create_component", {"nodeId": ["$0.id", "$1.id"]}),
            ("combine_variants", {"nodeId": "$2.ids", "name": "Button", "property": "Size", "description": "Acts"}),
            ("edit", {"nodeId": "$3.id", "selector": "TEXT", "set": {"prop": "Label"}}),
            ("build", {"markup": '<component name="Star" width=16 height=16/>'}),
            ("build", {"markup": '<component name="Moon" width=16 height=16/>'}),
        ),
    )
    return live


@pytest.fixture(scope="module")
def keys(live):
    return live.rig.publish(PUBLISHED)


def place(file, attributes):
    return file.command("build", markup=f"<instance {attributes}/>")["id"]


def markup(file, layer):
    return file.call("figma_metadata", nodeId=layer).text


def entry(file, query):
    return file.call("figma_library", query=query).text.splitlines()[1]


def test_the_list_tells_how_to_place_a_component(file):
    line = next(line for line in file.call("figma_library").text.splitlines() if line.startswith('"Button"'))
    assert "Size=Small|Large" in line and 'Label="Go"' in line and line.endswith("// Acts")
    found = file.call("figma_library", query="large").text.splitlines()
    assert len(found) == 4 and all("key=" in line for line in found[1:])
    placed = markup(file, place(file, 'of="Button" Size="Large" Label="Buy"'))
    assert "Large" in placed and "Buy" in placed


def test_a_local_component_is_placed_by_key_id_or_variant_without_a_library(file):
    *_, variant = file.call("figma_library", query="Button").text.splitlines()
    _, by_id, by_key = (word.partition("=")[2] for word in variant.split())
    file.rig.configure(hang=["importComponentByKeyAsync"])
    for reference in (by_id, by_key, "Button/Size=Large", f"Button#{by_id}"):
        assert "Large" in markup(file, place(file, f'of="{reference}"'))
    assert "Star" in markup(file, place(file, f'of="Star#{by_id}"'))
    file.rig.configure(hang=[])


def test_properties_are_added_changed_and_deleted(file):
    tile = file.command("build", markup='<component name="Tile" width=40 height=40><instance of="Star"/></component>')[
        "id"
    ]
    file.command(
        "set_component_property", component="Tile", name="Icon", type="instance", default="Star", preferred="Moon"
    )
    file.command("set_component_property", component=tile, name="Shown", default=True)
    file.call("figma_edit", nodeId=tile + "/0", set={"prop": "Icon", "visible-prop": "Shown"})
    assert "Icon=instance(Star) Shown=true" in entry(file, "Tile")
    instance = place(file, 'of="Tile" Icon="Moon" Shown="false"')
    inner = f'const inner = (await helpers.node("{instance}")).children[0];'
    assert file.eval(inner + "return [inner.visible, (await inner.getMainComponentAsync()).name]") == [False, "Moon"]
    file.command("set_component_property", component="Tile", name="Shown", rename="Has icon", default=False)
    file.command("set_component_property", component="Tile", name="Icon", delete=True)
    assert entry(file, "Tile").endswith('40x40 "Has icon"=false')


def test_a_variant_property_is_added_renamed_and_deleted(file):
    file.command("set_component_property", component="Button", name="Look", type="variant", default="Rest")
    file.command("set_component_property", component="Button", name="Look", rename="State")
    assert "State=Rest" in entry(file, "Button")
    size = {"component": "Button", "name": "Size", "delete": True}
    assert file.error("figma_batch", **batch(("set_component_property", size)))["code"] == "IN_USE"
    file.command("set_component_property", component="Button", name="State", delete=True)
    assert "State" not in entry(file, "Button")


def test_set_swap_reset_and_detach(file):
    instance = place(file, 'of="Button"')
    file.call("figma_edit", nodeId=instance, set={"Size": "Large", "opacity": 0.5})
    assert "Large" in markup(file, instance) and "opacity" in markup(file, instance)
    file.command("reset_instance", nodeId=instance)
    assert "opacity" not in markup(file, instance)
    file.call("figma_edit", nodeId=instance, set={"of": "Star"})
    assert "Star" in markup(file, instance)
    frame = file.command("detach_instance", nodeId=instance)
    assert frame["type"] == "FRAME"
    assert file.error("figma_batch", **batch(("reset_instance", {"nodeId": frame["id"]})))["code"] == "WRONG_TYPE"


@pytest.mark.parametrize("kind", ["combine", "properties", "convert", "detach", "reset"])
def test_a_failed_batch_leaves_components_as_they_were(file, kind):
    instance = place(file, 'of="Button" opacity=0.5')
    frame = file.command("build", markup="<frame width=9 height=9/>")["id"]
    commands = {
        "combine": [("combine_variants", {"selector": "COMPONENT[name=Star], COMPONENT[name=Moon]"})],
        "properties": [
            ("set_component_property", {"component": "Button", "name": "State", "type": "variant", "default": "Rest"}),
            ("set_component_property", {"component": "Button", "name": "Label", "rename": "Text", "default": "No"}),
            ("set_component_property", {"component": "Button", "name": "Text", "delete": True}),
        ],
        "convert": [("create_component", {"nodeId": frame})],
        "detach": [("detach_instance", {"nodeId": instance})],
        "reset": [("reset_instance", {"nodeId": instance})],
    }[kind]
    before = file.rig.dump()
    error = file.error("figma_batch", **batch(*commands, ("delete", {"nodeId": "0:0/No such page"})))
    assert error["index"] == len(commands) and error["rolledBack"], error
    assert file.rig.dump() == before


def test_names_that_would_break_a_set_are_refused(file):
    ids = [
        file.command("build", markup=f'<component name="{name}" width=4 height=4/>')["id"] for name in ("A=1", "B=1")
    ]
    assert "do not make a set" in file.error("figma_batch", **batch(("combine_variants", {"nodeId": ids})))["message"]


def test_the_team_library(file, keys):
    assert '"Spacing" of "Team library"' in file.call("figma_library", source="team").text
    assert f"space/4 FLOAT key={keys['variable']}" in file.call("figma_library", collection="spacing").text
    names = {kind: file.command("import_by_key", key=key)["name"] for kind, key in keys.items()}
    assert names == {"component": "Badge", "set": "Alert", "style": "Shared red", "variable": "space/4"}
    assert "Tone=Calm|Loud" in file.command("import_by_key", key=keys["set"])["component"]
    assert file.error("figma_batch", commands=[{"command": "import_by_key", "key": "0" * 40}])["code"] == "NOT_FOUND"
    error = file.error("figma_batch", **batch(("set_variable", {"variable": keys["variable"], "value": 1})))
    assert error["code"] == "READ_ONLY"


def test_library_items_in_use_are_found_by_name_after_a_restart(file, keys):
    source = f'<frame layout=row gap="${keys["variable"]}" fill-style="{keys["style"]}">'
    file.command("build", markup=source + f'<instance of="{keys["set"]}" Tone="Loud"/></frame>')
    file.rig.restart_plugin()
    source = '<frame layout=row gap="$space/4" fill-style="Shared red"><instance of="Alert"/></frame>'
    built = markup(file, file.command("build", markup=source)["id"])
    assert all(name in built for name in ("$space/4(16)", "Shared red", "Alert"))
    assert f"key={keys['set']}" in file.call("figma_library", source="used").text


def test_script_helpers(file, keys):
    result = file.eval(f"""
        const alert = await helpers.importComponent("{keys["set"]}");
        const holder = await helpers.createAutoLayout("row");
        const loud = await helpers.instance(alert, {{Tone: "Loud"}}, {{parent: holder}});
        const button = await helpers.instance("Button");
        return [alert.name, loud.componentProperties.Tone.value, holder.children.length, button.type];""")
    assert result == ["Alert", "Loud", 1, "INSTANCE"]


def test_many_components_on_another_page_keep_to_the_budget(file):
    file.rig.person("""
        const page = Object.assign(figma.createPage(), {name: "Icons"});
        for (let n = 0; n < 300; n++) {
            page.appendChild(Object.assign(figma.createComponent(), {name: `icon/${n}`, description: "a ".repeat(99)}));
        }""")
    text = file.call("figma_library").text
    assert 'Page "Icons": 300 components; groups: icon 300' in text
    seen = []
    while True:
        assert len(text) <= TEXT_BUDGET
        seen += [line for line in text.splitlines() if line.startswith('"icon/')]
        if "left out" not in text:
            break
        text = file.call("figma_library", offset=int(text.rpartition(" ")[2].rstrip("."))).text
    assert len(seen) == len(set(seen)) == 300
