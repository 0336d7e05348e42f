"""The file that a random sequence starts from, and the edits that the agent and the people may make to that file."""

from tests.support.scene import draw_scene, entry

_DESIGN_SYSTEM = """
const {variables} = figma, color = (r) => ({type: "SOLID", color: {r, g: 0.5, b: 0.25}});
for (const old of [...await variables.getLocalVariableCollectionsAsync(), ...await figma.getLocalPaintStylesAsync()]) {
  old.remove();
}
const theme = variables.createVariableCollection("Theme");
variables.createVariable("ink", theme, "COLOR").setValueForMode(theme.defaultModeId, {r: 0, g: 0, b: 0, a: 1});
variables.createVariable("space", theme, "FLOAT").setValueForMode(theme.defaultModeId, 8);
Object.assign(figma.createPaintStyle(), {name: "Brand", paints: [color(1)]});
const chip = Object.assign(figma.createComponent(), {name: "Chip", x: 600, layoutMode: "HORIZONTAL", paddingLeft: 4});
chip.appendChild(Object.assign(figma.createText(), {characters: "Chip", name: "caption"}));
chip.createInstance().x = 800;
const note = Object.assign(figma.createText(), {characters: "Plain and bold", name: "note", y: 700});
note.setRangeFontName(10, 14, {family: "Inter", style: "Bold"});
const pair = [0, 150].map((x) => Object.assign(figma.createEllipse(), {x, y: 900}));
figma.group(pair, figma.currentPage).name = "pair";
const pinned = figma.currentPage.findOne((layer) => layer.name === "d");
pinned.constraints = {horizontal: "MAX", vertical: "STRETCH"};
"""
CARD = '<frame layout="row" padding="8"><text>Hi <b>you</b></text><rect width="fill"/></frame>'
LOAD_FONTS = "for (const style of ['Regular', 'Bold']) await figma.loadFontAsync({family: 'Inter', style});"
HOLDERS = ("FRAME", "GROUP", "COMPONENT")


def draw_file(live):
    draw_scene(live)
    live.rig.person(_DESIGN_SYSTEM)
    live.rig.flush_events()


def _node(layer, name="node"):
    return f"const {name} = await figma.getNodeByIdAsync('{layer}');"


