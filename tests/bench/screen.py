"""One screen of 100 layers, as figloop's markup and as the calls of a bridge that takes one a layer."""

ROWS = 14


def rgb(colour):
    return {channel: round(int(colour[at : at + 2], 16) / 255, 2) for channel, at in zip("rgb", (1, 3, 5))}


def text(words, size, weight=400, colour="#111827"):
    return {"text": words, "size": size, "weight": weight, "colour": colour}


def box(name, layout, children, gap=0, padding=0, fill=None):
    return {"name": name, "layout": layout, "children": children, "gap": gap, "padding": padding, "fill": fill}


def row(number):
    avatar = box("Avatar", "row", [text(f"{number:02}", 14, 600, "#ffffff")], padding=10, fill="#4f46e5")
    lines = box(
        "Lines", "column", [text(f"Order {1040 + number}", 16, 600), text("Shipped today", 13, 400, "#6b7280")], 2
    )
    return box("Row", "row", [avatar, lines, text(f"${number * 7 + 12}.00", 16)], 12, 16, "#ffffff")


SCREEN = box("Orders", "column", [text("Orders", 28, 700), *map(row, range(ROWS))], 8, 24, "#f3f4f6")


def markup(layer=SCREEN):
    """Every layer written out: the markup's way of repeating a structure is not used."""
    if "text" in layer:
        weight = f' weight="{layer["weight"]}"' * (layer["weight"] != 400)
        return f'<text size="{layer["size"]}"{weight} color="{layer["colour"]}">{layer["text"]}</text>'
    attributes = "".join(
        f' {name}="{layer[name]}"' for name in ("name", "layout", "gap", "padding", "fill") if layer[name]
    )
    return f"<frame{attributes}>{''.join(map(markup, layer['children']))}</frame>"


def calls_a_layer(layer=SCREEN, parent=None):
    """For cursor-talk-to-figma-mcp, which of the two peers needs fewer: (tool, arguments), required ones only."""
    place = {"x": 0, "y": 0, **({"parentId": parent} if parent else {})}
    if "text" in layer:
        weight = {"fontWeight": layer["weight"]} if layer["weight"] != 400 else {}
        look = {"fontSize": layer["size"], **weight, "fontColor": rgb(layer["colour"])}
        yield "create_text", {**place, "text": layer["text"], **look}
        return
    frame = {**place, "width": 100, "height": 100, "name": layer["name"]}
    frame["layoutMode"] = "VERTICAL" if layer["layout"] == "column" else "HORIZONTAL"
    frame.update(layoutSizingHorizontal="HUG", layoutSizingVertical="HUG")
    frame.update(
        {f"padding{side}": layer["padding"] for side in ("Top", "Right", "Bottom", "Left") if layer["padding"]}
    )
    frame.update({"itemSpacing": layer["gap"]} if layer["gap"] else {})
    yield "create_frame", {**frame, **({"fillColor": rgb(layer["fill"])} if layer["fill"] else {})}
    for child in layer["children"]:
        yield from calls_a_layer(child, "12:345")
