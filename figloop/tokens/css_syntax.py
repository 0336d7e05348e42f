"""CSS strings and escapes, read and written."""

from __future__ import annotations

import re

STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""


def css_string(text: str) -> str:
    """ "<" is escaped so that the text cannot end a style element."""
    return '"' + re.sub(r'["\\<\x00-\x1f\x7f]', lambda found: f"\\{ord(found[0]):x} ", text) + '"'


def unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if not found[1]:
            return found[2].replace("\n", "")
        code = int(found[1], 16)
        return chr(code) if 0 < code <= 0x10FFFF else "\ufffd"

    return re.sub(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", character, text, flags=re.DOTALL)
