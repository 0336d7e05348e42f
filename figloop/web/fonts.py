"""Gives text the font that the page asks for, or else a replacement that takes the room that the text had."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from figloop.core.results import some_of
from figloop.design.model import Font, Layer, Run, Text
from figloop.web.capture.text import with_fonts
from figloop.web.capture.widths import MAX_TRACKING, MONOSPACE, SANS, SERIF, ems, tracking_key
from figloop.web.imported import Imported

# The families in each group have the same glyph widths.
_TWINS = (
    ("Arial", "Helvetica", "Arimo", "Liberation Sans", "Helvetica Neue"),
    ("Times New Roman", "Times", "Tinos", "Liberation Serif"),
    ("Courier New", "Courier", "Cousine", "Liberation Mono"),
    ("Calibri", "Carlito"),
    ("Cambria", "Caladea"),
    ("Georgia", "Gelasio"),
    ("Source Sans Pro", "Source Sans 3"),
    ("Source Serif Pro", "Source Serif 4"),
)
_MONOSPACE = ("Roboto Mono", "Source Code Pro", "Cousine", "Courier New")
_SERIF = {"Tinos": SERIF, "Times New Roman": SERIF, "Noto Serif": "Noto Serif", "Georgia": "Georgia"}
_DEFAULT = "Inter"  # which Figma always has
# These stand for another font on each system, so the width that they have on this one is no part of the design.
_SYSTEM_FAMILIES = ("system-ui", "-apple-system", "BlinkMacSystemFont")
_KINDS = {_DEFAULT: SANS, **_SERIF, **dict.fromkeys(_MONOSPACE, MONOSPACE)}  # as capture/widths.py names them


def replace_missing_fonts(imported: Imported, available: Iterable[str]) -> None:
    # Of "Inter" and "Inter Variable", the plain name stands for both, unless the page asks for the other exactly.
    installed = sorted(available, key=len, reverse=True)
    known = {_family_key(family): family for family in installed} | {family: family for family in installed}
    _use_asked_fonts(imported, known)
    texts = [(layer, layer.text) for layer in imported.design.walk() if layer.text]
    families = sorted({run.font.family for _, text in texts for run in text.runs} | {t.font.family for _, t in texts})
    nearest = {family: _nearest(family, imported.font_stacks.get(family, ()), known) for family in families}
    chosen = {family: known.get(name) or known.get(_family_key(name), name) for family, name in nearest.items()}
    replaced = [family for family in families if nearest[family] != family]
    kinds = {family: _KINDS[nearest[family]] for family in replaced if nearest[family] not in _twins(family)}
    spaced = {family: kind for family, kind in kinds.items() if family not in _SYSTEM_FAMILIES}
    for family in replaced:
        how = ", with letter spacing that makes it as wide" if family in spaced else ""
        imported.notes.append(f"Figma lacks the font {family[:80]}, so {chosen[family]} is used{how}.")

    def change(font: Font) -> Font:
        tracking = imported.tracking.get(tracking_key(font.family, font.weight, spaced.get(font.family, "")), 0)
        spacing = font.letter_spacing + tracking * font.size
        return font._replace(family=chosen[font.family], letter_spacing=round(spacing, 2))

    for layer, text in texts:
        layer.text = with_fonts(text, change)
        if text.font.family in kinds:
            _hold_box(layer, layer.text, kinds[text.font.family])
            if text.font.family not in spaced:
                _hold_room(layer)


def _use_asked_fonts(imported: Imported, known: dict[str, str]) -> None:
    """Figma has Google's fonts, which a browser has only if they are installed or the page loads them."""
    used = set()
    for layer in imported.design.walk():
        asked = imported.asked_fonts.get(layer.id, "")
        if layer.text and asked and _family_key(asked) in known:
            layer.text = _with_family(layer.text, asked)
            _hold_box(layer, layer.text, _KINDS.get(asked, SANS))
            _hold_room(layer)
            used.add(asked)
    if used:
        names = some_of(sorted(used), 5)
        imported.notes.append(f"The browser lacks {names}. Figma's is used, in boxes measured with a fallback.")


def _hold_room(layer: Layer) -> None:
    """A text that fills a hugging frame would wrap if the frame's other texts became narrower."""
    holder = layer
    while holder.sizing_x == "FILL" and holder.parent:
        holder = holder.parent
    if holder is not layer and holder.sizing_x == "HUG":
        holder.min_width = round(holder.width, 2)


def _with_family(text: Text, family: str) -> Text:
    """Runs in another family than the text's own keep theirs."""
    return with_fonts(text, lambda font: font._replace(family=family) if font.family == text.font.family else font)


def _family_key(family: str) -> str:
    return re.sub(r"\W|_", "", re.sub(r"(?i)^__|_[0-9a-f]{6}$|[ -]?(variable|\bvar|\bvf)$", "", family)).lower()


def _twins(family: str) -> list[str]:
    return [twin for group in _TWINS if _family_key(family) in map(_family_key, group) for twin in group]


def _nearest(family: str, stack: Sequence[str], known: dict[str, str]) -> str:
    """The family itself or one from the lists above, which the file may know under another spelling."""
    words = " ".join([family, *stack[-1:]]).lower()
    is_serif = re.search(r"serif|slab|times|georgia", words) and "sans" not in words
    kind = _MONOSPACE if re.search(r"mono|courier|consol|menlo", words) else _SERIF if is_serif else ()
    return next((name for name in (family, *_twins(family), *kind) if _family_key(name) in known), _DEFAULT)


def _is_one_line(layer: Layer, text: Text) -> bool:
    return layer.height < 1.5 * (text.font.line_height_px or 1.2 * text.font.size)


def _width(run: Run, kind: str) -> float:
    words = run.text.upper() if run.font.case == "UPPER" else run.text
    return ems(words, run.font.weight, kind) * run.font.size + run.font.letter_spacing * len(words)


def _hold_box(layer: Layer, text: Text, kind: str) -> None:
    """A paragraph that needs fewer lines keeps its height, and a line that no longer fits is tightened."""
    if not _is_one_line(layer, text):
        if layer.in_flow and text.auto_resize == "HEIGHT":
            layer.min_height = layer.min_height or round(layer.height, 2)
    elif layer.sizing_x != "HUG" and not text.truncates and text.characters:
        excess = (sum(_width(run, kind) for run in text.runs) * 1.02 - layer.width) / len(text.characters)
        if 0 < excess < MAX_TRACKING * text.font.size:
            layer.text = with_fonts(text, lambda font: font._replace(letter_spacing=font.letter_spacing - excess))
