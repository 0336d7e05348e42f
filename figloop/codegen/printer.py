"""Lays out tags, for the three targets to fill in."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from figloop.codegen.tree import Child, Expression, HtmlElement, Slot, Value

WIDTH = 120
INDENT = "  "
VOID_TAGS = ("img", "input", "br", "hr")


class TagPrinter(ABC):
    def __init__(self, with_ids: bool) -> None:
        self.with_ids = with_ids

    @abstractmethod
    def attributes(self, element: HtmlElement) -> list[str]:
        """All of an element's attributes, printed: classes, layer ids and the element's own."""

    @abstractmethod
    def leaf(self, child: str | Expression | Slot) -> str:
        """Prints text, an expression or a slot."""

    def is_self_closing(self, element: HtmlElement) -> bool:
        return element.tag in VOID_TAGS

    def content(self, element: HtmlElement) -> list[Child]:
        return [str(element.attributes["value"])] if holds_value(element) else element.children

    def lines(self, child: Child, indent: str) -> Iterator[str]:
        if not isinstance(child, HtmlElement):
            yield indent + self.leaf(child)
            return
        attributes, content = self.attributes(child), self.content(child)
        opening = indent + " ".join([f"<{child.tag}", *attributes])
        is_wrapped = len(opening) > WIDTH and len(attributes) > 1
        if is_wrapped:
            yield f"{indent}<{child.tag}"
            for attribute in attributes:
                yield indent + INDENT + attribute.replace("\n", "\n" + indent + INDENT)
            opening = indent
        if not content and self.is_self_closing(child):
            yield opening + ("/>" if is_wrapped else " />")
        elif child.is_inline or not content:
            yield f"{opening}>{''.join(map(self.inline, content))}</{child.tag}>"
        else:
            yield opening + ">"
            for inner in content:
                yield from self.lines(inner, indent + INDENT)
            yield f"{indent}</{child.tag}>"

    def inline(self, child: Child) -> str:
        """Prints a child on one line, since white space here would show."""
        if not isinstance(child, HtmlElement):
            return self.leaf(child)
        opening, content = " ".join([f"<{child.tag}", *self.attributes(child)]), self.content(child)
        if not content and self.is_self_closing(child):
            return opening + " />"
        return f"{opening}>{''.join(map(self.inline, content))}</{child.tag}>"


def printed_attributes(element: HtmlElement) -> Iterator[tuple[str, Value]]:
    """The element's attributes. A false one is left out of an HTML element, where absence means false."""
    shown = ((name, value) for name, value in element.attributes.items() if value is not False or element.calls)
    return ((name, value) for name, value in shown if name != "value" or not holds_value(element))


def holds_value(element: HtmlElement) -> bool:
    """In HTML a text area's value is its content, and Vue turns what never changes into HTML."""
    return element.tag == "textarea" and isinstance(element.attributes.get("value"), str)
