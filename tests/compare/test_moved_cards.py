"""Cards that differ only in a name are compared as wholes."""

from tests.support.harness import require_browser

ABOUT = "You can write details about one of your team here. You can say more about what they do, and add some links."
CARD = f"<div class=card><h4>{{}}</h4><p>{ABOUT}</p><div class=dots>{{}}</div></div>"
CARDS = "".join(CARD.format(name, "<b></b>" * dots) for name, dots in (("Romina", 3), ("Ryan", 2), ("Eva", 3)))
PAGE = f"""<!doctype html><style>body {{ margin: 0; font: 17px/27px Inter; text-align: center }}
.team {{ display: flex; gap: 30px; padding: 0 85px }} .card {{ flex: 1 }}
.dots {{ display: flex; gap: 6px; justify-content: center }} b {{ width: 38px; height: 38px; background: red }}
</style><h2>Our team</h2><div class=team>{CARDS}</div><h2>Work with us</h2>"""


def test_what_cards_have_in_common_moves_with_its_card(live):
    require_browser()
    root = live.call("figma_import", html=PAGE).json["id"]

    def differences_after(edit):
        live.eval(f'const team = figma.currentPage.findOne((n) => n.name === "Team"); {edit}')
        found = live.call("figma_compare", nodeId=root, html=PAGE).json["differences"]
        return sorted((one["name"], one["property"]) for one in found)

    assert differences_after("team.insertChild(0, team.children[1])") == [("Card", "order")]
    added = differences_after("team.appendChild(team.children[2].clone())")
    assert added[:2] == [("Card", "missing"), ("Card", "order")]
    assert [one[1] for one in added[2:]] == ["height"]  # in four narrower cards the words take more lines
