"""The less usual properties, commands and Plugin API members, written by the agent and by people alike."""

from tests.support.moves import LOAD_FONTS, Moves, draw_file
from tests.support.scene import entry

_EXTRAS = """
for (const old of [...await figma.getLocalEffectStylesAsync(), ...await figma.getLocalTextStylesAsync()]) old.remove();
const blur = {type: "LAYER_BLUR", blurType: "NORMAL", radius: 2, visible: true};
Object.assign(figma.createEffectStyle(), {name: "Soft", effects: [blur]});
Object.assign(figma.createTextStyle(), {name: "Body", fontSize: 14});
const [theme] = await figma.variables.getLocalVariableCollectionsAsync();
theme.addMode("Dark");
figma.createPage().name = "Other";
Object.assign(figma.createSection(), {name: "area", x: 2000}).appendChild(figma.createFrame());
"""
_BOXES = ("RECTANGLE", "FRAME", "INSTANCE", "COMPONENT")
_FRAMES = ("FRAME", "COMPONENT", "INSTANCE")
_TEXT = ("TEXT",)
_SPACE = "(await figma.variables.getLocalVariablesAsync('FLOAT'))[0]"
_THEME = "const [theme] = await figma.variables.getLocalVariableCollectionsAsync();"
_CLICK = "[{trigger: {type: 'ON_CLICK'}, actions: [{type: 'URL', url: 'https://example.com/NUMBER'}]}]"
# The types that a line suits, the line, and the keys of the dump that are then the writer's work.
_LINES = [
    (_BOXES, "node.topLeftRadius = NUMBER", "topLeftRadius"),
    (_BOXES, "node.cornerRadius = NUMBER", "topRightRadius"),
    (_BOXES, "node.strokeWeight = NUMBER", "strokeLeftWeight"),
    (_BOXES, "node.strokeTopWeight = NUMBER", "strokeTopWeight"),
    (_BOXES, "node.dashPattern = [NUMBER, 2]", "dashPattern"),
    (_BOXES, "node.effects = [{type: 'LAYER_BLUR', blurType: 'NORMAL', radius: NUMBER, visible: true}]", "effects"),
    (_BOXES, "await node.setEffectStyleIdAsync((await figma.getLocalEffectStylesAsync())[0].id)", "effectStyleId"),
    (_BOXES, f"node.setBoundVariable('opacity', {_SPACE})", ""),
    (_BOXES, f"node.setBoundVariable('width', {_SPACE})", ""),
    (_BOXES, "node.lockAspectRatio()", ""),
    (_BOXES, "node.constraints = {horizontal: 'SCALE', vertical: 'CENTER'}", "constraints"),
    (_BOXES, "node.maxWidth = 30 + NUMBER", "maxWidth"),
    (_BOXES, "node.minHeight = 120 + NUMBER", "minHeight"),
    (_BOXES, "node.layoutPositioning = 'ABSOLUTE'", ""),
    (_BOXES, "node.isMask = true", "isMask"),
    ((), "node.blendMode = 'MULTIPLY'", "blendMode"),
    ((), "node.rescale(1.5)", ""),
    ((), "node.exportSettings = [{format: 'PNG', suffix: 'NUMBER'}]", "exportSettings"),
    ((), f"await node.setReactionsAsync({_CLICK})", "reactions"),
    ((), f"{_THEME} node.setExplicitVariableModeForCollection(theme, theme.modes[1].modeId)", "explicitVariableModes"),
    ((), f"{_THEME} theme.renameMode(theme.modes[1].modeId, 'Mode NUMBER!')", ""),
    ((), "const other = figma.root.children[1]; await other.loadAsync(); other.appendChild(node)", ""),
    (_FRAMES, "node.layoutWrap = 'WRAP'; node.counterAxisSpacing = NUMBER", "counterAxisSpacing"),
    (_FRAMES, "node.primaryAxisAlignItems = 'SPACE_BETWEEN'", "primaryAxisAlignItems"),
    (_FRAMES, f"node.setBoundVariable('itemSpacing', {_SPACE})", ""),
    (_FRAMES, "node.itemSpacing = NUMBER", "itemSpacing"),
    (_FRAMES, "node.clipsContent = !node.clipsContent", "clipsContent"),
    (_FRAMES, "node.layoutGrids = [{pattern: 'GRID', sectionSize: NUMBER}]", "layoutGrids"),
    (_TEXT, "node.insertCharacters(1, 'NUMBER')", "characters"),
    (_TEXT, "node.deleteCharacters(0, 1)", "characters"),
    (_TEXT, "node.setRangeFills(0, 2, [figma.util.solidPaint('#123456')])", ""),
    (_TEXT, "node.setRangeHyperlink(1, 3, {type: 'URL', value: 'https://example.com/NUMBER'})", ""),
    (_TEXT, "node.setRangeListOptions(0, 1, {type: 'UNORDERED'})", ""),
    (_TEXT, "node.textCase = 'UPPER'", ""),
    (_TEXT, "node.paragraphSpacing = NUMBER", ""),
    (_TEXT, "node.textAlignHorizontal = 'RIGHT'", "textAlignHorizontal"),
    (_TEXT, "node.textTruncation = 'ENDING'; node.maxLines = 2", ""),
    (_TEXT, "await node.setTextStyleIdAsync((await figma.getLocalTextStylesAsync())[0].id)", ""),
    (("COMPONENT",), "node.description = 'About NUMBER'", "description"),
]


