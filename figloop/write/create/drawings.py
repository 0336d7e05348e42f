"""Finds the SVG of each <svg> and <icon>, and gives it the element's size and colour."""

from __future__ import annotations

from collections.abc import Iterable

from figloop.core.errors import ToolError, note, on_line
from figloop.markup.expansion import OF_SVG
from figloop.markup.parser import Element
from figloop.markup.values import Values
from figloop.write.plan import Plan


class Drawings:
    def __init__(self, plan: Plan, elements: Iterable[Element]) -> None:
        """Looks up all the icons at once, so that each set is asked for once."""
        self._plan = plan
        self._files: dict[str, str] = {}
        self._icons: dict[str, str | ToolError] = {}
        names = [_icon_name(element) for element in elements if element.tag == "icon"]
        if names:
            from figloop.write.icons import find_icons

            self._icons = find_icons(names, plan.folder)

    def take_source(self, element: Element, values: Values) -> str:
        """Takes from `values` what the SVG itself will say."""
        from figloop.write.images import refuse_broken_svg
        from figloop.write.svg import prepare_svg, stated_size

        color = values.pop("textFills", None)
        if "src" in element.attributes:
            values.pop("fills", None)
        try:
            svg = self._svg(element)
            size = {side: values[side] for side in ("width", "height") if isinstance(values.get(side), (int, float))}
            if svg is not element.svg and element.svg:
                size = {**stated_size(element.svg), **size}
            size = {side: length for side, length in size.items() if length > 0}
            drawing = prepare_svg(svg, color, size, OF_SVG if svg is element.svg else ())
            refuse_broken_svg(drawing.source)
        except ToolError as error:
            note(on_line(error, element.line))
            return ""
        if drawing.tints:
            values["tints"] = drawing.tints
        if drawing.warning:
            self._plan.warn(element.line, drawing.warning + ".")
        return drawing.source

    def _svg(self, element: Element) -> str:
        if element.tag == "icon":
            icon = self._icons[_icon_name(element)]
            if isinstance(icon, ToolError):
                raise icon
            return icon
        source = element.attributes.get("src")
        if source is None:
            return element.svg or ""
        if source not in self._files:
            from figloop.write.images import picture_format, read_source, svg_text

            data = read_source(source, self._plan.folder)
            if picture_format(data):
                raise ToolError("BAD_IMAGE", f"{source[:200]} is a picture, not SVG.", "Use <img src>.")
            self._files[source] = svg_text(data, source)
        return self._files[source]


def _icon_name(element: Element) -> str:
    """The icon is named by `src` if that is given, which leaves `name` for the layer."""
    return element.attributes.get("src", element.attributes.get("name", ""))
