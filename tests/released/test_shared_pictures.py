"""A snapshot that lists no pictures gets those of its folder's mapping.json only if they are its own."""

import json
import shutil

import pytest

from figloop.design.shared_pictures import foreign_pictures
from figloop.design.snapshot import read_snapshot
from tests.released.make import SAVED
from tests.support.harness import recorded

TRIANGLE = "M 0 0 L 24 0 L 12 24 Z"
# As Figma writes it: in the frame's coordinates, with H and V, and ending where it began.
FIGMAS_SVG = (
    '<svg width="24" height="24" viewBox="0 0 24 24" fill="none"><path d="M2 1H26L14 25L2 1Z" fill="#0055FF"/></svg>'
)
OTHER_ICONS = {
    "outline": lambda icon, vector: vector["vectorPaths"][0].update(data="M 0 24 L 24 24 L 12 0 Z"),
    "colour": lambda icon, vector: vector["fills"][0]["color"].update(r=1),
    "size": lambda icon, vector: [icon[f"absolute{box}"].update(width=40) for box in ("BoundingBox", "RenderBounds")],
    "merged": lambda icon, vector: vector.update(type="BOOLEAN_OPERATION"),
    "merged and name": lambda icon, vector: (vector.update(type="BOOLEAN_OPERATION"), icon.update(name="Close")),
    "nothing": lambda icon, vector: None,
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAVED / "export", tmp_path / "exports")


def other_file(folder, differs, is_rest=False, name="other.json"):
    """A snapshot of another Figma file, whose layer ids are those of card.json."""
    export = json.loads((SAVED / "export" / "card.json").read_bytes())
    _, icon, photo = export["document"]["children"]
    OTHER_ICONS[differs](icon, icon["children"][0])
    photo["fills"][0]["imageRef"] = "f" * 40
    export["fileTag"], export["document"]["name"] = name, name
    if is_rest:
        del icon["children"][0]["vectorPaths"]
        export = {"nodes": {"1:9": {"document": export["document"]}}}
    (folder / name).write_text(json.dumps(export), encoding="utf-8")
    return folder / name


def generated(offline, snapshot):
    """The assets' bytes, and the notes."""
    out = snapshot.parent.parent / snapshot.stem
    notes = offline.call("figma_code", snapshot=str(snapshot), out=str(out)).json["notes"]
    return b"".join(file.read_bytes() for file in (out / "assets").iterdir()), " ".join(notes)


@pytest.mark.parametrize("has_owner", [True, False])
@pytest.mark.parametrize(
    ("differs", "is_rest"), [("outline", False), ("colour", False), ("size", False), ("colour", True), ("size", True)]
)
def test_another_exports_icon_and_photo_are_left_out(offline, folder, differs, is_rest, has_owner):
    if not has_owner:
        (folder / "card.json").unlink()
    assets, notes = generated(offline, other_file(folder, differs, is_rest))
    assert b"clip-path" not in assets.partition(TRIANGLE.encode())[0][-120:] and b"PNG" not in assets
    assert "left out" in notes and "1:12" in notes and "1:13" in notes
    if has_owner:
        assets, notes = generated(offline, folder / "card.json")
        assert TRIANGLE.encode() in assets and b"PNG" in assets and not notes


def test_a_rest_reply_that_cannot_be_told_apart_leaves_the_picture_to_the_export(offline, folder):
    shutil.rmtree(folder / "images")
    assets, notes = generated(offline, other_file(folder, "nothing", is_rest=True))
    assert TRIANGLE.encode() not in assets and "belong to card.json" in notes
    assert foreign_pictures(read_snapshot(folder / "card.json")) == {}


def test_two_equal_claims_are_named_and_a_copy_is_no_rival(offline, folder):
    shutil.rmtree(folder / "images")
    (folder / "card.json").unlink()
    first = other_file(folder, "nothing", is_rest=True, name="first.json")
    shutil.copy(first, folder / "copy.json")
    assert foreign_pictures(read_snapshot(first)) == {}
    other_file(folder, "nothing", is_rest=True, name="second.json")
    assets, notes = generated(offline, first)
    assert TRIANGLE.encode() not in assets and "may belong to second.json" in notes


@pytest.mark.parametrize("is_rest", [False, True])
def test_where_no_outline_can_be_compared_the_name_and_the_ids_tell(folder, is_rest):
    shutil.rmtree(folder / "images")
    (folder / "card.json").unlink()
    (folder / "vectors" / "mapping.json").write_text('{"1:12": "icon.svg", "7:7": "more.svg"}', encoding="utf-8")
    (folder / "vectors" / "more.svg").touch()
    assert foreign_pictures(read_snapshot(other_file(folder, "merged", is_rest))) == {}
    assert "1:12" in foreign_pictures(read_snapshot(other_file(folder, "merged and name", is_rest)))


def test_an_outline_is_known_in_figmas_spelling(folder):
    (folder / "vectors" / "icon.svg").write_text(FIGMAS_SVG, encoding="utf-8")
    assert "1:12" in foreign_pictures(read_snapshot(other_file(folder, "outline")))
    assert foreign_pictures(read_snapshot(folder / "card.json")) == {}


@pytest.mark.parametrize(
    "name", ["desktop-home-page", "desktop-shop", "mobile-article", "mobile-pricing", "mobile-product-detail"]
)
def test_a_recorded_page_keeps_every_picture(name):
    design = read_snapshot(recorded(f"sds-{name}/data.json"))
    assert design.vectors and foreign_pictures(design) == {}
