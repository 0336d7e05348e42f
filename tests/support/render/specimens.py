"""Made-up layers for what the recorded documents lack. Each box is where Figma's rules put the layer."""

import math

from tests.support.made_up import node, rgba, solid, text

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
PURPLE, GREY = (128, 0, 128), (128, 128, 128)
SIZE = 100  # each specimen is drawn in a square of its own
LINE = {"lineHeightPx": 20, "lineHeightUnit": "PIXELS"}
HALVES = "f" * 40  # an image of 20 by 10 pixels: red on the left, blue on the right


def paint(color, **rest):
    return [solid(*(channel / 255 for channel in color), **rest)]


def rect(box=(20, 20, 60, 60), color=RED, **fields):
    return node("RECTANGLE", box=box, **{"fills": paint(color), **fields})


def sized(across, down, **fields):
    return {"layoutSizingHorizontal": across, "layoutSizingVertical": down, **fields}


def auto(mode, *children, box=(0, 0, 100, 100), **fields):
    return node("FRAME", *children, box=box, **{"layoutMode": mode, **sized("FIXED", "FIXED"), **fields})


def instance(name, *children, **fields):
    return {**auto("HORIZONTAL", *children, name=name, **fields), "type": "INSTANCE"}


def button(label, kind="Primary", **fields):
    properties = {"Label#1:0": {"type": "TEXT", "value": label}, "Kind": {"type": "VARIANT", "value": kind}}
    caption = text(label, componentPropertyReferences={"characters": "Label#1:0"})
    fills = paint(BLUE if kind == "Primary" else WHITE)
    return instance("Button", caption, componentProperties=properties, fills=fills, **fields)


def gradient(kind, *handles):
    stops = [{"position": 0, "color": rgba(1, 0, 0)}, {"position": 1, "color": rgba(0, 0, 1)}]
    places = [{"x": x, "y": y} for x, y in handles]
    return [{"type": f"GRADIENT_{kind}", "gradientHandlePositions": places, "gradientStops": stops}]


def shadow(kind, x, y, **rest):
    return [{"type": kind, "radius": 0, "color": rgba(0, 0, 1), "offset": {"x": x, "y": y}, **rest}]


def image(mode, **rest):
    return [{"type": "IMAGE", "imageRef": HALVES, "scaleMode": mode, **rest}]


def cell(row, column, box, across="FILL", down="FILL", **fields):
    return rect(box, gridRowAnchorIndex=row, gridColumnAnchorIndex=column, **sized(across, down), **fields)


def words(characters, box, resize="HEIGHT", style=None, **fields):
    return text(characters, {**LINE, "textAutoResize": resize, **(style or {})}, box=box, **fields)


