"""Input past a limit is refused before the work that the limit is there to prevent."""

import pytest

from figloop.bridge.agent import Agent
from figloop.core.errors import ToolError
from figloop.markup import syntax
from figloop.markup.parser import parse
from figloop.tools.batch import scope


@pytest.mark.parametrize("wrapper", ["{}", "<frame><svg><svg/></svg><text>It's <b>so</b></text>{}<svg></svg></frame>"])
def test_millions_of_tags_are_refused_before_one_is_read(monkeypatch, wrapper):
    read, scan_tag = [], syntax.scan_tag
    monkeypatch.setattr(syntax, "scan_tag", lambda *arguments: read.append(1) or scan_tag(*arguments))
    with pytest.raises(ToolError, match="100,000 layers"):
        parse(wrapper.format("<rect/>" * 2_800_000))
    assert not read


@pytest.mark.parametrize(
    "holder", ["<!-- {} --><rect/>", "<svg><svg></svg>{}</svg>", '<rect name="{}"/>', "<text>{}</text>"]
)
def test_tags_that_are_no_layers_do_not_count(holder):
    assert len(syntax.scan(holder.format("<rect/>" * 100_001))) == 1


def test_inline_svg_has_the_limit_of_any_svg(offline):
    svg = f"<svg><desc>{'é' * 2_600_000}</desc></svg>"
    for tool, arguments in (("figma_build", {"markup": f"<frame>{svg}</frame>"}), ("figma_place_image", {"svg": svg})):
        assert "over 5 MB" in offline.error(tool, **arguments)["message"]
    assert parse(f"<svg>{'<rect/>' * 150_000}</svg>")[0].svg


@pytest.mark.parametrize("holder", ["[first, Array(3e6)]", "{ first, rows: Array(3000).fill(Array(1000).fill(1)) }"])
def test_a_huge_script_result_is_refused_before_its_values_are_read(live, holder):
    setup = "globalThis.reads = 0; const first = Array(20000).fill({ get seen() { globalThis.reads++ } })"
    assert live.error("figma_eval", code=f"{setup}; return {holder}")["code"] == "UNSERIALISABLE"
    assert live.eval("globalThis.reads") == 0


def test_a_large_result_with_cycles_is_not_taken_for_a_huge_one(live):
    code = "const top = { rows: [] }; for (let i = 0; i < 6000; i++) top.rows.push({ top }); return top"
    assert live.call("figma_eval", code=code).json["tooLarge"]["start"].count("[circular]") > 10


def test_a_batch_does_not_go_through_markup_that_it_has_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("FIGLOOP_HOME", str(tmp_path))
    read = []
    monkeypatch.setattr(scope, "_words", lambda text: read.append(len(text)) or [])
    commands = [{"command": "build", "params": {"markup": "<rect/>" * 200_000}}]
    assert "TOO_LARGE" in Agent(None).call_tool("figma_batch", {"commands": commands}).text
    assert sum(read) < 1000
