"""Styles HTML that has Tailwind's classes and no stylesheet for them, as agents write it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from figloop.core.errors import ToolError

if TYPE_CHECKING:
    from figloop.web.page import Page

# Tailwind's own compiler for browsers. The browser runs the file only if it has this hash.
COMPILER = "https://cdn.jsdelivr.net/npm/@tailwindcss/browser@4.3.5/dist/index.global.js"
_HASH = "sha384-t+qLIxS5zM/KF99/doWY+dxTsavdvgayaZt8A9ntLsUjEkiXzYl5M3Ij8zVFPL9j"
NOTE = "The page has no stylesheet for its Tailwind classes, so Tailwind 4 with its default theme was loaded."


def add_missing_styles(page: Page, is_served: bool, lacks_sheet: bool) -> bool:
    """Whether Tailwind was loaded. A page that a server gives, or whose own stylesheet failed, is not guessed at."""
    classes = page.run("unstyledClasses", is_served)
    if not classes:
        return False
    hint = "Put the CSS in <style>, or give your dev server's url."
    if not is_served and not lacks_sheet:
        page.run("loadScript", os.environ.get("FIGLOOP_TAILWIND_URL") or COMPILER, _HASH)
        if not page.run("unstyledClasses", False):
            return True
        hint = f"Tailwind could not be loaded from the internet. {hint} Or give a path beside a copy of "
        hint += "@tailwindcss/browser, with a <script> for it."
    message = f"The page has classes such as {' '.join(classes[:3])}, but no stylesheet for them."
    raise ToolError("NO_STYLESHEET", " ".join([message, *page.notes]), hint)
