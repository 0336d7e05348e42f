"""figma_export, with the real plugin in the rig."""

import json
import re
from pathlib import Path

import pytest

from figloop.core.pictures import pixel_size
from figloop.design.snapshot import read_snapshot


def frame(live, width=100, height=50, extra=""):
    return live.rig.person(f"const f = figma.createFrame(); f.resize({width}, {height}); {extra}; return f.id")


@pytest.mark.parametrize(
    ("format", "start"), [("png", b"\x89PNG"), ("jpg", b"\xff\xd8"), ("svg", b"<svg"), ("pdf", b"%PDF"), ("json", b"{")]
)
def test_each_format_reaches_the_disk(live, format, start):
    answer = live.call("figma_export", nodeId=frame(live), format=format.upper())
    data = Path(answer.json["files"][0]["path"]).read_bytes()
    assert data.startswith(start)
    assert answer.pictures == ([data] if format in ("png", "jpg") else [])
    assert answer.texts[1:] == ([data.decode()] if format in ("svg", "json") else [])


def test_scale_and_largest_side(live):
    layer = frame(live)
    assert pixel_size(live.call("figma_export", nodeId=layer, scale=2, format="jpg").pictures[0]) == (200, 100)
    [file] = live.call("figma_export", nodeId=layer, scale=4, maxSide=50).json["files"]
    assert (file["width"], file["height"], file["scale"]) == (50, 25, 0.5)


def test_a_very_tall_frame_is_whole_on_disk_and_small_inline(live):
    answer = live.call("figma_export", nodeId=frame(live, 1440, 20_000))
    assert pixel_size(Path(answer.json["files"][0]["path"]).read_bytes()) == (1440, 20_000)
    assert 1990 <= max(pixel_size(answer.pictures[0])) <= 2000


def test_the_selection_is_the_default(live):
    live.rig.person("figma.currentPage.selection = []")
    assert live.error("figma_export")["code"] == "NO_SELECTION"
    layer = frame(live, extra="figma.currentPage.selection = [f]")
    assert live.call("figma_export").json["files"][0]["id"] == layer


def test_a_hidden_layer_is_reported_beside_the_others(live, tmp_path):
    shown, hidden = frame(live), frame(live, extra="f.visible = false")
    assert live.error("figma_export", nodeId=hidden)["code"] == "EXPORT_FAILED"
    answer = live.attempt("figma_export", nodeId=[shown, hidden], out=str(tmp_path))
    assert answer.is_error
    assert ([file["id"] for file in answer.json["files"]], answer.json["failed"][0]["id"]) == ([shown], hidden)


def test_a_json_export_reads_back_as_a_snapshot_with_its_pictures(live, tmp_path):
    layer = frame(live, extra="f.appendChild(figma.createStar())")
    out = tmp_path / "design.json"
    live.call("figma_export", nodeId=layer, out=str(out), pictures=True)
    assert live.call("figma_metadata", snapshot=str(out)).text == live.call("figma_metadata", nodeId=layer).text
    [file] = json.loads(out.read_bytes())["pictures"]["vectors"].values()
    assert (tmp_path / "vectors" / file).read_bytes().startswith(b"<svg")


@pytest.mark.parametrize(("format", "read_as"), [("markup", "markup"), ("markup-json", "json")])
def test_a_read_is_saved_with_its_options(live, tmp_path, format, read_as):
    options = {"nodeId": frame(live, extra="f.appendChild(figma.createStar())"), "fields": "bounds"}
    expected = live.call("figma_metadata", format=read_as, **options).text + "\n"
    for out in ({"out": str(tmp_path / "read")}, {"out": str(tmp_path)}, {}):
        path = live.call("figma_export", format=format, **options, **out).json["path"]
        assert re.sub(r" rev=\w+", "", Path(path).read_text(encoding="utf-8")) == re.sub(r" rev=\w+", "", expected)
    assert "markup" in live.error("figma_export", format="png", **options)["hint"]


def test_the_tools_that_only_read_say_so_and_name_the_call_that_writes(offline, tmp_path):
    hints = {tool["name"]: tool["annotations"] for tool in offline.request("tools/list")["result"]["tools"]}
    assert hints["figma_metadata"]["readOnlyHint"] and hints["figma_library"]["readOnlyHint"]
    assert "figma_export" in offline.error("figma_metadata", out=str(tmp_path / "read.txt"))["hint"]
    assert "import_by_key" in offline.error("figma_library", key="0" * 40)["hint"]


def icons_of(path):
    return {layer: file.read_bytes() for layer, file in read_snapshot(Path(path)).vectors.items()}


def test_exports_in_one_folder_keep_their_own_pictures(live, tmp_path):
    icon = "const icon = figma.create{}(); icon.name = 'Icon'; f.name = 'Card'; f.appendChild(icon)"
    layers = [frame(live, 400, 400, icon.format(shape)) for shape in ("Star", "Polygon")]
    first = live.call("figma_export", nodeId=layers[0], out=str(tmp_path / "a.json"), pictures=True).json["files"][0]
    star = icons_of(first["path"])
    live.call("figma_export", nodeId=layers[1], out=str(tmp_path / "b.json"), pictures=True)
    polygon = icons_of(tmp_path / "b.json")
    assert len({*star.values(), *polygon.values()}) == 2
    both = live.call("figma_export", nodeId=layers, format="json", out=str(tmp_path), pictures=True).json
    assert [icons_of(file["path"]) for file in both["files"]] == [star, polygon] and both["pictures"] == 2

    live.eval(f"(await helpers.node('{next(iter(star))}')).pointCount = 9")
    live.call("figma_export", nodeId=layers[0], out=str(tmp_path / "b.json"), pictures=True, overwrite=True)
    assert icons_of(first["path"]) == star != icons_of(tmp_path / "b.json")


def test_an_export_without_pictures_gets_no_other_exports_icon(live, tmp_path):
    layer = frame(live, extra="f.appendChild(figma.createStar())")
    live.call("figma_export", nodeId=layer, out=str(tmp_path / "with.json"), pictures=True)
    (tmp_path / "vectors" / "other.svg").write_text("<svg/>", encoding="utf-8")
    (tmp_path / "vectors" / "mapping.json").write_text(json.dumps({layer: "other.svg"}), encoding="utf-8")
    live.call("figma_export", nodeId=layer, out=str(tmp_path / "without.json"))
    assert icons_of(tmp_path / "without.json") == {} and icons_of(tmp_path / "with.json")[layer] != b"<svg/>"


def test_markup_goes_into_a_folder_that_does_not_exist_yet(live, tmp_path):
    saved = live.call("figma_export", nodeId=frame(live), format="markup", out=f"{tmp_path}/reads/").json
    assert Path(saved["path"]) == tmp_path / "reads" / "Frame.txt"
