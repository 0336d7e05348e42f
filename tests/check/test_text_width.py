"""The estimate of text width, against the Inter that the rig measures."""

import pytest

WORDS = [
    "Internationalisation",
    "Größenübersicht",
    "Достопримечательности",
    "КУЛИНАРИЯ",
    "Підтвердження",
    "Ολοκλήρωση",
    "«Œuvres» — €5…",
]


@pytest.mark.parametrize("weight", [400, 700])
@pytest.mark.parametrize("words", WORDS)
def test_text_that_is_cut_is_found_in_any_alphabet_and_text_that_fits_is_not(live, words, weight):
    text = f"<text name=Words size=20 weight={weight} width=hug>{words}</text>"
    built = live.call("figma_build", markup=f"<frame width=400 height=40 clip>{text}</frame>").json
    width = live.eval(f'return (await figma.getNodeByIdAsync("{built["names"]["Words"]}")).width')

    def findings(**change):
        live.call("figma_edit", **change)
        return live.call("figma_check", nodeId=built["id"], rules=["layout"]).json["findings"]

    assert findings(nodeId=built["id"], set={"width": width}) == []
    assert findings(nodeId=built["id"], set={"width": width * 0.9})
    live.call("figma_edit", nodeId=built["id"], set={"width": 400, "height": 200})
    assert findings(nodeId=built["names"]["Words"], set={"width": width}) == []
    if words.isalpha():
        assert findings(nodeId=built["names"]["Words"], set={"width": width * 0.9})
