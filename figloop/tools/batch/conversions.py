"""Every auto_layout of a batch is planned before the first one runs, so none may build on another."""

from __future__ import annotations

import json

from figloop.core.context import Step
from figloop.core.errors import ToolError


class Conversions:
    """The plugin would notice a spoilt plan too, but only after the earlier commands have written."""

    def __init__(self) -> None:
        self._changed: dict[str, int] = {}  # the index of the command that changes each layer

    def add(self, index: int, step: Step) -> None:
        """Refuses a conversion that has read a layer which an earlier one changes, or that layer in an instance."""
        for expectation in step.params["expected"]:
            for layer_id in expectation["states"]:
                earlier = self._changed.get(layer_id.rpartition(";")[2])
                if earlier is not None:
                    message = f"It is planned before the batch runs, and command {earlier} would change {layer_id}."
                    raise ToolError("BAD_ARGUMENT", message, "Send this command in a second call, after the others.")
        if "originals" not in step.params:  # the plan for a copy names the layers of its original
            self._changed.update(
                (part["target"], index) for part in json.loads(step.params["plan"]) if "target" in part
            )
