"""Reads an open page, and gives its layers in their measured places."""

from __future__ import annotations

from figloop.core.errors import ToolError
from figloop.css.syntax import shown
from figloop.design.collector import collector_paused
from figloop.design.geometry import IDENTITY, Box, Matrix, union
from figloop.design.model import Layer
from figloop.web.capture.backgrounds import add_background, solid
from figloop.web.capture.choices import name_drawn_choices
from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import MAX_DEPTH, SNAPSHOT_PARAMS, Dom, Node
from figloop.web.capture.elements import EVERYWHERE, add_children, convert
from figloop.web.capture.result import Capture
from figloop.web.capture.style import color, families
from figloop.web.capture.surface import add_backdrops, backdrop
from figloop.web.capture.tables import move_row_paint_to_cells, separate_captions
from figloop.web.capture.widths import measure_tracking
from figloop.web.page import Page

MAX_BOXES = 80_000  # unlike MAX_ELEMENTS of page.py, this counts texts and what closed shadow roots hide


@collector_paused()
def capture(page: Page, selector: str | None = None) -> Capture:
    """The whole page, or the first visible element that matches. The layers have no auto layout yet."""
    found = page.run("inspect", selector)
    if "badSelector" in found:
        raise ToolError(
            "BAD_ARGUMENT", f"{shown(selector or '')} is not a CSS selector.", 'Use one such as "#pricing".'
        )
    panels = [] if selector or page.is_fragment else page.run("lengthenPanels")
    snapshot = page.send("DOMSnapshot.captureSnapshot", SNAPSHOT_PARAMS)
    if sum(len(document["layout"]["nodeIndex"]) for document in snapshot["documents"]) > MAX_BOXES:
        raise ToolError("TOO_LARGE", f"The page has over {MAX_BOXES:,} elements and texts.", "Give a shorter page.")
    dom = Dom(snapshot, found["facts"])
    for panel in (dom.marked[mark] for mark in panels if mark in dom.marked):
        panel.facts = {**panel.facts, "spansFrame": True}
    separate_captions(dom.root)
    move_row_paint_to_cells(dom.root)
    stacks = list({style["font-family"] for style in dom.styles})
    fonts = page.run("resolveFonts", [families(stack) for stack in stacks])
    context = CaptureContext(page, dom, dict(zip(stacks, fonts["used"])))
    faces = list({(style["font-weight"], style["font-family"]) for style in dom.styles})
    for (weight, stack), ems in zip(faces, page.run("spaceWidths", faces)):
        context.spaces[context.families[stack], float(weight)] = ems
    result = context.capture
    root = _chosen(context, selector, found["matches"]) if selector else _whole(context, page)
    context.pictures.draw_glyphs()
    name_drawn_choices(context, root)
    result.design.roots.append(root)
    result.area = root.box
    _finish(context, root)
    result.tracking = measure_tracking(context)
    result.missing_fonts = sorted(set(fonts["failed"]))
    for family in result.missing_fonts:
        result.note("A font did not load, so its text was measured in the page's fallback", family)
    if dom.is_flattened:
        result.note("Elements became siblings", f"those nested over {MAX_DEPTH} deep")
    return result


def _chosen(context: CaptureContext, selector: str, marks: list[str]) -> Layer:
    for node in (context.dom.marked[mark] for mark in marks if mark in context.dom.marked):
        layers = convert(context, node, EVERYWHERE) if node.style else []
        if layers:
            if len(marks) > 1:
                context.note(f"The selector matches {len(marks)} elements, and only one was taken", node)
            if layers[0].type == "FRAME" and not layers[0].fills and backdrop(node).hex != "#ffffff":
                layers[0].fills = solid(backdrop(node))
            return layers[0]
    cause = "matches only elements that show nothing at this width" if marks else "matches no element of the page"
    raise ToolError(
        "NOT_FOUND", f"{shown(selector)} {cause}.", "Check the selector, or leave it out for the whole page."
    )


