"""A file of variants, nested instances, a text style and a grid, with the edits that are particular to those."""

from tests.support.moves import Moves, draw_file
from tests.support.scene import entry

_SYSTEM = """
for (const layer of figma.currentPage.children) if (layer.name !== "Chip") layer.remove();
for (const old of await figma.getLocalTextStylesAsync()) old.remove();
const body = Object.assign(figma.createTextStyle(), {name: "Body", fontSize: 14});
const text = (name) => Object.assign(figma.createText(), {characters: name, name});
const variants = ["Small", "Large"].map((size, at) => {
  const variant = Object.assign(figma.createComponent(), {name: `Size=${size}`, layoutMode: "HORIZONTAL", y: 200 * at});
  variant.appendChild(text("label"));
  variant.appendChild(Object.assign(figma.createEllipse(), {name: "dot"}));
  return Object.assign(variant, {paddingLeft: 4 + 8 * at});
});
const button = Object.assign(figma.combineAsVariants(variants, figma.currentPage), {name: "Button"});
const characters = button.addComponentProperty("Label", "TEXT", "label");
const visible = button.addComponentProperty("Dot", "BOOLEAN", true);
for (const {children: [label, dot]} of variants) {
  label.componentPropertyReferences = {characters};
  dot.componentPropertyReferences = {visible};
}
const card = Object.assign(figma.createComponent(), {name: "Card", layoutMode: "VERTICAL", x: 1000});
card.appendChild(text("title"));
await card.children[0].setTextStyleIdAsync(body.id);
card.appendChild(variants[0].createInstance());
const grid = Object.assign(figma.createFrame(), {name: "grid", layoutMode: "GRID", y: 600});
grid.resize(600, 400);
Object.assign(grid, {gridColumnCount: 3, gridRowCount: 2});
for (const layer of [card.createInstance(), figma.createRectangle(), text("free")]) grid.appendChild(layer);
grid.children[0].children[0].characters = "Own title";
"""
_KEY = "Object.keys(node.componentProperties).find((key) => key.startsWith('{}'))"


class SystemMoves(Moves):
    @staticmethod
    def draw(live):
        draw_file(live)
        live.rig.person(_SYSTEM)
        live.rig.flush_events()

    def command(self):
        if self.chance.random() < 0.5:
            return super().command()
        n, pick, edit = self.fresh(), self.chance.choice, self._edit
        return pick(
            [
                lambda: edit("INSTANCE", props=pick([{"Label": f"Go {n}"}, {"Dot": False}, {"Size": "Large"}])),
                lambda: edit("INSTANCE", of=pick(["Chip", "Card"])),
                lambda: edit("FRAME", **pick([{"columns": pick([2, 4])}, {"rows": 3}, {"gap": n}])),
                lambda: edit(**pick([{"cell": "2 2"}, {"span": "2 1"}, {"position": "absolute"}, {"width": "fill"}])),
                lambda: edit("TEXT", **pick([{"text-style": "Body"}, {"text": f"A <b>{n}</b>"}, {"color": "$ink"}])),
                lambda: entry("build", markup=pick(['<instance of="Card"/>', '<instance of="Button" Label="New"/>'])),
                lambda: entry("set_style", style="Body", set={"size": 14 + n}),
                lambda: self._apply("auto_layout", "FRAME", "GROUP"),
            ]
        )()

    def human_edit(self):
        if self.chance.random() < 0.6:
            return super().human_edit()
        n = self.fresh()
        return self._by_hand(
            *self.chance.choice(
                [
                    ((), "node.visible = false", "[node.id, 'visible']"),
                    (("TEXT",), "node.textAlignVertical = 'CENTER'", "[node.id, 'textAlignVertical']"),
                    (("FRAME", "INSTANCE"), f"node.itemSpacing = {n}", "[node.id, 'itemSpacing']"),
                    (
                        ("INSTANCE",),
                        f"node.setProperties({{[{_KEY.format('Label')}]: 'Mine {n}'}})",
                        f"[node.id, 'propertyValues ' + {_KEY.format('Label')}]",
                    ),
                    (("RECTANGLE", "TEXT"), "node.setGridChildPosition(1, 1)", ""),
                ]
            )
        )