class PropertyMoves(Moves):
    @staticmethod
    def draw(live):
        draw_file(live)
        live.rig.person(_EXTRAS)
        live.rig.flush_events()

    def _line(self):
        types, code, key = self.chance.choice(_LINES)
        return types, code.replace("NUMBER", str(self.fresh())), key

    def command(self):
        if self.chance.random() < 0.3:
            return super().command()
        n, pick, edit, apply = self.fresh(), self.chance.choice, self._edit, self._apply
        looks = [{"border": f"{n}px dashed #123"}, {"border-top": f"{n}px solid #123"}, {"radius": f"{n} 0 2 0"}]
        looks += [{"effects": f"0 {n} 4 #0004"}, {"effect-style": "Soft"}, {"mask": "alpha"}, {"flip": True}]
        sizes = [{"max-width": 30 + n}, {"min-height": 120 + n}, {"lock-ratio": True}, {"width": "$space"}]
        layouts = [{"wrap": True}, {"gap": "$space"}, {"justify": "space-between"}, {"align": "baseline"}]
        texts = [{"style": "Body"}, {"case": "upper"}, {"list": "bullet"}, {"max-lines": 1}, {"color": "$ink"}]
        others = [{"modes": "Theme: Dark"}, {"on-click": "back"}, {"export": "svg"}, {"constraints": "scale stretch"}]
        return pick(
            [
                lambda: edit(*_BOXES, **pick(looks)),
                lambda: edit(*_BOXES, **pick(sizes)),
                lambda: edit(*_FRAMES, **pick(layouts)),
                lambda: edit("TEXT", **pick(texts)),
                lambda: edit(**pick(others)),
                lambda: apply("replace_text", map={"l": f"L{n}", "a": "A"}, within=True),
                lambda: apply("bind_matching", set=pick([{"fill": "$ink"}, {"style": "Body"}])),
                lambda: apply("rename", name=f"Named {n}"),
                lambda: entry("create_page", name=f"Page {n}!"),
                lambda: entry("set_variable", collection="Theme", variable=f"alias{n}", value="{ink}"),
                lambda: entry("set_variable", variable="space", mode="Dark", value=n),
                lambda: entry(
                    "import_tokens", text=f":root {{ --ink: #{n:02x}0000; --gap{n}: 4px }}", collection="Theme"
                ),
                lambda: entry(
                    "set_style", style="Soft", **pick([{"set": {"effects": f"blur({n})"}}, {"delete": True}])
                ),
            ]
        )()

    def statement(self):
        if self.chance.random() < 0.25:
            return super().statement()
        types, code, _key = self._line()
        return f"{{ const node = await figma.getNodeByIdAsync('{self.layer(*types)}'); {LOAD_FONTS} {code}; }}"

    def human_edit(self):
        if self.chance.random() < 0.3:
            return super().human_edit()
        types, code, key = self._line()
        return self._by_hand(types, code, key and f"[node.id, '{key}']")
