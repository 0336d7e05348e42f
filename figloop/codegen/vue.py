"""A page as Vue 3 single-file components."""

from __future__ import annotations

import re
from collections.abc import Iterator

from figloop.codegen.fills import ASSETS
from figloop.codegen.html import quoted
from figloop.codegen.modules import ModulePrinter, folder_of, paragraphs
from figloop.codegen.printer import INDENT, VOID_TAGS, printed_attributes
from figloop.codegen.stylesheet import ClassNames, scope_of, shared_rules, tags_in, variable_rules
from figloop.codegen.tree import Child, CodeComponent, CodePage, Expression, HtmlElement, Slot, Style
from figloop.codegen.values import js_escape, js_string

# Vue reads braces as code, and joins white space.
_NOT_PLAIN = re.compile(r"[{}<>&\t\n\r\f]|  |^ $")


class _VuePrinter(ModulePrinter):
    def __init__(self, page: CodePage, component: CodeComponent | None, with_ids: bool, rules: ClassNames) -> None:
        super().__init__(page, component, with_ids)
        self._rules = rules

    def classes(self, element: HtmlElement, style: Style, variant: str = "") -> list[str]:
        return self._rules.of(element, style, variant)

    def import_of(self, component: CodeComponent) -> str:
        return f'import {component.name} from "{self.home}/{component.name}.vue";'

    def is_self_closing(self, element: HtmlElement) -> bool:
        return bool(element.calls) or element.tag in VOID_TAGS

    def attributes(self, element: HtmlElement) -> list[str]:
        self.note_call(element)
        classes = [self.scope] * (element is self.root and not self.component) + self.classes(element, element.style)
        varying = self.variant_classes(element)
        printed = [f'v-if="{element.condition}"'] if element.condition else []
        printed += [f'class="{" ".join(classes)}"'] * bool(classes) + [f':class="{varying}"'] * bool(varying)
        for name, value in (*printed_attributes(element), *self.node_attribute(element).items()):
            if isinstance(value, str):
                printed.append(f'{name}="{quoted(value)}"')
            elif value is True:
                printed.append(name)
            else:
                code = self.expression(value)
                code = code if "'" in code else code.replace('"', "'")  # easier to read than &quot;
                printed.append(f':{name}="{quoted(code)}"')
        return printed

    def lines(self, child: Child, indent: str) -> Iterator[str]:
        if isinstance(child, HtmlElement) and child.items:
            name, child = self.list_of(child, "class")
            child.attributes = {"v-for": f"(item, index) in {name}", "key": Expression("index"), "v-bind": "item"}
        return super().lines(child, indent)

    def content(self, element: HtmlElement) -> list[Child]:
        content = list(element.slots.get("children", super().content(element)))
        for name, given_content in element.slots.items():
            if name != "children":
                is_text = not all(isinstance(child, HtmlElement) for child in given_content)
                content.append(HtmlElement("template", "", {}, given_content, {f"#{name}": True}, is_inline=is_text))
        return content

    def leaf(self, child: str | Expression | Slot) -> str:
        if isinstance(child, Slot):
            return "<slot />" if child.name == "children" else f'<slot name="{child.name}" />'
        if isinstance(child, Expression):
            return f"{{{{ {child.code} }}}}"
        return f"{{{{ {_inert(js_string(child))} }}}}" if _NOT_PLAIN.search(child) else child

    def file(self) -> str:
        template = ["<template>", *self.lines(self.root, INDENT), "</template>"]
        types = [INDENT + re.sub("<(?=[/!])", lambda found: js_escape("<"), line) for line in self.prop_types()]
        props = ["defineProps<{", *types, "}>();"] if types else []
        if self.component and self.component.variants:
            props[0] = f"const {{ variant = {js_string(self.component.variants[0])} }} = {props[0]}"
        imports = self.imports() + [f'import "{self.home}/base.css";'] * (not self.component)
        code = paragraphs(imports, self.list_data(), self.variant_table(), props).strip()
        rules = "\n".join(self._rules.take_rules()).replace(f'url("{ASSETS}', f'url("{self.home}/assets/').strip()
        script = ['<script setup lang="ts">', code, "</script>"] if code else []
        return paragraphs(script, template, ["<style scoped>", rules, "</style>"] if rules else [])


def _inert(code: str) -> str:
    return re.sub("[{}<>&]", lambda found: js_escape(found[0]), code)


def print_vue(page: CodePage, components: list[CodeComponent], with_ids: bool) -> tuple[dict[str, str], str]:
    """The files, the entry first, and the folder of the assets."""
    folder, rules = folder_of(page), ClassNames(page)
    # Components are printed first, so that they get the plainest class names.
    inner = {f"{folder}/{each.name}.vue": _VuePrinter(page, each, with_ids, rules).file() for each in components}
    files = {f"{page.name}.vue": _VuePrinter(page, None, with_ids, rules).file(), **inner}
    tags = tags_in([page.root, *(component.root for component in components)])
    files[f"{folder}/base.css"] = "\n".join([*variable_rules(page), *shared_rules(page, tags, "." + scope_of(page))])
    return files, f"{folder}/assets"
