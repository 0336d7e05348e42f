"""The self-test's use of each tool, as an agent would call it. Each step checks what came of it."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable
from typing import NamedTuple

from figloop.core.pictures import pixel_size
from figloop.selftest.report import Mismatch
from figloop.selftest.scratch import Scratch

_WRITABLE = ("figma", "figjam", "slides")
_ANY = (*_WRITABLE, "dev")
_DESIGN = ("figma",)

# Locked, so that the person cannot drop a layer of their own into it.
_FRAME = """<frame name="{name}" layout=column gap=8 padding=16 width=240 fill=#fff locked>
 <text name="Title" size=16 weight=700>Self-test <i>é ✓</i></text>
 <text name="Faint" color=#eee>Hard to read</text>
 <rect name="Bar" width=fill height=20 fill=#0d99ff radius=4/>
</frame>"""
# Reading rests on Figma's JSON export, which is reported to leave things out.
_SAMPLES = (
    ("rect", "rotation=30 opacity=0.5 blend=multiply"),
    ("rect", 'stroke=#111111 stroke-width="0 1 2 3" radius="1 2 3 4"'),
    ("rect", 'stroke=#111111 stroke-align=outside stroke-join=round dash="4 2"'),
    ("rect", 'fill="linear-gradient(to right, #ff0000, #0000ff)" effects="0 2 4 #00000040"'),
    ("rect", "position=absolute visible=false"),
    ("frame", "row wrap width=90 justify=center align=end min-height=20 max-width=99"),
    ("frame", 'layout=grid width=90 columns="20px 1fr"'),
    ("text", "width=90 line-height=150% letter-spacing=2 max-lines=2 text-align=center case=upper"),
)
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><path d="M0 0H8V8Z" fill="#f00"/></svg>'
# Four pixels square.
_PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAQAAAAECAIAAAAmkwkpAAAAEElEQVR42mP8z4AATAxEcQAz0QEH0oWRNwAAAABJRU5ErkJggg=="
)


class ToolTest(NamedTuple):
    title: str
    run: Callable[[Scratch], None]
    editors: tuple[str, ...] = _WRITABLE
    needs_frame: bool = True
    needs: str = ""  # an ability that Figma may lack


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Mismatch(otherwise)


def _status(scratch: Scratch) -> None:
    _expect(scratch.json("figma_status")["editor"] == scratch.editor, "it names another editor")


def _help(scratch: Scratch) -> None:
    _expect("<frame" in scratch.call("figma_help", topic="markup").text, "the topic has no example")


def _read_page(scratch: Scratch) -> None:
    page = scratch.json("figma_status")["page"]["id"]
    _expect(page in scratch.read(page, depth=0), "the page is not in it")


def _build(scratch: Scratch) -> None:
    scratch.frame = scratch.json("figma_build", markup=_FRAME.format(name=scratch.name))["id"]


def _read(scratch: Scratch) -> None:
    markup = scratch.read()
    for part in ("column", "<i>é ✓</i>", "#0d99ff", "fill"):
        _expect(part in markup, f"the markup lacks {part}")


def _build_list(scratch: Scratch) -> None:
    items = "".join(f"<row width=fill><text>Item {n}</text><rect size=8 fill=#00{n}/></row>" for n in range(3))
    column = scratch.build(f"<column width=200>{items}</column>")
    first, last = (re.sub(r'id="[^"]*"|rev=\w+', "", scratch.read(f"{column}/{n}", repeats=False)) for n in (0, 2))
    alike = first.replace("Item 0", "Item 2").replace("#000000", "#000022")
    _expect(alike == last, "a cloned item differs from the first")


def _read_properties(scratch: Scratch) -> None:
    lost = []
    for tag, properties in _SAMPLES:
        markup = scratch.read(scratch.build(f"<{tag} {properties}>{'Sample' * (tag == 'text')}</{tag}>"))
        lost += [part for part in re.findall(r'[\w-]+(?:="[^"]*"|=\S+)?', properties) if f" {part}" not in markup]
    _expect(not lost, f"these do not read back: {' '.join(lost)}")


def _edit(scratch: Scratch) -> None:
    scratch.call("figma_edit", nodeId=scratch.layer("Bar"), set={"fill": "#14ae5c"})
    _expect("#14ae5c" in scratch.read(), "the new fill does not read back")


def _edit_markup(scratch: Scratch) -> None:
    scratch.call("figma_edit", markup=scratch.read().replace("Hard to read", "Still faint"))
    _expect("Still faint" in scratch.read(), "the new text does not read back")


def _find(scratch: Scratch) -> None:
    found = scratch.call("figma_find", nodeId=scratch.frame, selector="TEXT[name^=Tit]").text
    _expect("Title" in found and "Faint" not in found, "it finds other layers than the one that matches")


def _check(scratch: Scratch) -> None:
    _expect("contrast" in scratch.call("figma_check", nodeId=scratch.frame).text, "it misses the faint text")


def _export(scratch: Scratch) -> None:
    for format, start in {"png": b"\x89PNG", "jpg": b"\xff\xd8", "pdf": b"%PDF", "svg": b"<", "json": b"{"}.items():
        file = scratch.folder / f"frame.{format}"
        scratch.call("figma_export", nodeId=scratch.frame, format=format, out=str(file))
        _expect(file.read_bytes().startswith(start), f"the {format} file holds something else")
    _expect(pixel_size((scratch.folder / "frame.png").read_bytes())[0] == 240, "the picture has another width")
    saved = scratch.call("figma_metadata", snapshot=str(scratch.folder / "frame.json")).text
    _expect("<i>é ✓</i>" in saved, "the JSON file does not read back")


def _code(scratch: Scratch) -> None:
    for format in ("html", "react", "vue"):
        blocks = scratch.call("figma_code", nodeId=scratch.frame, format=format).blocks
        _expect(any("Self-test" in block["text"] for block in blocks), f"the {format} lacks the text")


def _compare(scratch: Scratch) -> None:
    found = scratch.json("figma_compare", nodeId=scratch.frame, html="<p>Self-test</p>")["differences"]
    _expect(any(one["property"] == "missing" for one in found), "what the page lacks is not found")


def _batch(scratch: Scratch) -> None:
    scratch.batch(
        ("clone", {"nodeId": scratch.layer("Bar"), "parentId": scratch.frame}),
        ("edit", {"nodeId": "$0.id", "set": {"name": "Copy"}}),
    )
    _expect("Copy" in scratch.read(), "the copy does not read back")
    scratch.batch(("delete", {"nodeId": scratch.layer("Copy")}))
    _expect("Copy" not in scratch.read(), "the copy was not deleted")


def _roll_back(scratch: Scratch) -> None:
    before = scratch.read()
    commands = [
        {"command": "edit", "params": {"nodeId": scratch.layer("Title"), "set": {"size": 30, "name": "Renamed"}}},
        {"command": "delete", "params": {"nodeId": scratch.layer("No such layer")}},
    ]
    _expect(scratch.refusal("figma_batch", commands=commands), "a missing layer was no error")
    _expect(scratch.read() == before, "the first command's change stayed")


def _placed_picture(scratch: Scratch, name: str, **options: int) -> bytes:
    """What Figma holds after the picture is placed."""
    given, held = scratch.folder / f"{name}.png", scratch.folder / f"{name}-held.png"
    given.write_bytes(_PNG)
    scratch.call("figma_place_image", parentId=scratch.frame, name=name, path=str(given), **options)
    scratch.batch(("get_image", {"nodeId": scratch.layer(name), "out": str(held)}))
    return held.read_bytes()


def _place_images(scratch: Scratch) -> None:
    _expect(_placed_picture(scratch, "Picture") == _PNG, "the picture's bytes have changed")
    scratch.call("figma_place_image", parentId=scratch.frame, name="Drawing", svg=_SVG)
    _expect("Drawing" in scratch.read(), "the SVG does not read back")


def _scale_image(scratch: Scratch) -> None:
    _expect(pixel_size(_placed_picture(scratch, "Scaled", maxSide=2))[0] == 2, "the picture has another size")


def _tokens(scratch: Scratch) -> None:
    scratch.batch(
        ("set_collection", {"collection": scratch.name}),
        ("set_variable", {"collection": scratch.name, "variable": f"{scratch.name}/tint", "value": "#9747ff"}),
        ("set_style", {"style": scratch.name, "set": {"fill": "#f24822"}}),
    )
    tinted = scratch.build(f'<rect fill=${scratch.name}/tint stroke-style="{scratch.name}"/>')
    _expect(f"{scratch.name}/tint" in scratch.read(tinted), "the variable's name does not read back")
    listed = scratch.call("figma_tokens", name=scratch.name).text
    _expect("#9747ff" in listed and "#f24822" in listed, "the list lacks the variable or the style")
    file = scratch.folder / "tokens.json"
    scratch.call("figma_tokens", collection=scratch.name, format="dtcg", out=str(file))
    _expect("tint" in file.read_text(encoding="utf-8"), "the token file lacks the variable")


def _components(scratch: Scratch) -> None:
    component = scratch.build(f'<component name="{scratch.name}" layout=row><text prop="Label">Old</text></component>')
    instance = scratch.build(f'<instance of="{component}" Label="New"/>')
    _expect("New" in scratch.read(instance), "the instance's property does not read back")
    _expect("Label" in scratch.call("figma_library", query=scratch.name).text, "the component is not listed")


def _figjam(scratch: Scratch) -> None:
    sticky = scratch.json("figma_build", markup=f'<section name="{scratch.name}"><sticky>Note</sticky></section>')["id"]
    _expect("Note" in scratch.read(sticky), "the sticky's text does not read back")


def _script(scratch: Scratch) -> None:
    code = f"const frame = await helpers.node({json.dumps(scratch.frame)});\nconsole.log('é');\nreturn frame"
    answer = scratch.json("figma_eval", code=code)
    _expect(answer["result"]["name"] == scratch.name and answer["logs"] == ["é"], "the result or the log is wrong")
    error = scratch.refusal("figma_eval", code=code.replace("return frame", "frame.opacity = 0.5; null.x"))
    _expect(error and error.details["line"] == 3, "an error does not give its line")
    _expect("opacity" not in scratch.read(depth=0), "a failed script's change stayed")


def _late_result(scratch: Scratch) -> None:
    error = scratch.refusal("figma_eval", code="new Promise((end) => setTimeout(() => end(7), 600))", timeoutMs=200)
    handle = error and error.details["handle"]
    _expect(handle, "a slow script gave no handle")
    _expect(scratch.json("figma_history", action="result", handle=handle)["result"] == 7, "the result is wrong")


def _undo(scratch: Scratch) -> None:
    # The test's earlier edits lie below this one in the history, so a faulty undo cannot reach the person's edits.
    scratch.call("figma_edit", nodeId=scratch.frame, set={"gap": 9})
    before = scratch.read()
    scratch.call("figma_edit", nodeId=scratch.frame, set={"gap": 10})
    scratch.call("figma_history", action="undo")
    _expect(scratch.read() == before, "the frame is not as it was before the last call")


def _import_page(scratch: Scratch) -> None:
    html = '<div style="display:flex;gap:8px;font-family:sans-serif"><b>Left</b><b>Right</b></div>'
    made = scratch.json("figma_import", html=html, width=200, parentId=scratch.frame, bind=False)["id"]
    _expect("Right" in scratch.read(made), "the page's text is missing")


def _changes(scratch: Scratch) -> None:
    changes = scratch.call("figma_changes", includeOwn=True, limit=200).text
    _expect(scratch.name in changes, "the test's own edits are not listed")


STEPS = (
    ToolTest("figma_status", _status, _ANY, needs_frame=False),
    ToolTest("figma_help", _help, _ANY, needs_frame=False),
    ToolTest("figma_metadata reads the page", _read_page, _ANY, needs_frame=False),
    ToolTest("figma_build makes a frame", _build, needs_frame=False),
    ToolTest("figma_metadata reads it back", _read),
    ToolTest("figma_edit sets a property", _edit),
    ToolTest("figma_edit applies markup", _edit_markup),
    ToolTest("figma_find", _find),
    ToolTest("figma_check", _check),
    ToolTest("figma_export, in five formats", _export),
    ToolTest("figma_code, in three formats", _code),
    ToolTest("figma_compare", _compare),
    ToolTest("figma_batch, with a reference", _batch),
    ToolTest("figma_batch rolls back", _roll_back),
    ToolTest("figma_place_image", _place_images),
    ToolTest("figma_place_image scales down", _scale_image, needs="image decoding"),
    ToolTest("figma_tokens, with a new variable and style", _tokens, _DESIGN),
    ToolTest("figma_library, with a new component and instance", _components, _DESIGN),
    ToolTest("figma_build makes a sticky", _figjam, ("figjam",)),
    ToolTest("figma_build clones the items of a list", _build_list),
    ToolTest("figma_metadata reads back properties of each kind", _read_properties, _DESIGN),
    ToolTest("figma_import", _import_page, _DESIGN),
    ToolTest("figma_eval", _script, needs="scripts"),
    ToolTest("figma_history gives a late result", _late_result, needs="scripts"),
    ToolTest("figma_history undoes a call", _undo),
    ToolTest("figma_changes", _changes),
)