class Moves:
    """Picks random edits. Layers that were just used or made are preferred, so that the edits collide."""

    draw = staticmethod(draw_file)

    def __init__(self, chance):
        self.chance = chance
        self.state = {}
        self.recent = []
        self.serial = 0

    def fresh(self):
        """A number that nobody has written yet."""
        self.serial += 1
        return self.serial

    def layer(self, *types):
        layers = [key for key, item in self.state.items() if "x" in item]
        layers = [key for key in layers if self.state[key]["type"] in types] or layers
        recent = [key for key in self.recent[-4:] if key in layers]
        self.recent.append(self.chance.choice(recent if recent and self.chance.random() < 0.5 else layers))
        return self.recent[-1]

    def _edit(self, *types, **values):
        return entry("edit", nodeId=self.layer(*types), set=values)

    def _apply(self, command, *types, **params):
        return entry(command, nodeId=self.layer(*types), **params)

    def command(self):
        n, pick, edit, apply = self.fresh(), self.chance.choice, self._edit, self._apply
        color = f"#{n:02x}8040"
        return pick(
            [
                lambda: entry("build", markup=CARD),
                lambda: entry("build", markup=pick([CARD, '<instance of="Chip"/>']), parentId=self.layer(*HOLDERS)),
                lambda: entry("build", markup=f'<component name="Made {n}" layout="row"><text>New</text></component>'),
                lambda: edit(**pick([{"opacity": n / 256}, {"name": f"agent {n}"}, {"fill": color}, {"hidden": True}])),
                lambda: edit(**pick([{"width": 40 + n}, {"x": n}, {"rotation": n}, {"height": "fill"}, {"radius": n}])),
                lambda: edit("FRAME", **pick([{"layout": pick(["row", "column", "grid", "none"])}, {"padding": n}])),
                lambda: edit("COMPONENT", "INSTANCE", **pick([{"width": 90 + n}, {"padding": n}, {"fill": color}])),
                lambda: edit(
                    "TEXT", **pick([{"text": f"Words {n}"}, {"size": 12 + n}, {"weight": 700}, {"width": 30}])
                ),
                lambda: edit(**pick([{"fill": "$ink"}, {"fill-style": "Brand"}, {"radius": "$space"}])),
                lambda: apply("insert", parentId=self.layer(*HOLDERS), index=0, keepPosition=pick([True, False])),
                lambda: apply("reorder", to=pick(["front", "back"])),
                lambda: apply("clone"),
                lambda: apply("delete"),
                lambda: entry(pick(["group", "union"]), nodeId=[self.layer(), self.layer()]),
                lambda: apply(*pick([["flatten"], ["ungroup", "GROUP"], ["detach_instance", "INSTANCE"]])),
                lambda: apply(*pick([["create_component", "FRAME"], ["reset_instance", "INSTANCE"]])),
                lambda: entry("set_component_property", component="Chip", name=f"Shown {n}", default=True),
                lambda: entry("set_variable", collection="Theme", variable=pick(["ink", f"new{n}"]), value=color),
                lambda: entry("set_variable", variable="space", **pick([{"value": n}, {"description": f"Use {n}"}])),
                lambda: entry("set_collection", collection=pick(["Theme", f"Set {n}"]), modes=["Mode 1", f"M{n}"]),
                lambda: entry("set_style", style=pick(["Brand", f"Style {n}"]), set={"fill": color}),
            ]
        )()

    def statement(self):
        """One line of a script."""
        n = self.fresh()
        types, code = self.chance.choice(
            [
                ((), f"node.opacity = {n / 256}"),
                ((), f"node.name = 'script {n}'"),
                ((), f"node.resize({40 + n}, 40)"),
                ((), f"node.x += {n}"),
                ((), "node.clone()"),
                ((), "figma.currentPage.appendChild(node)"),
                ((), "node.remove()"),
                (HOLDERS, "node.insertChild(0, figma.createStar())"),
                (("FRAME", "COMPONENT"), f"node.layoutMode = 'VERTICAL'; node.paddingLeft = {n}"),
                (("RECTANGLE",), f"node.cornerRadius = {n}; node.strokes = [figma.util.solidPaint('#123456')]"),
                (("TEXT",), f"node.characters = 'Script {n}'"),
                (("TEXT",), f"node.setRangeFontSize(0, 2, {12 + n})"),
                (("COMPONENT",), "node.createInstance()"),
            ]
        )
        return f"{{ {_node(self.layer(*types))} {LOAD_FONTS * ('TEXT' in types)} {code}; }}"

    def human_edit(self):
        """A script for the rig's person, which returns the (id, key) pairs that the person has written."""
        n = self.fresh()
        paints = f"[{{type: 'SOLID', color: {{r: 0, g: {n / 256}, b: 1}}}}]"
        variable = "const v = (await figma.variables.getLocalVariablesAsync('COLOR')).pop();"
        style = "const s = (await figma.getLocalPaintStylesAsync()).pop();"
        bound = f"[figma.variables.setBoundVariableForPaint({paints}[0], 'color', v)]"
        shapes = ("RECTANGLE", "FRAME", "ELLIPSE")
        types, code, work = self.chance.choice(
            [
                ((), f"node.name = 'mine {n}'", "[node.id, 'name']"),
                ((), f"node.opacity = {n / 256}", "[node.id, 'opacity']"),
                ((), "node.locked = true", "[node.id, 'locked']"),
                (shapes, f"node.fills = {paints}", "[node.id, 'fills']"),
                (shapes, f"node.resize({200 + n}, 33)", "node.parent.type === 'PAGE' && [node.id, 'width']"),
                ((), f"node.x = {300 + n}", "node.parent.type === 'PAGE' && !node.children && [node.id, 'x']"),
                (("FRAME", "COMPONENT"), f"node.paddingLeft = {n}", "[node.id, 'paddingLeft']"),
                (("TEXT",), f"node.characters = 'Typed {n}'", "[node.id, 'characters']"),
                (HOLDERS, "const made = figma.createStar(); node.appendChild(made)", "[made.id, 'id']"),
                (HOLDERS, _node(self.layer(), "moved") + "node.appendChild(moved)", "[moved.id, 'parent']"),
                (("COMPONENT",), "const made = node.createInstance()", "[made.id, 'id'], [node.id, 'id']"),
                ((), "node.remove()", "[node.id, 'id']"),
                ((), "figma.currentPage.selection = [node]", ""),
                ((), f"{variable} v.description = 'mine {n}'", "[v.id, 'description']"),
                ((), f"{style} s.paints = {paints}", "[s.id, 'paints']"),
                (shapes, f"{variable} node.fills = {bound}", "[v.id, 'id']"),
                (shapes, f"{style} await node.setFillStyleIdAsync(s.id)", "[s.id, 'id'], [node.id, 'fillStyleId']"),
            ]
        )
        return self._by_hand(types, code, work)

    def _by_hand(self, types, code, work):
        return f"{_node(self.layer(*types))} {code}; return [{work}].filter(Boolean)"
