"""Notes the CSS that changes the look, and that neither the layers nor a picture show."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from figloop.web.capture.context import CaptureContext
from figloop.web.capture.dom import Node
from figloop.web.capture.style import ComputedStyle, color, length


def note_box_losses(context: CaptureContext, node: Node) -> None:
    style = node.style
    is_lost = {
        "column-rule": style["column-rule-style"] != "none" and style["columns"] != "auto",
        "backdrop-filter, other than blur": re.search(r"(?<!blur)\(", style["backdrop-filter"]),
        "border-style": any(style.border) and re.search("double|groove|ridge", style["border-style"]),
        "background-blend-mode": set(style["background-blend-mode"].split(", ")) != {"normal"},
        "background-clip": style.has_background and "content" in style["background-clip"] and any(style.padding),
        "elliptical border-radius": "/" in style["border-radius"] and (style.is_decorated or style.clips),
        "box-reflect": style["-webkit-box-reflect"] != "none",
    }
    for name in filter(is_lost.get, is_lost):
        context.note(f"A box is drawn without its {name}", node)


def note_text_losses(context: CaptureContext, worded: Sequence[Node], block: Node, is_wrapped: bool) -> None:
    """`worded` are the text nodes of one layer."""
    style = block.style
    is_lost = {
        "hanging text-indent": is_wrapped and length(style["text-indent"], 100) < 0,
        "text-align-last": is_wrapped and style["text-align-last"] not in ("auto", style["text-align"]),
        "::first-line": block.facts.get("firstLine"),
        # A layer has these for all its letters or for none.
        "partial text-shadow": len({node.style["text-shadow"] for node in worded}) > 1,
        "partial text-stroke": len({node.style["-webkit-text-stroke-width"] for node in worded}) > 1,
    }
    places = dict.fromkeys(filter(is_lost.get, is_lost), block)
    places.update((name, node) for node in worded for name in _run_losses(node, block, is_wrapped))
    for name, node in places.items():
        context.note(f"Text is drawn without its {name}", node)


def _run_losses(node: Node, block: Node, is_wrapped: bool) -> Iterator[str]:
    style = node.style
    is_decorated = style["-webkit-text-decorations-in-effect"] != "none"
    is_lost = {
        "word-spacing": abs(length(style["word-spacing"])) >= 0.5 and " " in node.text.strip(),
        "word-break": is_wrapped and style["word-break"] == "break-all",
        "hyphens": is_wrapped and (style["hyphens"] == "auto" or "\xad" in node.text),
        "font-variant-numeric": style["font-variant-numeric"] != "normal" and re.search(r"\d", node.text),
        "text-emphasis": style["text-emphasis-style"] != "none",
        "initial-letter": style["initial-letter"] != "normal",
        "kind or colour of text-decoration": is_decorated and any(_has_odd_line(one.style) for one in node.owners()),
        "filter": any(one.style["filter"] != "none" for one in node.inline_owners(block)),
    }
    return filter(is_lost.get, is_lost)


def _has_odd_line(style: ComputedStyle) -> bool:
    """A layer's underline or strike is solid, and has the colour of its letters."""
    if style.get("text-decoration-line", "none") == "none":
        return False
    is_recolored = color(style["text-decoration-color"]) != color(style["-webkit-text-fill-color"])
    return is_recolored or style["text-decoration-style"] != "solid" or "overline" in style["text-decoration-line"]
