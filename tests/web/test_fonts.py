"""Which of the file's fonts an imported text gets."""

import pytest

from figloop.design.model import Design, Font, Layer, Run, Text
from figloop.web.fonts import replace_missing_fonts
from figloop.web.imported import Imported


@pytest.mark.parametrize(
    "asked, installed, used",
    [
        ("Inter", ["Inter", "Inter Variable"], "Inter"),
        ("Inter Variable", ["Inter", "Inter Variable"], "Inter Variable"),
        ("__Inter_1a2b3c", ["Inter", "Inter Variable"], "Inter"),
        ("Menlo", ["Inter", "Roboto Mono Variable"], "Roboto Mono Variable"),
        ("Arial", ["Inter", "HelveticaNeue"], "HelveticaNeue"),
    ],
)
def test_a_family_is_found_under_each_of_its_spellings(asked, installed, used):
    font = Font(family=asked)
    layer = Layer("1:1", "TEXT", "Hi", text=Text("Hi", font, (Run("Hi", font),)))
    replace_missing_fonts(Imported(Design([layer])), installed)
    assert layer.text.font.family == used