def layouts():
    """By name, a layer in which every descendant must land on its box."""
    fill, fixed = sized("FILL", "FIXED"), sized("FIXED", "FIXED")
    long_text = words("one two six ten", (0, 10, 70, 40), **sized("FILL", "HUG"))
    tracks = {"gridColumnCount": 3, "gridColumnsSizing": "20px 1fr 2fr", "gridColumnGap": 10, "gridRowGap": 10}
    tracks.update(gridRowCount=2, gridRowsSizing="30px 1fr")
    return {
        "grid": auto(
            "GRID",
            cell(0, 1, (30, 0, 70, 30), gridColumnSpan=2),
            cell(0, 0, (0, 0, 20, 100), gridRowSpan=2),
            cell(
                1,
                2,
                (90, 65, 10, 10),
                "FIXED",
                "FIXED",
                gridChildHorizontalAlign="MAX",
                gridChildVerticalAlign="CENTER",
            ),
            **tracks,
        ),
        "grid in order": auto(
            "GRID",
            cell(0, 0, (0, 0, 50, 30), gridColumnSpan=2),
            cell(0, 2, (60, 0, 40, 30)),
            cell(1, 0, (0, 40, 20, 60)),
            **tracks,
        ),
        "grid rows that hug": auto(
            "GRID",
            cell(0, 0, (0, 0, 20, 15), down="FIXED"),
            cell(1, 0, (0, 25, 20, 30), down="FIXED"),
            box=(0, 0, 100, 55),
            **{**tracks, "gridRowsSizing": "auto auto", **sized("FIXED", "HUG")},
        ),
        "negative gap": auto(
            "HORIZONTAL", rect((0, 0, 40, 40), **fixed), rect((30, 0, 40, 40), **fixed), itemSpacing=-10
        ),
        "nothing shrinks": auto(
            "HORIZONTAL", rect((0, 0, 70, 9), **fixed), rect((70, 0, 70, 9), **fixed), clipsContent=True
        ),
        "auto spacing ignores the gap": auto(
            "HORIZONTAL",
            rect((0, 0, 45, 10), **fixed),
            rect((55, 0, 45, 10), **fixed),
            itemSpacing=40,
            primaryAxisAlignItems="SPACE_BETWEEN",
        ),
        "even spacing": auto(
            "HORIZONTAL",
            rect((20, 0, 20, 10), **fixed),
            rect((60, 0, 20, 10), **fixed),
            itemSpacing=40,
            primaryAxisAlignItems="SPACE_EVENLY",
        ),
        "spacing around": auto(
            "HORIZONTAL",
            rect((15, 0, 20, 10), **fixed),
            rect((65, 0, 20, 10), **fixed),
            itemSpacing=40,
            primaryAxisAlignItems="SPACE_AROUND",
        ),
        "auto spacing of one": auto(
            "HORIZONTAL", rect((40, 0, 20, 10), **fixed), primaryAxisAlignItems="SPACE_BETWEEN"
        ),
        "auto spacing overlaps": auto(
            "HORIZONTAL",
            rect((0, 0, 60, 10), **fixed),
            rect((40, 0, 60, 10), **fixed),
            primaryAxisAlignItems="SPACE_BETWEEN",
        ),
        "auto spacing of one to a line": auto(
            "HORIZONTAL",
            rect((20, 0, 60, 10), **fixed),
            rect((20, 10, 60, 10), **fixed),
            primaryAxisAlignItems="SPACE_BETWEEN",
            layoutWrap="WRAP",
        ),
        "an image fills its cell": auto(
            "GRID", cell(0, 0, (0, 0, 20, 30), fills=image("FILL")), cell(1, 0, (0, 40, 20, 60)), **tracks
        ),
        "a fill keeps its wrapped line open": auto(
            "HORIZONTAL",
            rect((0, 0, 60, 10), **fixed),
            rect((0, 10, 60, 40), **sized("FIXED", "FILL")),
            layoutWrap="WRAP",
        ),
        "what hugs does not shrink": auto(
            "HORIZONTAL",
            *(
                auto("HORIZONTAL", rect((x, 0, 70, 9), **fixed), box=(x, 0, 70, 9), **sized("HUG", "HUG"))
                for x in (0, 70)
            ),
            clipsContent=True,
        ),
        "equal fills": auto(
            "HORIZONTAL",
            auto("VERTICAL", rect((20, 0, 5, 5), **fixed), box=(0, 0, 50, 10), paddingLeft=20, **fill),
            rect((50, 0, 50, 10), **fill),
        ),
        "limited fill is aligned": auto(
            "VERTICAL", rect((30, 0, 40, 10), maxWidth=40, **fill), counterAxisAlignItems="CENTER"
        ),
        "empty frame keeps its size": auto("VERTICAL", auto("VERTICAL", box=(0, 0, 30, 40), **sized("HUG", "HUG"))),
        "fill wraps at its sibling": auto(
            "VERTICAL",
            auto("VERTICAL", rect((0, 0, 70, 10), **fixed), long_text, box=(0, 0, 70, 50), **sized("HUG", "HUG")),
        ),
        "fills on lines of their own": auto(
            "HORIZONTAL",
            rect((0, 0, 100, 10), **fill),
            rect((0, 15, 100, 10), **fill),
            layoutWrap="WRAP",
            counterAxisSpacing=5,
        ),
        "stroke takes no room": auto("VERTICAL", rect((0, 0, 100, 10), **fill), strokes=paint(BLUE), strokeWeight=8),
        "stroke in layout": auto(
            "VERTICAL",
            rect((8, 8, 84, 10), **fill),
            rect((20, 50, 10, 10), layoutPositioning="ABSOLUTE"),
            strokes=paint(BLUE),
            strokeWeight=8,
            strokesIncludedInLayout=True,
        ),
        "turned in a row": auto(
            "HORIZONTAL", rect((0, 0, 10, 40), rotation=math.pi / 2, **fixed), rect((10, 0, 10, 10), **fixed)
        ),
        "turned within turned": node(
            "FRAME", rect((40, 10, 20, 30), rotation=math.pi / 2), box=(30, 10, 40, 80), rotation=math.pi / 2
        ),
        "dividers": auto(
            "VERTICAL",
            rect((0, 0, 10, 10), **fixed),
            node("LINE", box=(0, 20, 100, 0), strokes=paint(BLACK), **fill),
            rect((0, 30, 10, 10), **fixed),
            itemSpacing=10,
        ),
        "paragraphs with odd spaces": auto(
            "VERTICAL", words("one \ntwo", (0, 0, 100, 50), style={"paragraphSpacing": 10}, **sized("FILL", "HUG"))
        ),
        "paragraphs": auto(
            "VERTICAL",
            words("a\nb", (0, 0, 100, 48), style={"paragraphSpacing": 8}, **sized("FILL", "HUG")),
            words("c\n", (0, 48, 100, 40), **sized("FILL", "HUG")),
        ),
        "lists": auto(
            "VERTICAL",
            words(
                "a\nb\nc", (0, 0, 100, 60), lineTypes=["ORDERED", "UNORDERED", "ORDERED"], lineIndentations=[1, 2, 1]
            ),
            words(
                "a b c d e f g h i j k l m n o p q r s",
                (0, 60, 100, 40),
                style={"textTruncation": "ENDING", "maxLines": 2},
            ),
        ),
        "long word breaks": auto("VERTICAL", words("m" * 10, (0, 0, 100, 40), **sized("FILL", "HUG"))),
        "text area": auto(
            "VERTICAL",
            words("one two three four", (0, 0, 100, 40), **sized("FILL", "HUG")),
            box=(0, 0, 100, 40),
            name="Textarea",
            fills=paint(WHITE),
            **sized("FIXED", "HUG"),
        ),
    }


