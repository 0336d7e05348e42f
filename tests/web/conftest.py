"""The browser that the tests of a capture share."""

import pytest

from figloop.web.capture import arrange, capture
from figloop.web.page import open_page
from figloop.web.source import Source


@pytest.fixture(scope="module")
def arranged():
    """Imports HTML, in one browser for all tests."""
    with open_page(Source.of({"html": "<body>Blank"}), 800) as page:

        def run(html, selector=None):
            page._pipe.restart_clock()
            document = f"<!doctype html><body style='margin:0;font:16px/24px Arial'>{html}"
            page.send("Page.setDocumentContent", {"frameId": page.frame_id, "html": document})
            result = capture(page, selector)
            arrange(result)
            return result

        yield run
