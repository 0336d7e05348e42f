"""An imported page follows the variables that its CSS names, in every part that Figma can bind."""

import re

import pytest

from tests.support.harness import require_browser

# Two tokens have the brand's value, so only the name in the CSS can tell which one is meant.
TOKENS = ":root { --brand: #0f766e; --ok: #0f766e; --deep: #115e59; --round: 6px; --face: Inter, serif }"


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
        ("p { font-family: var(--face); font-weight: 600 }", "font=$face"),
        ("body { p { &:first-of-type { background: var(--brand) } } }", "fill=$brand"),
        ("p { @media (width > 1px) { background: var(--ok) } }", "fill=$ok"),
        ("p { &::before { content: ''; width: 40px; background: var(--brand) } }", "fill=$brand"),
    ],
)
def test_decorations_are_bound(branded, css, bound):
    html = f"<style>{TOKENS} p, b {{ display: flex; margin: 9px }} {css}</style><p><b>Book</b></p>"
    root = branded.call("figma_import", html=html).json["id"]
    markup = branded.call("figma_metadata", nodeId=root).text
    assert bound in markup and "#0f766e" not in markup.replace("(#0f766e)", "")


def test_paint_that_passes_from_cells_to_their_row_stays_bound(branded):
    cells = "th { background: var(--brand) } td { border-top: 1px solid var(--ok) }"
    html = f"<style>{TOKENS} {cells}</style><table cellspacing=0><tr><th>Day<th>Fee<tr><td>Monday<td>45</table>"
    markup = branded.call("figma_metadata", nodeId=branded.call("figma_import", html=html).json["id"]).text
    assert "fill=$brand" in markup and "stroke=$ok" in markup


@pytest.mark.parametrize("shade", ["color-mix(in srgb, var(--ok) 25%, white)", "rgb(from var(--ok) r g b / 50%)"])
def test_a_colour_that_is_computed_from_a_variable_is_reported(branded, shade):
    html = f"<style>{TOKENS}</style><p style='color:var(--brand);box-shadow:0 0 0 3px {shade}'>Book"
    assert "will not follow them: --ok." in " ".join(branded.call("figma_import", html=html).json["notes"])


def test_a_page_gives_its_own_tokens_and_an_import_says_how(open_live, tmp_path):
    require_browser()
    live, page = open_live(), tmp_path / "page.html"
    page.write_text(f"<title>Don't</title><STYLE>{TOKENS}</STYLE><p style='color:var(--ok)'>It's {{ booked")
    assert "import_tokens" in " ".join(live.call("figma_import", path=str(page)).json["notes"])
    assert live.command("import_tokens", path=str(page))["variables created"] == 5
    answer = live.call("figma_import", path=str(page)).json
    assert "import_tokens" not in " ".join(answer["notes"])
    assert "color=$ok" in live.call("figma_metadata", nodeId=answer["id"]).text


LENGTHS = ":root { --gap: 24px; --radius: 12px }"
TILES = "<b></b><b></b><b></b>"


@pytest.fixture
def spaced(open_live):
    """Gives the markup of an imported page, in a file with one variable for space and one for corners."""
    require_browser()
    live = open_live()
    live.command("import_tokens", text=LENGTHS)

    def run(body, **more):
        tile = "b { display: block; width: 40px; height: 24px; background: red }"
        html = f"<style>{LENGTHS} {tile} main {{ background: #eee; font: 16px Inter }}</style>{body}"
        answer = live.call("figma_import", html=html, **more).json
        answer = live.call("figma_import", path=answer["path"]).json if more else answer
        return live.call("figma_metadata", nodeId=answer["id"]).text

    return run


@pytest.mark.parametrize(
    "body",
    [
        f"<main style='padding:20px;border:1px solid;border-left:4px solid teal'>{TILES}</main>",
        f"<main style='padding:12px'><div style='padding:12px'>{TILES}</div></main>",
        f"<style>b + b {{ margin-top: 24px }}</style><main>{TILES}</main>",
        f"<style>b {{ margin: 0 4px }}</style><main style='display:flex;gap:16px'>{TILES}</main>",
        f"<style>b {{ border-radius: 999px }}</style><main>{TILES}</main>",
    ],
)
def test_a_computed_length_is_not_bound_for_its_value(spaced, body):
    assert "$" not in spaced(body)


