"""Properties that a read prints, and that nothing can set."""

import pytest

from tests.support.building import build, read, value
from tests.support.editing import apply, refused, replaced


@pytest.mark.parametrize("given", [{"features": "tnum"}, {"bounds": "0 0 9 9"}, {"css": "color: red"}])
def test_setting_one_is_refused(live, given):
    layer = build(live, "<text>12</text>")["id"]
    assert "only informs" in refused(live, nodeId=layer, set={"size": 20, **given})["message"]


def test_edited_markup_may_repeat_one_but_not_change_it(live):
    layer = build(live, "<column x=5 y=5><text>12</text></column>")["id"]
    markup = read(live, layer, fields=["all", "bounds"])
    for old, new in (('bounds="5 5', 'bounds="90 5'), (">12<", " features=tnum>12<")):
        assert "only informs" in refused(live, markup=replaced(markup, old, new))["message"]
    apply(live, replaced(markup, ">12<", ">13<"))
    assert value(live, layer, "n.children[0].characters") == "13"


def test_a_build_says_that_features_were_left_out(live):
    assert "OpenType" in build(live, "<text features=tnum>12</text>")["warnings"][0]
