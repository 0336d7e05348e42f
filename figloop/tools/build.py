"""figma_build."""

from __future__ import annotations

from figloop.core.context import Arguments, Context
from figloop.core.results import Result
from figloop.write.apply import apply
from figloop.write.commands import prepare_build
from figloop.write.preflight import prepared


def build(context: Context, arguments: Arguments) -> Result:
    return apply(context, arguments, *prepared(context, prepare_build, arguments))