def test_a_saved_import_knows_which_lengths_were_computed(spaced, tmp_path):
    markup = spaced("<main style='padding:24px'><b style='margin-bottom:24px'></b><b></b></main>", out=str(tmp_path))
    assert "gap=24" in markup and "padding=$gap" in markup


@pytest.mark.parametrize(
    "body, bound",
    [
        (f"<main style='padding:24px;border:4px solid'>{TILES}</main>", "padding=$gap"),
        (f"<main><div style='padding:24px'>{TILES}</div></main>", "padding=$gap"),
        (f"<main style='border-radius:12px'>{TILES}</main>", "radius=$radius"),
        (f"<main style='padding:5px'><div style='display:flex;gap:24px'>{TILES}</div></main>", "gap=$gap"),
        (f"<main style='display:grid;grid-template-columns:40px 90px;gap:7px 24px'>{TILES * 2}</main>", "$gap"),
        (
            "<main style='display:flex'><p style='display:flex;gap:24px;margin:0'><b></b><a>Inbox</a></p>"
            "<b style='margin-left:auto'></b></main>",
            "gap=$gap",
        ),
    ],
)
def test_a_declared_length_is_bound_for_its_value(spaced, body, bound):
    assert bound in spaced(body)


def test_a_gap_from_a_variable_does_not_make_up_for_rounded_text(spaced):
    links = "".join(f"<a>{word}</a>" for word in ("Appointments", "Doctors", "Hours", "Fees", "News", "Contact"))
    row = "display:flex;gap:var(--gap)"
    markup = spaced(f"<main style='{row}'><b></b><nav style='{row};margin-left:auto'>{links}</nav><b></b></main>")
    assert set(re.findall(r"gap=([$\w.]+)", markup)) - {"auto"} == {"$gap"}


SHAPES = "<rect x=3 y=3 width=9 height=9 {0} /><circle cx=18 cy=18 r=4 {0} />"


@pytest.mark.parametrize(
    "own, inside",
    [
        ("fill=none stroke='var(--ok)'", SHAPES.format("")),
        ("fill='var(--ok, red)'", SHAPES.format("")),
        ("color='var(--ok)'", SHAPES.format("fill=currentColor")),
        ("fill=none", SHAPES.format("stroke='var(--ok)'")),
        ("", SHAPES.format("style='fill:var(--ok)'")),
        ("", "<path d='M0 0H24V24Z' fill='var(--ok)' />"),
    ],
)
def test_the_paints_of_an_svg_are_bound(branded, own, inside):
    html = f"<style>{TOKENS}</style><p>Book <svg width=24 height=24 {own}>{inside}</svg>"
    root = branded.call("figma_import", html=html).json["id"]
    names = branded.rig.person(f"""
        const shapes = (await figma.getNodeByIdAsync("{root}")).findAll((one) => one.type !== "TEXT" && !one.children);
        const paints = shapes.flatMap((one) => [...one.fills, ...one.strokes]);
        const ids = paints.map((paint) => (paint.gradientStops?.[0] ?? paint).boundVariables?.color?.id);
        return Promise.all(ids.map(async (id) => id ? (await figma.variables.getVariableByIdAsync(id)).name : ""));
    """)
    assert set(names) == {"ok"}


@pytest.mark.parametrize("stop", ["stop-color='var(--ok)'", "style='stop-color:var(--ok)'"])
def test_a_stop_of_an_svg_is_bound(branded, stop):
    """The rig imports no gradient from an SVG, so only the reply can tell."""
    ramp = f"<linearGradient id=ramp><stop {stop} /><stop offset=1 stop-color=red /></linearGradient>"
    html = f"<style>{TOKENS}</style><svg width=24 height=24>{ramp}{SHAPES.format('fill=url(#ramp)')}</svg>"
    assert "Bound to 1 variables and 0 styles." in branded.call("figma_import", html=html).json["notes"]
