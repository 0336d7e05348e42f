"""A page as index.html and styles.css."""

from __future__ import annotations

from html import escape

from figloop.codegen.printer import INDENT, TagPrinter, printed_attributes
from figloop.codegen.stylesheet import ClassNames, shared_rules, tags_in, variable_rules
from figloop.codegen.tree import Asset, CodePage, Expression, HtmlElement, Slot

_DOCUMENT = """\
<!doctype html>
<html>
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>{title}</title>
    <link rel="stylesheet" href="styles.css" />
  </head>
  <body>
{body}
  </body>
</html>
"""


class _HtmlPrinter(TagPrinter):
    def __init__(self, page: CodePage, with_ids: bool) -> None:
        super().__init__(with_ids)
        self.classes = ClassNames(page)

    def attributes(self, element: HtmlElement) -> list[str]:
        classes = self.classes.of(element, element.style)
        printed = [f'class="{" ".join(classes)}"'] if classes else []
        for name, value in printed_attributes(element):
            text = f"assets/{value.file}" if isinstance(value, Asset) else str(value)
            printed.append(name if value is True else f'{name}="{quoted(text)}"')
        return printed + ([f'data-node="{quoted(element.node)}"'] if self.with_ids and element.node else [])

    def leaf(self, child: str | Expression | Slot) -> str:
        return escape(str(child), quote=False)


def quoted(text: str) -> str:
    """Escapes text for an attribute in double quotes."""
    return escape(text, quote=False).replace('"', "&quot;").replace("\n", "&#10;")


def print_html(page: CodePage, with_ids: bool) -> tuple[dict[str, str], str]:
    """The files, the entry first, and the folder of the assets."""
    printer = _HtmlPrinter(page, with_ids)
    body = "\n".join(printer.lines(page.root, INDENT * 2))
    rules = [*variable_rules(page), *shared_rules(page, tags_in([page.root]), "")]
    index = _DOCUMENT.format(title=escape(page.root.name), body=body)
    return {"index.html": index, "styles.css": "\n".join(rules + printer.classes.take_rules())}, "assets"
