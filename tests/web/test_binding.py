"""An imported page follows the variables that its CSS names, in every part that Figma can bind."""

import pytest

from tests.support.harness import require_browser

# Two tokens have the brand's value, so only the name in the CSS can tell which one is meant.
TOKENS = ":root { --brand: #0f766e; --ok: #0f766e; --deep: #115e59; --round: 6px }"


@pytest.fixture(scope="module")
def branded(live):
    require_browser()
    live.command("import_tokens", text=TOKENS)
    return live


@pytest.mark.parametrize(
    "css, bound",
    [
        ("p::before { content: ''; width: 40px; background: var(--brand) }", "fill=$brand"),
        ("::selection, p > ::after { content: ''; width: 9px; border: 2px solid var(--ok) }", "stroke=$ok"),
        ("p::after { content: ''; width: 40px; background: red; border-radius: var(--round) }", "radius=$round"),
        ("p::before { content: 'New'; color: var(--brand) }", "color=$brand"),
        ("p { background: linear-gradient(var(--brand), var(--deep)) }", "$brand(#0f766e), $deep(#115e59)"),
        ("p { background: white; box-shadow: 0 2px 8px var(--brand) }", "0 2 8 $brand"),
        ("p { background: white; box-shadow: 0 0 0 3px var(--brand) }", "stroke=$brand"),
        ("p { background: white; outline: 2px solid var(--brand) }", "stroke=$brand"),
    ],
)
def test_decorations_are_bound(branded, css, bound):
    html = f"<style>{TOKENS} p, b {{ display: flex; margin: 9px }} {css}</style><p><b>Book</b></p>"
    root = branded.call("figma_import", html=html).json["id"]
    markup = branded.call("figma_metadata", nodeId=root).text
    assert bound in markup and "#0f766e" not in markup.replace("(#0f766e)", "")


def test_a_page_gives_its_own_tokens_and_an_import_says_how(open_live, tmp_path):
    require_browser()
    live, page = open_live(), tmp_path / "page.html"
    page.write_text(f"<title>Don't</title><STYLE>{TOKENS}</STYLE><p style='color:var(--ok)'>It's {{ booked")
    assert "import_tokens" in " ".join(live.call("figma_import", path=str(page)).json["notes"])
    assert live.command("import_tokens", path=str(page))["variables created"] == 4
    answer = live.call("figma_import", path=str(page)).json
    assert "import_tokens" not in " ".join(answer["notes"])
    assert "color=$ok" in live.call("figma_metadata", nodeId=answer["id"]).text
