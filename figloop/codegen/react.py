"""A page as React components in TSX, styled with Tailwind."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from figloop.codegen.modules import ModulePrinter, folder_of, paragraphs
from figloop.codegen.printer import INDENT, WIDTH, holds_value, printed_attributes
from figloop.codegen.stylesheet import ClassNames, scope_of, shared_classes, shared_rules, tags_in, variable_rules
from figloop.codegen.tailwind import Tailwind, needs_rule
from figloop.codegen.tree import Child, CodeComponent, CodePage, Expression, HtmlElement, Slot, Style
from figloop.codegen.values import js_string

_PLAIN_TEXT = re.compile(r"[^{}<>&\\\x00-\x1f\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]*")
_PLAIN_ATTRIBUTE = re.compile(r'[^"&\\\x00-\x1f\u2028\u2029]*')
_INITIAL = {"checked": "defaultChecked", "value": "defaultValue"}  # React would not let the others change
_LAYERS = "@layer theme, base, components, utilities;\n"


class _ReactPrinter(ModulePrinter):
    def __init__(self, page: CodePage, component: CodeComponent | None, with_ids: bool, rules: ClassNames) -> None:
        super().__init__(page, component, with_ids)
        self._rules = rules
        self._page_name = page.name
        self._tailwind = Tailwind(page.token_names)

    def classes(self, element: HtmlElement, style: Style, variant: str = "") -> list[str]:
        ruled = []
        if any(needs_rule(*declaration) for declaration in style.items()):
            painted = {name: value for name, value in style.items() if re.search("background|mask", name)}
            style = {name: value for name, value in style.items() if name not in painted}
            # These classes are global and lie beside Tailwind's, so they carry the page's name.
            named = HtmlElement(element.tag, f"{self.scope} {element.name}")
            ruled = self._rules.of(named, painted, variant)
        return [*ruled, *shared_classes(style), *self._tailwind.utilities(style)]

    def import_of(self, component: CodeComponent) -> str:
        return f'import {{ {component.name} }} from "{self.home}/{component.name}";'

    def attributes(self, element: HtmlElement) -> list[str]:
        self.note_call(element)
        classes = self.classes(element, element.style)
        if element is self.root and not self.component:
            classes.insert(0, self.scope)
        takes_class = element is self.root and self.component and self.component.takes_class
        dynamic = [code for code in (self.variant_classes(element), "className" if takes_class else "") if code]
        printed = []
        if len(dynamic) == 1 and not classes:
            printed.append(f"className={{{dynamic[0]}}}")
        elif dynamic:
            printed.append(f"className={{`{' '.join([*classes, *(f'${{{code}}}' for code in dynamic)])}`}}")
        elif classes:
            printed.append(f'className="{" ".join(classes)}"')
        typed = {"value": element.attributes["value"]} if holds_value(element) else {}
        for name, value in (*printed_attributes(element), *typed.items(), *self.node_attribute(element).items()):
            name = name if element.calls else _INITIAL.get(name, name)
            if isinstance(value, str) and _PLAIN_ATTRIBUTE.fullmatch(value):
                printed.append(f'{name}="{value}"')
            else:
                printed.append(name if value is True else f"{name}={{{self.expression(value)}}}")
        named_slots = ((name, content) for name, content in element.slots.items() if name != "children")
        return printed + [f"{name}={{{self._fragment(content)}}}" for name, content in named_slots]

    def _fragment(self, content: list[Child]) -> str:
        if len(content) == 1 and isinstance(content[0], Slot):
            return content[0].name
        if not all(isinstance(child, HtmlElement) for child in content):
            return f"<>{''.join(map(self.inline, content))}</>"
        return "\n".join(["<>", *(line for child in content for line in self.lines(child, INDENT)), "</>"])

    def content(self, element: HtmlElement) -> list[Child]:
        return element.slots.get("children", element.children)

    def leaf(self, child: str | Expression | Slot) -> str:
        if isinstance(child, str):
            return child if _PLAIN_TEXT.fullmatch(child) and "  " not in child else f"{{{js_string(child)}}}"
        return f"{{{child[0]}}}"

    def lines(self, child: Child, indent: str) -> Iterator[str]:
        if isinstance(child, HtmlElement) and child.items:
            name, call = self.list_of(child, "className")
            call.attributes = {"key": Expression("index"), "{...item}": True}
            yield from (f"{indent}{{{name}.map((item, index) => (", *self.lines(call, indent + INDENT), f"{indent}))}}")
            return
        if not isinstance(child, HtmlElement) or not child.condition:
            yield from super().lines(child, indent)
            return
        inner = list(super().lines(child, indent + INDENT))
        if len(inner) == 1 and len(inner[0]) + len(child.condition) < WIDTH:
            yield f"{indent}{{{child.condition} && {inner[0].lstrip()}}}"
        else:
            yield from (f"{indent}{{{child.condition} && (", *inner, f"{indent})}}")

    def file(self) -> str:
        body = [f"{INDENT}return (", *self.lines(self.root, INDENT * 2), f"{INDENT});", "}"]
        component = self.component
        if not component:
            head = f"export default function {self._page_name}() {{"
            return paragraphs([*self.imports(), f'import "{self.home}/theme.css";'], self.list_data(), [head, *body])
        types = [*self.prop_types(), *(f"{name}?: ReactNode;" for name in component.slots)]
        types += ["className?: string;"] * component.takes_class
        defaults = {"className": '""', "variant": js_string(next(iter(component.variants), ""))}
        names = [re.split(r"\??:", line)[0] for line in types]
        parameters = ", ".join(f"{name} = {defaults[name]}" if name in defaults else name for name in names)
        head = f"export function {component.name}({f'{{ {parameters} }}: Props' if types else ''}) {{"
        imports = ['import type { ReactNode } from "react";'] * bool(component.slots) + self.imports()
        props = ["type Props = {", *(INDENT + line for line in types), "};"] if types else []
        return paragraphs(imports, self.variant_table(), props, [head, *body])


def print_react(page: CodePage, components: list[CodeComponent], with_ids: bool) -> tuple[dict[str, str], str]:
    """The files, the entry first, and the folder of the assets."""
    folder, rules = folder_of(page), ClassNames(page)
    files = {f"{page.name}.tsx": _ReactPrinter(page, None, with_ids, rules).file()}
    for component in components:
        files[f"{folder}/{component.name}.tsx"] = _ReactPrinter(page, component, with_ids, rules).file()
    tags = tags_in([page.root, *(component.root for component in components)])
    classes = [*shared_rules(page, tags, "." + scope_of(page), with_reset=False), *rules.take_rules()]
    layered = ["@layer components {\n" + textwrap.indent("\n".join(classes), INDENT) + "}\n"] if classes else []
    files[f"{folder}/theme.css"] = "\n".join([_LAYERS, *variable_rules(page), *layered])
    suffixes = sorted({name.rpartition(".")[2] for name in page.assets} | {"css"})
    declarations = "".join(f'declare module "*.{suffix}";\n' for suffix in suffixes)
    files[f"{folder}/assets.d.ts"] = "// Not needed if your bundler's types declare these.\n" + declarations
    return files, f"{folder}/assets"