def looks():
    """By name, a layer and the colours at some points of its square."""
    whole, stroke = (0, 0, 100, 100), {"strokes": paint(BLUE), "strokeWeight": 10}
    triangle = [{"path": "M0 0L100 0L0 100Z", "windingRule": "NONZERO"}]
    black_and_white = [rect((0, 0, 50, 100), BLACK), rect((50, 0, 50, 100), WHITE)]
    glass = rect((0, 0, 100, 50), fills=paint(WHITE, opacity=0.01), effects=[{"type": "BACKGROUND_BLUR", "radius": 20}])
    sides = {"top": 10, "right": 0, "bottom": 0, "left": 0}
    round_handles = (0.5, 0.5), (1, 0.5), (0.5, 1)
    return {
        "linear": (
            rect((0, 0, 100, 50), fills=gradient("LINEAR", (0.2, 0.2), (0.8, 0.8), (-0.1, 0.5))),
            {(15, 7): RED, (50, 25): PURPLE, (90, 5): PURPLE, (85, 43): BLUE},
        ),
        "radial": (
            rect(whole, fills=gradient("RADIAL", *round_handles)),
            {(50, 50): RED, (75, 50): PURPLE, (9, 9): BLUE},
        ),
        "tilted radial": (
            rect(whole, fills=gradient("RADIAL", (0.5, 0.5), (0.9, 0.9), (0.4, 0.6))),
            {(70, 70): PURPLE, (30, 70): BLUE},
        ),
        "angular": (
            rect(whole, fills=gradient("ANGULAR", *round_handles)),
            {(95, 51): RED, (5, 50): PURPLE, (95, 48): BLUE},
        ),
        "diamond": (
            rect(whole, fills=gradient("DIAMOND", *round_handles)),
            {(50, 50): RED, (62, 62): PURPLE, (37, 37): PURPLE, (80, 80): BLUE},
        ),
        "stacked fills": (rect(fills=paint(RED) + paint(BLUE, opacity=0.5)), {(50, 50): PURPLE}),
        "inside stroke": (rect(**stroke), {(17, 50): WHITE, (27, 50): BLUE, (33, 50): RED}),
        "centre stroke": (
            rect(strokeAlign="CENTER", **stroke),
            {(13, 50): WHITE, (17, 50): BLUE, (23, 50): BLUE, (27, 50): RED},
        ),
        "outside stroke": (rect(strokeAlign="OUTSIDE", **stroke), {(8, 50): WHITE, (12, 50): BLUE, (22, 50): RED}),
        "one side": (rect(individualStrokeWeights=sides, **stroke), {(50, 25): BLUE, (25, 50): RED}),
        "gradient stroke": (
            rect(whole, GREEN, strokes=gradient("LINEAR", (0, 0.5), (1, 0.5), (0, 1)), strokeWeight=10),
            {(1, 50): RED, (50, 5): PURPLE, (50, 50): GREEN},
        ),
        "stroke over clipped children": (
            node("FRAME", rect(whole), clipsContent=True, **stroke),
            {(5, 50): BLUE, (50, 50): RED},
        ),
        "drop shadow": (rect(effects=shadow("DROP_SHADOW", 10, 0, spread=5)), {(93, 50): BLUE, (97, 50): WHITE}),
        "inner shadow": (rect(effects=shadow("INNER_SHADOW", 10, 0)), {(25, 50): BLUE, (35, 50): RED}),
        "shadow of content": (
            node("FRAME", rect((20, 20, 20, 20)), effects=shadow("DROP_SHADOW", 30, 0)),
            {(60, 30): BLUE, (60, 60): WHITE},
        ),
        # Half the radius is the standard deviation, and one deviation from the edge leaves 16% of the ink.
        "layer blur": (
            rect(color=BLACK, effects=[{"type": "LAYER_BLUR", "radius": 10}]),
            {(20, 50): (118, 118, 118), (15, 50): (208, 208, 208), (50, 50): BLACK},
        ),
        "background blur": (node("FRAME", *black_and_white, glass), {(50, 25): GREY, (48, 75): BLACK}),
        "multiply": (node("FRAME", rect(), rect(color=BLUE, blendMode="MULTIPLY")), {(50, 50): BLACK}),
        "turned": (rect((14.64, 14.64, 70.71, 70.71), rotation=math.pi / 4), {(50, 18): RED, (27, 27): WHITE}),
        "round mask": (
            node("GROUP", rect((0, 0, 9, 9), GREEN), node("ELLIPSE", fills=paint(BLACK), isMask=True), rect(whole)),
            {(50, 50): RED, (95, 95): WHITE, (4, 4): GREEN},
        ),
        "mask in auto layout": (
            auto(
                "VERTICAL", node("ELLIPSE", fills=paint(BLACK), isMask=True, layoutPositioning="ABSOLUTE"), rect(whole)
            ),
            {(50, 50): RED, (95, 95): WHITE},
        ),
        "vector mask": (
            node(
                "GROUP",
                node("VECTOR", fills=paint(BLACK), fillGeometry=triangle, isMask=True),
                rect(whole, fills=image("FILL")),
            ),
            {(20, 20): RED, (80, 80): WHITE},
        ),
        "vector": (node("VECTOR", fills=paint(GREEN), fillGeometry=triangle), {(20, 20): GREEN, (80, 80): WHITE}),
        "image fit": (rect(whole, fills=image("FIT")), {(10, 50): RED, (90, 50): BLUE, (10, 10): WHITE}),
        "image crop": (rect(whole, fills=image("STRETCH", imageTransform=[[0.4, 0, 0.6], [0, 1, 0]])), {(5, 50): BLUE}),
        "image tile": (
            rect(whole, fills=image("TILE", scalingFactor=2)),
            {(10, 50): RED, (30, 50): BLUE, (50, 50): RED},
        ),
        "translucent image": (rect(whole, fills=paint(BLUE) + image("FILL", opacity=0.5)), {(10, 50): PURPLE}),
        "translucent image alone": (rect(whole, fills=image("FILL", opacity=0.5)), {(10, 50): (255, 128, 128)}),
        "translucent image behind children": (
            node("FRAME", rect(color=GREEN), fills=image("FILL", opacity=0.5)),
            {(10, 50): (255, 128, 128), (50, 50): GREEN},
        ),
        "image behind children": (
            node("FRAME", rect(color=GREEN), fills=image("FILL")),
            {(10, 50): RED, (50, 50): GREEN},
        ),
        "later layers on top": (
            auto("VERTICAL", rect(layoutPositioning="ABSOLUTE"), rect(whole, GREEN, **sized("FILL", "FILL"))),
            {(50, 50): GREEN},
        ),
        "first on top": (
            auto(
                "HORIZONTAL",
                rect((0, 0, 60, 60)),
                rect((40, 0, 60, 60), GREEN),
                itemSpacing=-20,
                itemReverseZIndex=True,
            ),
            {(50, 30): RED},
        ),
    }


def sheet(layers):
    """A frame with each layer in a square of its own, with room between; and the squares' left edges."""

    def move(made, by):
        made["absoluteBoundingBox"]["x"] += by
        for child in made.get("children", ()):
            move(child, by)

    lefts = [index * (SIZE + 20) for index in range(len(layers))]
    for layer, left in zip(layers, lefts):
        move(layer, left)
    return node("FRAME", *layers, name="Sheet", box=(0, 0, lefts[-1] + SIZE, SIZE), fills=paint(WHITE)), lefts
