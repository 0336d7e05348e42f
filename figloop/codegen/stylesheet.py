"""CSS text: class names from layer names, and each distinct rule once."""

from __future__ import annotations

from collections.abc import Iterable

from figloop.codegen.tree import AFTER, Element, Page, Style
from figloop.codegen.values import kebab, words
from figloop.tokens.css_names import Names

# The selectors of the elements that need it, and what undoes the browser's own styles there.
_RESETS: tuple[tuple[str, Style], ...] = (
    ("h1, h2, h3, h4, h5, h6, p, ul, ol, hr", {"margin": "0", "padding": "0", "border": "0", "font": "inherit"}),
    ("ul, ol", {"list-style": "none"}),
    ("a", {"color": "inherit", "text-decoration": "none"}),
    (
        "button, input, select, textarea",
        {
            "margin": "0", "padding": "0", "border": "0", "background": "none",
            "color": "inherit", "font": "inherit", "text-rendering": "inherit",
        },
    ),
    ("img", {"display": "block"}),
)
_STATE_NOT_DESIGNED = "input[checked]:not(:checked), input:not([checked]):checked"


def rule(selectors: Iterable[str], style: Style) -> str:
    selectors = list(selectors)
    own = {name: value for name, value in style.items() if not name.startswith(("@", AFTER))}
    after = {name.removeprefix(AFTER): value for name, value in style.items() if name.startswith(AFTER)}
    blocks = [(selectors, own), ([selector + AFTER.strip() for selector in selectors], after)]
    return "\n".join(
        ",\n".join(names) + " {\n" + "".join(f"  {name}: {value};\n" for name, value in block.items()) + "}\n"
        for names, block in blocks
        if block
    )


def shared_rules(page: Page, tags: set[str], scope: str, with_reset: bool = True) -> list[str]:
    """What all of a page's files rely on. `scope` is a selector that keeps the reset to the design; or empty."""

    def within(selectors: str) -> list[str]:
        return [f":where({scope}, {scope} *):where({selectors})" if scope else selectors]

    rules = []
    if with_reset:
        everything = [f":where({scope}, {scope} *)"] if scope else ["*"]
        rules.append(rule(everything, {"box-sizing": "border-box"}))
        rules += [rule(within(names), style) for names, style in _RESETS if tags.intersection(names.split(", "))]
    if "button" in tags:
        rules.append(
            rule(within("button"), {"text-align": "inherit", "text-rendering": "inherit", "cursor": "pointer"})
        )
    if "bare-field" in page.classes:
        rules.append(rule([".bare-field::placeholder"], {"color": "inherit", "opacity": "1"}))
    if "choice" in tags:
        # The design shows a checkbox in one state only; the browser draws the other.
        rules.append(
            rule(within(_STATE_NOT_DESIGNED), {"appearance": "auto !important", "accent-color": "currentColor"})
        )
    return rules + [rule([f".{name}"], style) for name, style in page.classes.items()]


def variable_rules(page: Page) -> list[str]:
    """Without specificity, so that a project's own token file wins."""
    return [rule([":where(:root)"], dict(sorted(page.variables.items())))] if page.variables else []


def tags_in(roots: Iterable[Element]) -> set[str]:
    elements = [element for root in roots for element in root.walk()]
    return {element.tag for element in elements} | {"choice" for element in elements if "checked" in element.attributes}


def shared_classes(style: Style) -> list[str]:
    return [value for name, value in style.items() if name[0] == "@"]


class ClassNames:
    """Gives each layer name and rule one class, across all files of a page."""

    def __init__(self, page: Page) -> None:
        self._known: dict[tuple[str, frozenset[tuple[str, str]]], str] = {}
        self._taken = set(page.classes)
        self._numbered = Names(page.classes)
        self._rules: dict[frozenset[tuple[str, str]], tuple[Style, dict[str, None]]] = {}

    def of(self, element: Element, style: Style, variant: str = "") -> list[str]:
        own = {name: value for name, value in style.items() if name[0] != "@"}
        if not own:
            return shared_classes(style)
        declarations = frozenset(own.items())
        key = kebab(element.name) + variant, declarations
        if key not in self._known:
            self._known[key] = self._new_name(element, variant)
        self._rules.setdefault(declarations, (own, {}))[1]["." + self._known[key]] = None
        return [self._known[key], *shared_classes(style)]

    def _new_name(self, element: Element, variant: str) -> str:
        name, owner = kebab(element.name), kebab(element.owner) if element.owner else ""
        qualified = name if not owner or set(words(owner)) <= set(words(name)) else f"{owner}-{name}"
        if owner and set(words(name)) < set(words(owner)):
            qualified = f"{owner}-{'text' if element.is_inline else 'content'}"
        if variant:
            choices = [f"{qualified}--{kebab(variant)}"]
        elif element.origin:
            values = [kebab(value) for _, value in element.origin.variant if value.lower() != "default"]
            choices = [name, *(f"{name}--{value}" for value in values[:1]), qualified]
        else:
            choices = [qualified]
        chosen = self._numbered.claim(next((choice for choice in choices if choice not in self._taken), choices[-1]))
        self._taken.add(chosen)
        return chosen

    def take_rules(self) -> list[str]:
        """Those used since the last time."""
        rules = [rule(selectors, style) for style, selectors in self._rules.values()]
        self._rules = {}
        return rules
