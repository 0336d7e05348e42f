"""figma_edit."""

from __future__ import annotations

from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.results import Result
from figloop.write.apply import apply
from figloop.write.commands import prepare_edit
from figloop.write.preflight import prepared

_ATTEMPTS = 3


def edit(context: Context, arguments: Arguments) -> Result:
    for _ in range(_ATTEMPTS - 1):
        step, preflight = prepared(context, prepare_edit, arguments)
        try:
            return apply(context, arguments, step, preflight)
        except ToolError as error:
            # The person changed a layer while the edit waited. A new plan merges with that, or shows the conflict.
            if error.code != "CHANGED" or error.details.get("rolledBack") is False:
                raise
    return apply(context, arguments, *prepared(context, prepare_edit, arguments))
