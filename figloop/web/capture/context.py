"""What the parts of one capture share, and the making of a layer with its origin."""

from __future__ import annotations

from figloop.design.geometry import Box, Matrix
from figloop.design.model import Layer
from figloop.web.capture.dom import Dom, Node
from figloop.web.capture.floats import Floats
from figloop.web.capture.origins import Origins
from figloop.web.capture.pictures import Pictures
from figloop.web.capture.result import Capture
from figloop.web.page import Page
from figloop.web.source import is_loopback


class CaptureContext:
    def __init__(self, page: Page, dom: Dom, families: dict[str, str]) -> None:
        self.capture = Capture()
        self.dom = dom
        self.pictures = Pictures(page, self.capture)
        self.floats = Floats(dom.root)
        self.origins = Origins(dom)
        self.families = families  # for each value of font-family, the family that draws
        self.spaces: dict[tuple[str, float], float] = {}  # the width of a space in em, by family and weight
        self.nodes: dict[Layer, Node] = {}
        self.lines: dict[Layer, int] = {}  # of text layers
        self.runs: dict[Layer, list[Node]] = {}  # the text nodes of each
        # The relative links of a file or of a page on this machine lead nowhere for others.
        self.base_url = "" if is_loopback(dom.base_url) else dom.base_url
        self.holders: dict[Layer, Node] = {}  # for a text layer, the element that it stands for
        # The root and the body give their background to the whole canvas, and their overflow to the window.
        tops = [
            *dom.root.children,
            *(node for html in dom.root.children for node in html.children if node.tag == "body"),
        ]
        self.canvas_nodes = next(([node] for node in tops if node.style.has_background), [])
        self.window_nodes = next(([node] for node in tops if node.style.clips), [])
        self.scrolled_by_script = page.wheel_listeners()  # as a library that draws its own scroll bars does
        self.turns: dict[Layer, Matrix] = {}  # about the layer's centre
        self.drawn_edges: set[tuple[int, ...]] = set()  # of tables with collapsed borders

    def layer(self, kind: str, name: str, box: Box, node: Node) -> Layer:
        layer = Layer(f"0:{len(self.nodes) + 1}", kind, name, box=box)
        self.nodes[layer] = node
        return layer

    def vector(self, name: str, box: Box, node: Node, svg: str) -> Layer:
        layer = self.layer("VECTOR", name, box, node)
        self.capture.svgs[layer.id] = svg
        return layer

    def note(self, text: str, node: Node) -> None:
        self.capture.note(text, self.origins.selector(node))
