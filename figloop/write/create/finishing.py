"""Plans what has to wait until the layers around it have their final size."""

from __future__ import annotations

from collections.abc import Iterable

from figloop.design.model import GROUP_TYPES, MAIN_TYPES
from figloop.markup.parser import Element
from figloop.markup.values import Values
from figloop.write.plan import SIZING, Plan

_BOX = ("x", "y", "width", "height")


class Finisher:
    """Constraints would follow each interim size of a parent, and a picture that fills has no size yet."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._constrained: dict[Element, int] = {}
        self._pictures: dict[Element, int] = {}
        self._drifting: dict[Element, int] = {}  # constrained early, so their boxes are set again at the end
        self._ready: set[Element] = set()  # components that are prepared for instances

    def note(self, element: Element, step: int) -> None:
        """`step` has made the layer, without its constraints."""
        values = element.values
        if "constraints" in values:
            self._constrained[element] = step
        if element.type == "RECTANGLE" and _fills(element) and any("src" in paint for paint in values.get("fills", ())):
            self._pictures[element] = step

    def size_pictures(self, elements: Iterable[Element]) -> None:
        """Gives the pictures among these layers their ratio, before a step that measures them."""
        pictures = [element for element in elements if element in self._pictures] if self._pictures else []
        # A picture that fills a row's height takes width from the others in the row, so they need a second round.
        is_mixed = len({picture.values.get(SIZING["width"]) for picture in pictures}) > 1
        for picture in pictures * (2 if is_mixed else 1):
            self._plan.add(picture.line, target=self._pictures[picture], ratio=True)

    def prepare_for_instances(self, family: Element, inside: Iterable[Element]) -> None:
        """An instance of another size needs the constraints now. `inside` is `family` and its layers, from the top."""
        if family in self._ready:
            return
        self._ready.add(family)
        layers = list(inside)
        self.size_pictures(layers)
        may_grow = any(_fills(layer) for layer in layers if layer.type in MAIN_TYPES)
        for parent in layers:
            for layer in filter(self._constrained.__contains__, parent.children):
                step = self._constrained.pop(layer)
                self._constrain(layer, step)
                if may_grow and parent.type not in GROUP_TYPES:
                    self._drifting[layer] = step

    def finish(self) -> None:
        for layer, step in self._drifting.items():
            self._plan.add(layer.line, _box(layer), target=step, passing=True)
        self.size_pictures(self._pictures)
        for layer, step in self._constrained.items():
            self._constrain(layer, step)

    def _constrain(self, layer: Element, step: int) -> None:
        measured = {"placedIn": layer.placed_in} if layer.placed_in else {}
        self._plan.add(layer.line, {"constraints": layer.values["constraints"]}, target=step, **measured)


def _fills(element: Element) -> bool:
    return "layoutGrow" in element.values or any(element.values.get(field) == "FILL" for field in SIZING.values())


def _box(element: Element) -> Values:
    return {"x": 0, "y": 0} | {field: element.values[field] for field in _BOX if field in element.values}
