"""Makes a plain list one text layer with Figma's own bullets or numbers."""

from __future__ import annotations

from figloop.design.geometry import Matrix
from figloop.design.model import Layer, Run, Text
from figloop.design.text_metrics import LIST_INDENT
from figloop.web.capture.result import Origin
from figloop.web.capture.wrappers import is_wrapper

_MOST_NUMBERS = 9  # two digits need more than the usual indent
_NUDGE = 1.5  # px that the words may move, so that the indent fits into the list


def join_lists(root: Layer, origins: dict[str, Origin]) -> None:
    """Only where the list then looks the same. Other lists keep a layer for each marker."""
    for frame in [layer for layer in root.walk() if layer.children and origins[layer.id].tag in ("ul", "ol")]:
        items = [item for item in frame.children if _is_plain_item(item, origins)]
        whole = _joined(items, frame) if items == frame.children else None
        if whole:
            frame.children = [whole]
        else:  # a bullet can also stand alone, whereas a number would start again at 1
            texts = {item: _joined([item], frame) for item in items if item.children[0].name == "•"}
            frame.children = [texts.get(item) or item for item in frame.children]
            _hang_markers(frame, origins)


def _hang_markers(frame: Layer, origins: dict[str, Origin]) -> None:
    """Markers that stick out of the list are absolute, or they would eat into the padding of the frames around it."""
    inner = (child for item in frame.children for child in item.children)
    markers = [child for child in inner if origins[child.id].selector.endswith("::marker")]
    if any(one.box.x < frame.box.x - 0.1 or one.box.right > frame.box.right + 0.1 for one in markers):
        for marker in markers:
            marker.is_absolute = True


def _is_plain_item(item: Layer, origins: dict[str, Origin]) -> bool:
    if not is_wrapper(item) or item.is_absolute or len(item.children) != 2:
        return False
    marker, words = item.children
    if not marker.text or not words.text or not origins[marker.id].selector.endswith("::marker"):
        return False
    text = words.text
    is_flowing = (
        text.auto_resize == "HEIGHT" and text.align == "LEFT" and not text.truncates and not text.paragraph_indent
    )
    is_one_paragraph = "\n" not in text.characters and not words.effects and not words.is_absolute
    # Figma's marker has the colour of the first letter.
    return is_flowing and is_one_paragraph and marker.x < 0 and marker.fills == text.runs[0].font.fills


def _kind(markers: list[str]) -> str:
    if set(markers) == {"•"}:
        return "UNORDERED"
    return "ORDERED" if markers == [f"{number}." for number in range(1, _MOST_NUMBERS + 1)][: len(markers)] else ""


def _joined(items: list[Layer], frame: Layer) -> Layer | None:
    layers = [item.children[1] for item in items]
    texts: list[Text] = [layer.text for layer in layers if layer.text]
    kind = _kind([item.children[0].name for item in items])
    first, font = layers[0], texts[0].font
    gaps = [below.box.y - above.box.bottom for above, below in zip(layers, layers[1:])] or [0]
    is_even = (
        min(gaps) > -0.1
        and max(gaps) - min(gaps) < 0.1
        and abs(font.line_height - round(font.line_height)) * len(texts) < _NUDGE
    )
    is_aligned = all(abs(one.box.x - first.box.x) + abs(one.width - first.width) < 0.1 for one in layers)
    is_one_size = all(
        (run.font.size, run.font.line_height) == (font.size, font.line_height) for text in texts for run in text.runs
    )
    left = first.box.x - frame.box.x - LIST_INDENT * font.size
    if not (kind and is_even and is_aligned and is_one_size and frame.absolute.is_upright) or left < -_NUDGE:
        return None
    runs = [run for text in texts for run in (*text.runs, Run("\n", text.runs[-1].font._replace(link="")))][:-1]
    first.text = texts[0]._replace(
        characters="".join(run.text for run in runs),
        runs=tuple(runs),
        list_spacing=round(max(gaps[0], 0), 2),
        line_types=(kind,) * len(texts),
        line_indents=(1,) * len(texts),
    )
    first.width, first.height = first.box.right - frame.box.x - max(left, 0), layers[-1].box.bottom - first.box.y
    first.transform = Matrix(e=max(left, 0), f=first.box.y - frame.box.y)
    first.absolute = frame.absolute.times(first.transform)
    first.box = first.absolute.bounds(first.width, first.height)
    first.parent = frame
    return first
