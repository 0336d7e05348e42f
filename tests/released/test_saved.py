"""What people saved with 0.1.0 still opens whole."""

import hashlib
import json
import shutil
import zipfile

import pytest

from figloop.core.port import configured_port
from tests.released.make import SAVED
from tests.support.standin import plugin_settings


def contents(folder, pattern="*"):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob(pattern) if path.is_file()}


def test_the_home_folder_keeps_its_token_port_and_exports(desk, monkeypatch):
    shutil.copytree(SAVED / "home", desk.home.path)
    monkeypatch.setenv("FIGLOOP_HOME", str(desk.home.path))
    monkeypatch.delenv("FIGLOOP_PORT", raising=False)
    assert configured_port() == 18765
    client, _ = desk.client(), desk.plugin(key="file")
    assert client.eval("1") == ["file", "1"]
    assert plugin_settings(desk.home)["token"] == (SAVED / "home" / "token").read_text(encoding="utf-8")
    assert contents(desk.home.path / "exports") == contents(SAVED / "home" / "exports")
    # Figma holds the imported manifests' paths, and keeps remembered consent under their ids.
    for name, manifest in contents(SAVED / "home", "manifest.json").items():
        then, now = json.loads(manifest), json.loads((desk.home.path / name).read_bytes())
        assert [now[field] for field in ("id", "main", "ui")] == [then[field] for field in ("id", "main", "ui")]


@pytest.mark.parametrize(
    "name", ["export/card.json", "rendered/card.json", "home/exports/First.json", "home/exports/Second.json"]
)
def test_an_export_opens_with_its_pictures(offline, tmp_path, name):
    snapshot = SAVED / name
    markup = offline.call("figma_metadata", snapshot=str(snapshot)).text
    assert all(part in markup for part in ("Hello", 'name="Icon"', 'name="Photo"', "$ground", "padding=16"))
    assert offline.call("figma_code", snapshot=str(snapshot), out=str(tmp_path)).json["notes"] == []
    assert [*contents(tmp_path, "*.png").values()] == [*contents(snapshot.parent / "images", "*.png").values()]
    vectors = snapshot.parent / "vectors"
    [icon] = [
        file
        for layer, file in json.loads((vectors / "mapping.json").read_bytes()).items()
        if f'"{layer}"' in snapshot.read_text(encoding="utf-8")
    ]
    outline = (vectors / icon).read_bytes().split(b' d="')[1].split(b'"')[0]
    assert [outline in svg for svg in contents(tmp_path, "*.svg").values()] == [True]


def test_a_new_export_leaves_an_old_one_in_its_folder_whole(live, tmp_path):
    shutil.copytree(SAVED / "export", tmp_path, dirs_exist_ok=True)
    layer = live.command("build", markup='<frame width=400 height=400><star name="Icon"/></frame>')["id"]
    live.call("figma_export", nodeId=layer, out=str(tmp_path / "new.json"), pictures=True, overwrite=True)
    assert contents(SAVED / "export").items() < contents(tmp_path).items()


@pytest.mark.parametrize("name", ["design.tokens.json", "tokens.css"])
def test_a_token_file_imports_whole(open_live, name):
    live = open_live()
    live.command("import_tokens", path=str(SAVED / name))
    listing = live.call("figma_tokens").text.lower()
    assert all(part in listing for part in ("light", "dark", "#ffffee", "#111122", "{ground}", "space", "12")), listing
    assert "title" in listing or name.endswith(".css")


def test_a_code_folder_is_still_known_as_generated_and_edits_in_it_are_spared(offline, tmp_path):
    arguments = {"snapshot": str(SAVED / "home" / "exports" / "Second.json"), "name": "First"}
    untouched, edited = (shutil.copytree(SAVED / "code", tmp_path / name) for name in ("untouched", "edited"))
    assert "assets/icon.svg" in offline.call("figma_code", out=str(untouched), **arguments).json["replaced"]
    (edited / "assets" / "icon.svg").write_bytes(b"mine")
    assert offline.error("figma_code", out=str(edited), **arguments)["code"] == "FILE_EXISTS"
    assert (edited / "assets" / "icon.svg").read_bytes() == b"mine"


def test_code_that_names_no_frame_is_backed_up_before_it_is_replaced(offline, tmp_path):
    out = shutil.copytree(SAVED / "code", tmp_path / "code")
    arguments = {"snapshot": str(SAVED / "home" / "exports" / "Second.json"), "out": str(out)}
    [backup] = offline.call("figma_code", **arguments).json["backup"]
    with zipfile.ZipFile(out / backup) as archive:
        saved = {name: archive.read(name) for name in archive.namelist()}
    assert saved == contents(SAVED / "code", "[!.]*")
    assert "backup" not in offline.call("figma_code", ids=True, **arguments).json


def test_code_with_layer_ids_is_replaced_only_by_its_own_frame(offline, tmp_path):
    first, second = (SAVED / "home" / "exports" / name for name in ("First.json", "Second.json"))
    frame = json.loads(first.read_bytes())["document"]["id"]
    page = f'<div data-node="{frame}"></div>'.encode()
    (tmp_path / "index.html").write_bytes(page)
    record = {"index.html": {"index.html": hashlib.sha256(page).hexdigest()[:32]}}
    (tmp_path / ".figloop-code.json").write_text(json.dumps(record), encoding="utf-8")
    assert f"another frame, {frame}" in offline.error("figma_code", snapshot=str(second), out=str(tmp_path))["message"]
    assert (tmp_path / "index.html").read_bytes() == page
    assert offline.call("figma_code", snapshot=str(first), out=str(tmp_path)).json["replaced"] == ["index.html"]
