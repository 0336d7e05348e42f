"""Finds layers in a captured page."""

import functools

from figloop.web.capture import capture
from figloop.web.page import open_page
from figloop.web.source import Source
from tests.support.web_pages import OWN


@functools.cache
def measured(name):
    with open_page(Source.of({"path": str(OWN / f"{name}.html")}), 1440) as page:
        return capture(page)


def layer_of(result, selector):
    return next(
        layer for layer in result.design.walk() if getattr(result.origins.get(layer.id), "selector", 0) == selector
    )


def specimen(selector):
    return layer_of(measured("specimens"), selector)


def words_in(layer):
    return [one.text.characters for one in layer.walk() if one.text]


def text_of(result, start):
    return next(layer for layer in result.design.walk() if layer.text and layer.text.characters.startswith(start))