def _whole(context: CaptureContext, page: Page) -> Layer:
    html = next(iter(context.dom.root.children), None)
    if html is None:
        raise ToolError("NOT_FOUND", "The page shows nothing.", "Check that it opens in a browser.")
    box = Box(0, 0, page.width, max(context.dom.height, html.box.bottom, 1))
    root = context.layer("FRAME", " ".join(page.title.split())[:80] or "Page", box, html)
    add_children(context, root, html, box)
    # The browser rounds the page's height, and a frame that its content overflows by a fraction could not hug it.
    ends = (layer.box.bottom for layer in root.walk() if not layer.is_absolute and layer.box.bottom < box.bottom + 1)
    box = root.box = box._replace(height=max(ends))
    if not page.is_fragment:
        _lower_bottom_bars(context, root, box.height - page.height)
    if page.is_fragment and root.children:
        root = _fitted(context, root)
        if context.nodes[root].tag not in ("html", "body"):
            return root
    # Where the page's scheme is dark, so is the canvas, and the default text is light.
    is_dark = "dark" in html.style["color-scheme"] and color(html.style["-webkit-text-fill-color"]).r > 0.5
    is_covered = any(node.style.background.a == 1 for node in context.canvas_nodes)
    root.fills, root.clips = () if is_covered else solid(backdrop(Node("", None), is_dark)), True
    flow, root.children = root.children, []
    for node in context.canvas_nodes:
        add_background(context, root, node)
    root.children += flow
    add_backdrops(context, root)
    root.sizing_y, root.min_height = "HUG", None if page.is_fragment else page.height
    return root


def _lower_bottom_bars(context: CaptureContext, root: Layer, distance: float) -> None:
    """Moves what is fixed to the window's bottom edge to that of the frame, which stands for it in a prototype."""
    for bar in [child for child in root.children if child.scroll_behavior == "FIXED"]:
        node = context.holders.get(bar, context.nodes[bar])
        if node.declared("top") == "auto" and node.declared("bottom") != "auto" and not node.facts.get("spansFrame"):
            bar.constraint_y = "MAX"
            for layer in bar.walk():
                layer.box = layer.box._replace(y=layer.box.y + distance)
            if all(layer.box.y >= root.box.bottom for layer in bar.walk()):  # it waits below the window
                root.children.remove(bar)


def _fitted(context: CaptureContext, root: Layer) -> Layer:
    """A fragment of HTML is its only element, or else a frame that fits its elements."""
    only = root
    while len(only.children) == 1 and context.nodes[only].tag in ("html", "body"):
        only = only.children[0]
    if context.nodes[only].tag not in ("html", "body") and not context.canvas_nodes:
        return only
    if only.children and not context.canvas_nodes:
        width = max(min(union([child.box for child in only.children]).right, root.box.width), 1)
        for wrapper in (root, only):
            wrapper.box = wrapper.box._replace(width=min(wrapper.box.width, width))
    root.box = root.box._replace(height=max(union([child.box for child in root.children]).bottom, 1))
    return root


def _finish(context: CaptureContext, root: Layer) -> None:
    """Links the layers, and turns their boxes into sizes and transforms, with the root at the origin."""
    root.is_absolute, root.max_width = False, None
    root.sizing_x = "FIXED" if root.sizing_x == "FILL" else root.sizing_x
    root.sizing_y = "HUG" if root.sizing_y == "FILL" else root.sizing_y
    corners: dict[Layer | None, Box] = {None: root.box}
    for layer in root.walk():
        box = corners[layer] = layer.box
        outer = corners[layer.parent]
        layer.width, layer.height = box.width, box.height
        layer.transform = Matrix(e=box.x - outer.x, f=box.y - outer.y)
        if layer in context.turns and layer is not root:
            half = Matrix(e=box.width / 2, f=box.height / 2)
            layer.transform = layer.transform.times(half).times(context.turns[layer]).times(half.inverse())
        layer.absolute = (layer.parent.absolute if layer.parent else IDENTITY).times(layer.transform)
        layer.box = layer.absolute.bounds(box.width, box.height)
        for index, child in enumerate(layer.children):
            child.parent, child.index = layer, index
        origin = context.origins.of(
            layer, context.nodes[layer], context.holders.get(layer), context.runs.get(layer, ())
        )
        context.capture.origins[layer.id] = origin._replace(lines=context.lines.get(layer, 0))
