"""Styles HTML that has Tailwind's classes and no stylesheet for them, as agents write it."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from figloop.core.errors import ToolError

if TYPE_CHECKING:
    from figloop.web.page import Page

# Tailwind's own compiler for browsers. The browser runs the file only if it has this hash.
COMPILER = "https://cdn.jsdelivr.net/npm/@tailwindcss/browser@4.3.5/dist/index.global.js"
_HASH = "sha384-t+qLIxS5zM/KF99/doWY+dxTsavdvgayaZt8A9ntLsUjEkiXzYl5M3Ij8zVFPL9j"
NOTE = "The page has no stylesheet for its Tailwind classes, so Tailwind 4 with its default theme was loaded."

_UNSTYLED = Path(__file__).with_name("unstyled.js").read_text(encoding="utf-8").strip().rstrip(";")
_LOAD = """new Promise((done) => {
  const script = Object.assign(document.createElement("script"), %s, { onload: done, onerror: done });
  document.head.append(script);
  setTimeout(done, 10000);
}).then(() => new Promise((done) => setTimeout(done, 50)))"""


def add_missing_styles(page: Page, is_served: bool, lacks_sheet: bool) -> bool:
    """Whether Tailwind was loaded. A page that a server gives, or whose own stylesheet failed, is not guessed at."""
    classes = page.evaluate(f"({_UNSTYLED})({json.dumps(is_served)})")
    if not classes:
        return False
    hint = "Put the CSS in <style>, or give your dev server's url."
    if not is_served and not lacks_sheet:
        url = os.environ.get("FIGLOOP_TAILWIND_URL") or COMPILER
        page.evaluate(_LOAD % json.dumps({"src": url, "integrity": _HASH, "crossOrigin": "anonymous"}))
        if not page.evaluate(f"({_UNSTYLED})(false)"):
            return True
        hint = f"Tailwind could not be loaded from the internet. {hint} Or give a path beside a copy of "
        hint += "@tailwindcss/browser, with a <script> for it."
    message = f"The page has classes such as {' '.join(classes[:3])}, but no stylesheet for them."
    raise ToolError("NO_STYLESHEET", " ".join([message, *page.notes]), hint)
