"""A design as the files of an HTML page, or of React or Vue components."""

from __future__ import annotations

from typing import NamedTuple

from figloop.codegen.components import extract_components
from figloop.codegen.convert import convert
from figloop.codegen.html import print_html
from figloop.codegen.icon_colors import embed_masks, masks_as_spans
from figloop.codegen.mapping import ComponentMap
from figloop.codegen.react import print_react
from figloop.codegen.values import pascal
from figloop.codegen.vue import print_vue
from figloop.core.context import Arguments, Context
from figloop.core.errors import ToolError
from figloop.core.paths import file_stem
from figloop.design.model import Design
from figloop.design.snapshot import guessed_size_notes


class Code(NamedTuple):
    files: dict[str, bytes]  # by relative path, the entry first
    fonts: list[str]
    notes: list[str]


def generate(design: Design, arguments: Arguments, context: Context | None = None) -> Code:
    """`context` reaches the live file that the design was read from, if any."""
    target, with_ids = arguments.get("format", "html"), arguments.get("ids", False)
    mapped = ComponentMap(arguments.get("components", {}), design)
    if mapped.names and target == "html":
        raise ToolError("BAD_ARGUMENT", "HTML cannot import components.", 'Give format "react" or "vue".')
    page = convert(design, context, mapped)
    page.name = pascal(arguments.get("name", page.name))
    page.name += "Page" * (page.name in mapped.names or file_stem(page.name) != page.name)
    if target == "html":
        masks_as_spans([page.root])
        embed_masks(page)
        texts, assets = print_html(page, with_ids)
    else:
        components = extract_components(page, mapped.names)
        masks_as_spans([page.root, *(component.root for component in components)])
        texts, assets = (print_react if target == "react" else print_vue)(page, components, with_ids)
    files = {name: text.encode("utf-8", "replace") for name, text in texts.items()}
    files.update({f"{assets}/{name}": data for name, data in page.assets.items()})
    notes = [*guessed_size_notes(design.walk(hidden=False)), *page.notes.lines(), *mapped.notes()]
    return Code(files, page.fonts, notes)
