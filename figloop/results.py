"""A tool's answer: MCP content blocks, within the sizes that clients accept."""

from __future__ import annotations

import json
from typing import Any

from figloop.errors import ToolError

TEXT_BUDGET = 30_000  # characters a result; some clients cut longer ones without saying so
PICTURE_BUDGET = 700_000  # bytes a result, which keeps its base64 under Claude Desktop's 1 MB
PICTURE_MAX_SIDE = 2000  # one larger picture can break every later turn of a conversation


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Result:
    """Each part becomes one text block: a string as it is, anything else as compact JSON."""

    def __init__(self, *parts: Any, is_error: bool = False) -> None:
        self.blocks: list[dict[str, str]] = []
        self.is_error = is_error
        for part in parts:
            self.add(part)

    def add(self, part: Any) -> None:
        text = part if isinstance(part, str) else compact(part)
        # Half an emoji, cut in JavaScript, makes some clients drop the whole reply.
        self.blocks.append({"type": "text", "text": text.encode("utf-8", "replace").decode("utf-8")})

    def add_picture(self, data: bytes, mime_type: str) -> None:
        import base64

        self.blocks.append({"type": "image", "data": base64.b64encode(data).decode("ascii"), "mimeType": mime_type})

    @property
    def text(self) -> str:
        """The first block."""
        return self.blocks[0]["text"]


def failure(error: ToolError) -> Result:
    return Result({"error": error.as_json()}, is_error=True)
