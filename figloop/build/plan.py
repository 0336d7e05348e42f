"""The flat list of steps that the plugin applies. PlanStep in plugin/main/build.js describes a step."""

from __future__ import annotations

from typing import Any, Union

from figloop.errors import ToolError
from figloop.results import compact
from figloop.table.spec import Step

Values = dict[str, Any]
Ref = Union[int, str]  # an earlier step, or a layer's id


class Plan:
    def __init__(self) -> None:
        self.steps: list[Values] = []
        self.warnings: list[str] = []
        self._images: dict[str, int] = {}
        self._assets: list[bytes] = []

    def add(self, line: int, props: Values | None = None, **step: Any) -> int:
        if props:
            try:
                step["props"] = self.with_images(props)
            except ToolError as error:
                raise ToolError(error.code, f"Line {line}: {error.message}", error.hint, line=line) from None
        self.steps.append({"line": line, **step})
        return len(self.steps) - 1

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(f"Line {line}: {message}")

    def with_images(self, props: Values) -> Values:
        """The same properties, with each picture's path or URL replaced by its place among the assets."""
        for field in ("fills", "strokes", "textFills"):
            paints = props.get(field)
            if isinstance(paints, list) and any("src" in paint for paint in paints):
                props = {**props, field: [self._with_asset(paint) for paint in paints]}
        if "ranges" in props:
            props = {**props, "ranges": [self.with_images(styled) for styled in props["ranges"]]}
        return props

    def _with_asset(self, paint: Values) -> Values:
        if "src" not in paint:
            return paint
        rest = dict(paint)
        source = rest.pop("src")
        if source not in self._images:
            from figloop.batch.pictures import load_picture

            self._assets.append(load_picture(source))
            self._images[source] = len(self._assets) - 1
        return {**rest, "asset": self._images[source]}

    def as_step(self, op: str, body: Any, params: Values) -> Step:
        """`body` travels as JSON text, where a batch cannot mistake a price such as $5.00 for a reference."""
        return Step(op, {**params, "plan": compact(body), "warnings": self.warnings}, tuple(self._assets))
