"""Checks that parsed markup holds every visible property of a design. The check itself does not use the printer."""

from pytest import approx

from figloop.design.geometry import Matrix, gradient_handles
from figloop.design.paths import locate
from figloop.markup.parser import parse, to_elements
from figloop.markup.printer import Printer, View, by_level

SIDES = ("Top", "Right", "Bottom", "Left")
CORNERS = ("topLeftRadius", "topRightRadius", "bottomRightRadius", "bottomLeftRadius")
BLACK = [{"type": "SOLID", "color": {"r": 0, "g": 0, "b": 0}}]


def print_design(design, view=View()):  # noqa: B008 - a View is immutable
    """The whole design, however long."""
    return Printer(design, view).text(list(by_level(design, view.hidden)))


def elements_of(design):
    """What parsing a whole read would give, hidden layers included."""
    return to_elements(Printer(design, View(hidden=True)).tags(list(by_level(design, hidden=True))))


def assert_recovers(markup, design):
    """Asserts that the markup describes the design, and gives each visible layer's address."""
    elements = parse(markup)
    assert len(elements) == len(design.roots)
    check = _Check(design)
    for element, root in zip(elements, design.roots):
        check.layer(element, root, None)
    return check.addresses


class _Check:
    def __init__(self, design):
        self.design = design
        self.addresses = {}

    def same(self, given, expected, variable=None):
        if isinstance(given, dict) and "variable" in given:
            known = self.design.variables[variable]
            assert given["variable"] == (f"{known.name}#{variable}" if known.has_namesake else known.name)
            given = given["value"]
        else:
            assert variable not in self.design.variables
        assert given == (expected if expected is None or isinstance(expected, str) else approx(expected, abs=0.006))

    def color(self, given, expected, variable):
        given = {**given, "value": {**given["value"], "a": 1}} if "variable" in given and len(expected) == 3 else given
        channels = dict(zip("rgba", expected))
        self.same(given, {**channels, "a": 1} if "variable" in given and len(expected) == 3 else channels, variable)

    def style(self, said, field, style_id):
        style = self.design.styles.get(style_id)
        assert said.get(field, "") == (
            (f"{style.name}#{style.key}" if style.has_namesake else style.name) if style else ""
        )

    def layer(self, element, layer, parent):
        assert element.type == layer.type or element.attributes.get("type") == layer.type
        assert locate(self.design, element.address) is layer
        self.addresses[layer] = element.address
        said = _with_styles({"fills": BLACK} if layer.type == "TEXT" else {}, element.values)
        self.place(said, layer, parent)
        self.look(said, layer)
        if layer.layout:
            self.layout(said, layer)
        else:
            assert "layoutMode" not in said and "layoutMode" not in element.defaults
        if layer.text:
            follows = (
                parent and layer.sizing_x == "FILL" and parent.layout.mode == "VERTICAL" and parent.sizing_x != "HUG"
            )
            usual = {"CENTER": "CENTER", "MAX": "RIGHT"}.get(parent.layout.align, "LEFT") if follows else "LEFT"
            self.text({"textAlignHorizontal": usual} | said, layer)
        if layer.component:
            self.instance(said, layer)
        assert len(element.children) == len(layer.visible_children)
        assert int(element.attributes.get("hidden-children", 0)) == len(layer.children) - len(element.children)
        for child, below in zip(element.children, layer.visible_children):
            self.layer(child, below, layer)

    def place(self, said, layer, parent):
        wraps = parent and layer.in_flow and parent.layout.mode == "VERTICAL" and parent.sizing_x != "HUG"
        usual = "HUG" if layer.layout or layer.type == "TEXT" else "FIXED"
        assert said.get("layoutSizingHorizontal", "FILL" if wraps and layer.type == "TEXT" else usual) == layer.sizing_x
        assert said.get("layoutSizingVertical", usual) == layer.sizing_y
        for field, sizing in (("width", layer.sizing_x), ("height", layer.sizing_y)):
            if sizing == "FIXED" and layer.type not in ("PAGE", "DOCUMENT"):
                self.same(said[field], getattr(layer, field), layer.variables.get(field))
            for bound in ("min", "max"):
                name = bound + field.title()
                self.same(said.get(name), getattr(layer, f"{bound}_{field}"), layer.variables.get(name))
        assert (said.get("rotation", 0) - layer.rotation + 180) % 360 == approx(180, abs=0.006)
        assert said.get("flipped", False) == layer.transform.is_mirrored
        if parent and parent.layout:
            assert (said.get("layoutPositioning") == "ABSOLUTE") == layer.is_absolute
        if layer.cell:
            assert (said["gridRowAnchorIndex"], said["gridColumnAnchorIndex"]) == layer.cell[:2]
        if not layer.in_flow:
            x, y = layer.x, layer.y
            for above in layer.ancestors():
                if above.type not in ("GROUP", "BOOLEAN_OPERATION"):
                    break
                x, y = x + above.x, y + above.y
            self.same([said.get("x", 0), said.get("y", 0)], [x, y])
            if parent and parent.type != "PAGE" and layer.type not in ("GROUP", "BOOLEAN_OPERATION", "SLICE"):
                constraints = said.get("constraints", {"horizontal": "MIN", "vertical": "MIN"})
                assert constraints == {"horizontal": layer.constraint_x, "vertical": layer.constraint_y}

    def look(self, said, layer):
        self.same(said.get("opacity", 1), layer.opacity, layer.variables.get("opacity"))
        assert said.get("maskType") == layer.mask
        assert said.get("clipsContent", False) == layer.clips
        assert said.get("blendMode", "NORMAL") == layer.blend_mode.replace("PASS_THROUGH", "NORMAL")
        for role in ("fill", "stroke", "effect"):
            self.style(said, role + "Style", layer.styles.get(role))
        if layer.type not in ("TEXT", "GROUP"):
            self.paints(said.get("fills", []), layer.fills)
        if layer.type != "GROUP":
            self.paints(said.get("strokes", BLACK if layer.type == "LINE" else []), layer.strokes)
            for corner, radius in zip(CORNERS, layer.radii):
                self.same(said.get(corner, said.get("cornerRadius", 0)), radius, layer.variables.get(corner))
        if layer.type != "GROUP" and any(paint.visible for paint in layer.strokes):
            for side, weight in zip(SIDES, layer.stroke_weights):
                field = f"stroke{side}Weight"
                self.same(said.get(field, said.get("strokeWeight", 1)), weight, layer.variables.get(field))
            usual = {"TEXT": "OUTSIDE", "VECTOR": "CENTER", "LINE": "CENTER"}.get(layer.type, "INSIDE")
            assert said.get("strokeAlign", usual) == layer.stroke_align
            self.same(said.get("dashPattern", []), list(layer.dashes))
        effects = [effect for effect in layer.effects if effect.visible]
        assert [given["type"] for given in said.get("effects", [])] == [effect.type for effect in effects]
        for given, effect in zip(said.get("effects", []), effects):
            self.same(given["radius"], effect.radius, effect.variables.get("radius"))
            if "offset" in given:
                self.color(given["color"], effect.color, effect.variables.get("color"))
                self.same(given["offset"]["x"], effect.x, effect.variables.get("offsetX"))
                self.same(given["offset"]["y"], effect.y, effect.variables.get("offsetY"))
                self.same(given.get("spread", 0), effect.spread, effect.variables.get("spread"))
                assert given.get("showShadowBehindNode", False) == effect.shows_behind

    def paints(self, said, paints):
        paints = [paint for paint in paints if paint.visible]
        assert [given["type"] for given in said] == [paint.type for paint in paints]
        for given, paint in zip(said, paints):
            self.same(given.get("opacity", 1), paint.opacity)
            assert given.get("blendMode", "NORMAL") == paint.blend_mode
            if paint.raw:
                assert given == paint.raw
            elif paint.type == "SOLID":
                self.color(given["color"], paint.color[:3], paint.variable)
            elif paint.type == "IMAGE":
                assert (given["imageHash"] or "", given["scaleMode"]) == (paint.image, paint.scale_mode)
                self.same(Matrix.from_rows(given.get("imageTransform", Matrix().rows())), paint.image_transform)
                self.same(
                    [given.get("scalingFactor", 1), given.get("rotation", 0)], [paint.scaling_factor, paint.rotation]
                )
                self.same(given.get("filters", {}), dict(paint.filters))
            else:
                handles = gradient_handles(paint.type, Matrix.from_rows(given["gradientTransform"]))
                # A linear gradient's third handle gives only a direction.
                for point, expected in list(zip(handles, paint.handles))[: 2 if paint.type == "GRADIENT_LINEAR" else 3]:
                    self.same(point, expected)
                assert len(given["gradientStops"]) == len(paint.stops)
                for stop, expected in zip(given["gradientStops"], paint.stops):
                    self.same(stop["position"], expected.position)
                    self.color(stop["color"], expected.color, expected.variable)

    def layout(self, said, layer):
        layout = layer.layout
        assert said["layoutMode"] == layout.mode
        gaps = ("gridColumnGap", "gridRowGap") if layout.mode == "GRID" else ("itemSpacing", "counterAxisSpacing")
        lengths = [*zip([f"padding{side}" for side in SIDES], layout.padding), (gaps[0], layout.gap)]
        for field, length in lengths + [(gaps[1], layout.cross_gap)] * (layout.wraps or layout.mode == "GRID"):
            self.same(said.get(field, 0), length, layer.variables.get(field))
        assert said.get("strokesIncludedInLayout", False) == layout.includes_strokes
        if layout.mode == "GRID":
            assert [(size["type"], size.get("value", 1)) for size in said["gridColumnSizes"]] == list(layout.columns)
            return
        assert (said.get("layoutWrap") == "WRAP") == layout.wraps
        assert said.get("primaryAxisAlignItems", "MIN") == layout.justify
        assert said.get("counterAxisAlignItems", "MIN") == layout.align

    def text(self, said, layer):
        text = layer.text
        assert said["characters"] == text.characters
        assert said["textAlignHorizontal"] == text.align
        assert layer.sizing_y == "HUG" or said.get("textAlignVertical", "TOP") == text.vertical_align
        assert (said.get("textTruncation") == "ENDING", said.get("maxLines")) == (text.truncates, text.max_lines)
        self.same(said.get("paragraphSpacing", 0), text.paragraph_spacing, layer.variables.get("paragraphSpacing"))
        start = 0
        for run in text.runs:
            end = start + len(run.text.encode("utf-16-le")) // 2
            for at in (start, end - 1):
                covering = [part for part in said.get("ranges", ()) if part["start"] <= at < part["end"]]
                self.font(_with_styles(said, covering[0]) if covering else said, run.font)
            start = end

    def font(self, said, font):
        self.style(said, "textStyle", font.text_style)
        self.same(said.get("fontFamily", "Inter"), font.family, font.variables.get("fontFamily"))
        self.same(said.get("fontSize", 12), font.size, font.variables.get("fontSize"))
        self.same(said.get("fontWeight", 400), font.weight, font.variables.get("fontWeight"))
        assert said.get("italic", False) == font.italic
        height = said.get("lineHeight", {"unit": "AUTO"})
        assert height["unit"] == font.line_height_unit
        self.same(height.get("value", 0), font.line_height)
        spacing = said.get("letterSpacing", {"value": 0, "unit": "PIXELS"})
        assert spacing["unit"] == font.letter_spacing_unit
        self.same(spacing["value"] * (font.size / 100 if spacing["unit"] == "PERCENT" else 1), font.letter_spacing)
        assert (said.get("textCase", "ORIGINAL"), said.get("textDecoration", "NONE")) == (font.case, font.decoration)
        assert (said.get("hyperlink") or {"value": ""})["value"] == font.link.removeprefix("#")
        self.paints(said["fills"], font.fills)

    def instance(self, said, layer):
        main = self.design.components.get(layer.component)
        assert said["component"] in ((main.family, f"{main.family}#{main.id}") if main else (layer.component,))
        for held in layer.properties:
            if held.type in ("TEXT", "VARIANT", "BOOLEAN"):
                default = main.defaults.get(held.key) if main else None
                expected = str(held.value).lower() if held.type == "BOOLEAN" else held.value
                assert said.get("properties", {}).get(held.name, default) in (expected, held.value)


def _with_styles(inherited, values):
    held = {field: value for style in values.get("styleValues", {}).values() for field, value in style.items()}
    return {**inherited, **held, **values}
