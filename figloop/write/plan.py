"""The flat list of steps that the plugin applies. PlanStep in plugin/main/ops/build/build.js describes a step."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Union

from figloop.core.context import Step
from figloop.core.errors import ToolError, note, on_line
from figloop.core.results import compact
from figloop.markup.values import Values
from figloop.write.choices import with_grid_gaps

Ref = Union[int, str]  # an earlier step, or a layer's id
SIZING = {"width": "layoutSizingHorizontal", "height": "layoutSizingVertical"}
PAINT_FIELDS = ("fills", "strokes", "textFills")
NO_LINE = 0  # for a step that comes from no markup


class Plan:
    def __init__(self, folder: Path | None = None) -> None:
        """The relative paths of pictures start at `folder`, or else at the working directory."""
        self.folder = folder
        self.steps: list[Values] = []
        self.warnings: list[str] = []
        self._images: dict[str, int | ToolError] = {}
        self._assets: list[bytes] = []

    def add(self, line: int, props: Values | None = None, **step: Any) -> int:
        if props:
            step["props"] = self.with_images(with_grid_gaps(props), line)
        self.steps.append({"line": line, **step})
        return len(self.steps) - 1

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(f"Line {line}: {message}" if line else message)

    def with_images(self, props: Values, line: int | None = None) -> Values:
        """The same properties, with each picture's path or URL replaced by its place among the assets."""
        for field in PAINT_FIELDS:
            paints = props.get(field)
            if isinstance(paints, list) and any("src" in paint for paint in paints):
                props = {**props, field: [self._with_asset(paint, line) for paint in paints]}
        if "ranges" in props:
            props = {**props, "ranges": [self.with_images(styled, line) for styled in props["ranges"]]}
        return props

    def _with_asset(self, paint: Values, line: int | None) -> Values:
        if "src" not in paint:
            return paint
        rest = dict(paint)
        source = rest.pop("src")
        if source not in self._images:
            from figloop.write.images import load_picture

            try:
                self._assets.append(load_picture(source, self.folder))
                self._images[source] = len(self._assets) - 1
            except ToolError as error:
                self._images[source] = error
        asset = self._images[source]
        if isinstance(asset, ToolError):
            note(on_line(asset, line))
            return rest
        return {**rest, "asset": asset}

    def as_step(self, op: str, body: Any, params: Values) -> Step:
        """`body` travels as JSON text, where a batch cannot mistake a price such as $5.00 for a reference."""
        return Step(op, {**params, "plan": compact(body), "warnings": self.warnings}, tuple(self._assets))


def written_fields(props: Values) -> list[str]:
    """What the plugin may write for these properties, whichever of their choices applies."""
    chosen = (name for choice in props.get("choices", ()) for case in choice["cases"] for name in case.get("set", ()))
    return sorted({*props, *props.get("boundVariables", ()), *chosen} - {"choices", "spellings", "boundVariables"})
