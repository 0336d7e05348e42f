"""Which button submits a form."""

from __future__ import annotations

from figloop.codegen.naming import texts_in
from figloop.codegen.tree import HtmlElement
from figloop.codegen.values import kebab, words

_SUBMITTING = frozenset(
    {
        *("submit", "confirm", "send", "save", "book", "reserve", "pay", "order", "place", "checkout", "register"),
        *("sign", "log", "login", "subscribe", "create", "update", "continue", "next", "finish", "done"),
    }
)
_NOT_SUBMITTING = ("cancel", "reset", "clear", "back", "close")
_BESIDE_FORMS = ("header", "nav")


def mark_submit_buttons(root: HtmlElement) -> None:
    """A form has one: the last button that says so, else its last button, unless that is one of a row of choices."""
    forms = [element for element in root.walk() if element.tag == "form"]
    for form in forms:
        own = _buttons(form)
        chosen = [button for button in own if _verb(button) in _SUBMITTING]
        if not chosen and len(forms) == 1 and not _is_search(form):  # as in a summary beside the form
            chosen = [button for button in _buttons(root) if _verb(button) in _SUBMITTING]
            if chosen:
                form.attributes["id"] = chosen[-1].attributes["form"] = kebab(form.name)
        others = [button for button in own if _verb(button) not in ("", *_NOT_SUBMITTING)]
        if not chosen and others and not _is_choice(others[-1], others):
            chosen = others
        if chosen:
            chosen[-1].attributes["type"] = "submit"


def _is_search(form: HtmlElement) -> bool:
    fields = [element for element in form.walk() if element.tag in ("input", "textarea", "select")]
    hints = (str(field.attributes.get(name, "")) for field in fields for name in ("type", "placeholder"))
    return len(fields) == 1 and any("search" in words(hint) for hint in hints)


def _buttons(element: HtmlElement) -> list[HtmlElement]:
    if element.tag == "button":
        return [element]
    return [button for child in element.elements() if child.tag not in _BESIDE_FORMS for button in _buttons(child)]


def _verb(button: HtmlElement) -> str:
    texts = texts_in(button.layer) if button.layer else []
    return words(texts[0].text.characters)[0] if texts and texts[0].text else ""


def _is_choice(button: HtmlElement, buttons: list[HtmlElement]) -> bool:
    parents = [each.layer and each.layer.parent for each in buttons]
    return _verb(button)[0].isdigit() or parents.count(button.layer and button.layer.parent) > 1
