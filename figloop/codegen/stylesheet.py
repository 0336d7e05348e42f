"""CSS text: class names from layer names, and each distinct rule once."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from figloop.codegen.tree import BELOW, CodePage, HtmlElement, Style
from figloop.codegen.values import kebab, words
from figloop.css.names import UniqueNames

_CONTROLS = "button, input, select, textarea"
_NO_BOX = {"margin": "0", "padding": "0", "border": "0"}
# The CSS reset: selectors, each with what undoes the browser's own styles there.
_RESETS: tuple[tuple[str, Style], ...] = (
    ("h1, h2, h3, h4, h5, h6, p, ul, ol, hr", {**_NO_BOX, "font": "inherit"}),
    ("ul, ol", {"list-style": "none"}),
    ("a", {"color": "inherit", "text-decoration": "none"}),
    (_CONTROLS, {**_NO_BOX, "background": "none", "color": "inherit", "font": "inherit", "text-rendering": "inherit"}),
    ("img", {"display": "block"}),
)
_AFTER_TAILWIND = ((_CONTROLS, {"text-rendering": "inherit"}), ("img", {"max-width": "none"}))
_Declarations = frozenset[tuple[str, str]]
_STATE_NOT_DESIGNED = "input[checked]:not(:checked), input:not([checked]):checked"


def rule(selectors: Iterable[str], style: Style) -> str:
    selectors = list(selectors)
    blocks: dict[str, list[str]] = {"": []}  # by pseudo-element or breakpoint
    for key, value in style.items():
        pseudo, _, name = key.rpartition(" ")
        if name[0] != "@":
            blocks.setdefault(pseudo, []).append(f"  {name}: {value};\n")
    return "\n".join(_block(selectors, prefix, lines) for prefix, lines in blocks.items() if lines)


def _block(selectors: list[str], prefix: str, lines: list[str]) -> str:
    if prefix.startswith(BELOW):
        return f"@media (width < {prefix[1:]}px) {{\n{textwrap.indent(_block(selectors, '', lines), '  ')}}}\n"
    return ",\n".join(selector + prefix for selector in selectors) + " {\n" + "".join(lines) + "}\n"


def shared_rules(page: CodePage, tags: set[str], scope: str, with_reset: bool = True) -> list[str]:
    """What all of a page's files rely on. `scope` is a selector that keeps the reset to the design; or empty."""

    def within(selectors: str) -> list[str]:
        return [f":where({scope}, {scope} *):where({selectors})" if scope else selectors]

    base = page.inherited if scope else {"margin": "0", **page.inherited}
    rules = [rule([scope or "body"], base)] if base else []
    if with_reset:
        everything = [f":where({scope}, {scope} *)"] if scope else ["*"]
        rules.append(rule(everything, {"box-sizing": "border-box"}))
    resets = _RESETS if with_reset else _AFTER_TAILWIND
    rules += [rule(within(names), style) for names, style in resets if tags.intersection(names.split(", "))]
    if "button" in tags:
        rules.append(rule(within("button"), {"text-align": "inherit", "cursor": "pointer"}))
    if "bare-field" in page.classes:
        rules.append(rule([".bare-field::placeholder"], {"color": "inherit", "opacity": "1"}))
    if "choice" in tags:
        # The design shows a checkbox in one state only; the browser draws the other.
        rules.append(
            rule(within(_STATE_NOT_DESIGNED), {"appearance": "auto !important", "accent-color": "currentColor"})
        )
    return rules + [rule([f".{name}"], style) for name, style in page.classes.items()]


def variable_rules(page: CodePage) -> list[str]:
    """Declares variables without specificity, so that a project's own token file wins."""
    return [rule([":where(:root)"], dict(sorted(page.variables.items())))] if page.variables else []


def tags_in(roots: Iterable[HtmlElement]) -> set[str]:
    """The tags in use, and "choice" if there is a checkbox or a radio button."""
    elements = [element for root in roots for element in root.walk()]
    return {element.tag for element in elements} | {"choice" for element in elements if "checked" in element.attributes}


def shared_classes(style: Style) -> list[str]:
    return [value for name, value in style.items() if name[0] == "@"]


class ClassNames:
    """Gives each layer name and rule one class, across all files of a page."""

    def __init__(self, page: CodePage) -> None:
        self._known: dict[tuple[str, str, _Declarations], list[tuple[str, str, Style]]] = {}
        self._first: dict[str, tuple[str, Style]] = {}  # the class and rule of a component's first instance
        self._taken = {*page.classes, scope_of(page)}
        self._numbered = UniqueNames(self._taken)
        self._rules: dict[_Declarations, tuple[Style, dict[str, None]]] = {}

    def of(self, element: HtmlElement, style: Style, variant: str = "") -> list[str]:
        own = {name: value for name, value in style.items() if name[0] != "@"}
        if not own:
            return shared_classes(style)
        is_generic = not element.origin and len(words(element.name)) == 1
        key = kebab(element.name) + variant, element.owner if is_generic else "", frozenset(own.items())
        if key not in self._known:
            self._known[key] = self._new_classes(element, own, variant)
        for _, selector, declarations in self._known[key]:
            self._rules.setdefault(frozenset(declarations.items()), (declarations, {}))[1][selector] = None
        return [*(name for name, _, _ in self._known[key]), *shared_classes(style)]

    def _new_classes(self, element: HtmlElement, own: Style, variant: str) -> list[tuple[str, str, Style]]:
        """New classes, each with its selector and rule. An instance much like the first gets a modifier class."""
        name = kebab(element.name)
        owner = kebab(element.owner) if element.owner else ""
        qualified = name if not owner or name.startswith(owner) else f"{owner}-{name}"
        if name == owner and not element.origin and not variant and name in self._taken:
            qualified += "-text" if element.is_inline else "-content"
        if variant:
            choices = [f"{qualified}--{kebab(variant)}"]
        elif not element.origin:
            choices = [name, qualified] if "-" in name else [qualified]
        else:
            values = [kebab(value) for value in element.origin.variant.values() if value.lower() != "default"]
            base, inherited = self._first.get(name, ("", {}))
            changes = {key: value for key, value in own.items() if inherited.get(key) != value}
            if base and inherited.keys() <= own.keys() and len(changes) * 2 <= len(own):
                modifier = self._claim([f"{base}--{value}" for value in (*values[:1], owner or "alt")])
                return [(base, f".{base}", inherited), (modifier, f".{base}.{modifier}", changes)]
            choices = [name, *(f"{name}-{value}" for value in values[:1]), qualified]
        chosen = self._claim(choices)
        if element.origin:
            self._first.setdefault(name, (chosen, own))
        return [(chosen, f".{chosen}", own)]

    def _claim(self, choices: list[str]) -> str:
        chosen = self._numbered.claim(next((choice for choice in choices if choice not in self._taken), choices[-1]))
        self._taken.add(chosen)
        return chosen

    def take_rules(self) -> list[str]:
        """The rules used since the last call."""
        rules = [rule(selectors, style) for style, selectors in self._rules.values()]
        self._rules = {}
        return rules


def scope_of(page: CodePage) -> str:
    """The class on the page's root that keeps global rules to the design."""
    return kebab(page.name) + "-design"
