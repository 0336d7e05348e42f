"""What React and Vue files have in common: imports, the table of variants, and the ids of layers."""

from __future__ import annotations

import dataclasses
import re
from abc import abstractmethod
from pathlib import PurePosixPath

from figloop.codegen.printer import INDENT, WIDTH, TagPrinter
from figloop.codegen.stylesheet import scope_of
from figloop.codegen.tree import Asset, CodeComponent, CodePage, Expression, HtmlElement, Import, Mask, Style, Value
from figloop.codegen.values import camel, js_string, kebab
from figloop.css.names import UniqueNames


def folder_of(page: CodePage) -> str:
    """Every file but the entry is in a folder of its own, so that several pages can share one `out`."""
    return kebab(page.name)


class ModulePrinter(TagPrinter):
    """Prints one file: the page's own if `component` is None."""

    def __init__(self, page: CodePage, component: CodeComponent | None, with_ids: bool) -> None:
        super().__init__(with_ids)
        self.component = component
        self.root = component.root if component else page.root
        self.home = "." if component else f"./{folder_of(page)}"
        self.scope = scope_of(page)
        self._called: dict[CodeComponent | Import, None] = {}
        self._assets: dict[str, str] = {}
        self._identifiers = UniqueNames([*component.props, *component.slots] if component else (), "")
        self._part_names = UniqueNames(separator="")
        self._lists: list[str] = []
        self._table: dict[str, dict[str, str]] = {name: {} for name in component.variants} if component else {}

    @abstractmethod
    def classes(self, element: HtmlElement, style: Style, variant: str = "") -> list[str]:
        """The classes that give an element this style."""

    @abstractmethod
    def import_of(self, component: CodeComponent) -> str:
        """The statement that imports a generated component."""

    def is_self_closing(self, element: HtmlElement) -> bool:
        return True

    def note_call(self, element: HtmlElement) -> None:
        if element.calls:
            self._called[element.calls] = None

    def expression(self, value: Value) -> str:
        if isinstance(value, Asset):
            if value.file not in self._assets:
                self._assets[value.file] = self._identifiers.claim(camel(PurePosixPath(value.file).stem + " url"))
            return self._assets[value.file]
        if isinstance(value, Mask):  # quoted, since a bundler may turn the file into a data URL
            return f"{{ maskImage: `url(${{JSON.stringify({self.expression(value.source)})}})` }}"
        if isinstance(value, Expression):
            return value.code
        return js_string(value) if isinstance(value, str) else str(value).lower()

    def variant_classes(self, element: HtmlElement) -> str:
        """An expression for the classes that depend on the variant; empty if none do."""
        if not element.variants:
            return ""
        part = self._part_names.claim("root" if element is self.root else camel(element.name))
        for variant, style in element.variants.items():
            self._table[variant][part] = " ".join(self.classes(element, style, variant))
        return f"variants[variant].{part}"

    def node_attribute(self, element: HtmlElement) -> dict[str, Value]:
        """A call hands a component the ids of all the layers that it draws."""
        if not self.with_ids or not element.node:
            return {}
        start, count = element.node_index, len(element.nodes)
        if count:
            listed = f"[{', '.join(map(js_string, element.nodes))}]"
            return {"nodes": Expression(f"nodes.slice({start}, {start + count})" if self.component else listed)}
        return {"data-node": Expression(f"nodes[{start}]") if self.component else element.node}

    def list_of(self, first: HtmlElement, class_prop: str) -> tuple[str, HtmlElement]:
        """Declares the data of a run of calls. Returns its name, and a call with the placement that all share."""
        is_shared = all(item.style == first.style for item in first.items)
        name = self._identifiers.claim(camel(_plural(first.tag.rstrip("0123456789"))))
        self._lists.append(f"const {name} = [")
        for item in first.items:
            values = {**item.attributes, **self.node_attribute(item)}
            classes = [] if is_shared else self.classes(item, item.style)
            values.update({class_prop: " ".join(classes)} if classes else {})
            entries = [f"{key}: {self.expression(value)}" for key, value in values.items()]
            line = f"{INDENT}{{ {', '.join(entries)} }}," if entries else f"{INDENT}{{}},"
            spread = [f"{INDENT}{{", *(f"{INDENT * 2}{entry}," for entry in entries), f"{INDENT}}},"]
            self._lists += [line] if len(line) <= WIDTH else spread
        props = first.calls.props.values() if isinstance(first.calls, CodeComponent) else ()
        self._lists += ["] as const;" if any('"' in prop.type for prop in props) else "];", ""]
        call = dataclasses.replace(first, style=first.style if is_shared else {}, attributes={}, node="", items=[])
        return name, call

    def list_data(self) -> list[str]:
        return self._lists[:-1]

    def prop_types(self) -> list[str]:
        props = self.component.props if self.component else {}
        lines = [f"{name}{'?' * prop.is_optional}: {prop.type};" for name, prop in props.items()]
        return lines + (["nodes: readonly string[];"] if self.with_ids and self.component else [])

    def imports(self) -> list[str]:
        """The file's imports, which are known once the markup is printed."""
        lines = []
        for called in sorted(self._called, key=lambda called: (isinstance(called, CodeComponent), called.name)):
            if isinstance(called, CodeComponent):
                lines.append(self.import_of(called))
                continue
            # A relative import is given as from `out`, and components lie one folder below.
            is_moved = self.component and called.module.startswith(".")
            module = str(PurePosixPath("..", called.module)) if is_moved else called.module
            lines.append(f'import {called.name if called.is_default else f"{{ {called.name} }}"} from "{module}";')
        return lines + [
            f'import {name} from "{self.home}/assets/{file}";' for file, name in sorted(self._assets.items())
        ]

    def variant_table(self) -> list[str]:
        if not any(self._table.values()):
            return []
        lines = ["const variants = {"]
        for variant, parts in self._table.items():
            entries = (f"{INDENT * 2}{part}: {js_string(classes)}," for part, classes in parts.items())
            lines += [f"{INDENT}{variant}: {{", *entries, f"{INDENT}}},"]
        return [*lines, "};"]


def _plural(noun: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def paragraphs(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
