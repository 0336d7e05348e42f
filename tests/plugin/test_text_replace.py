"""New words for text that has styled ranges."""

import random

import pytest

from tests.support.building import assert_all_or_nothing, build, edit, runs, value


@pytest.mark.parametrize(
    ("content", "wanted", "bold"),
    [
        ("<b>$9</b> per month", "$19 per year", ["$19"]),
        ("😀 <b>a</b> 😀 b", "😁 a 😀 b", ["a"]),
        ("<b>Note:</b> this is the old text", "Something else entirely", []),
        ("Only <b>3 seats left</b> for you", "Just 2 seats remain for us", ["2 seats remain"]),
        ("By <b>Alexandra Smith</b>", "Posted yesterday at noon", []),
        ("Read <b>all</b> terms", "Install it, or tall ones", []),
        ("<b>10</b> seats", "Over 2100 people", []),
        ("Add a <b>seat</b> now", "Add two seats now", ["seats"]),
        ("<b>O</b>nce upon a time", "Only upon a time", ["O"]),
        ("残り<b>三席</b>です", "あと三席だけ", ["三席"]),
    ],
)
def test_styles_stay_with_their_words(live, content, wanted, bold):
    text = build(live, f"<text>{content}</text>")["id"]
    assert_all_or_nothing(live, "figma_edit", nodeId=text, set={"text": wanted})
    found = runs(live, text, "fontWeight")
    assert "".join(words for words, _ in found) == wanted
    assert [words for words, weight in found if weight == 700] == bold


@pytest.mark.parametrize(
    ("content", "wanted", "linked"),
    [
        ("Read <a>the terms</a> now", "Something else entirely", []),
        ("Go <a>here</a> now", "Nowhere is there now", []),
        ("Read <a>the terms</a>", "Something else entirely", []),
        ("I accept the <a>Terms and Conditions</a>", "Send me the weekly newsletter", []),
        ("I accept the <a>Terms and Conditions</a>", "I accept the house rules", ["house rules"]),
    ],
)
def test_a_link_does_not_spread_to_unrelated_words(live, content, wanted, linked):
    text = build(live, f"<text>{content.replace('<a>', '<a href=https://a.example>')}</text>")["id"]
    edit(live, text, {"text": wanted})
    assert [words for words, link in runs(live, text, "hyperlink") if link] == linked


def test_any_new_words_come_out_exactly(live):
    pieces = random.Random(5)
    words = ["a", "bb", "cat", " ", " ", "\n", "😀", "😁", "é"]
    for _ in range(60):
        parts = ["".join(pieces.choices(words, k=pieces.randint(1, 4))).replace("\n", "<br/>") for _ in range(3)]
        text = build(live, "<text>x{}<b>{}</b>{}x</text>".format(*parts))["id"]
        wanted = "".join(pieces.choices(words, k=pieces.randint(1, 12)))
        edit(live, text, {"text": wanted})
        assert value(live, text, "n.characters") == wanted
