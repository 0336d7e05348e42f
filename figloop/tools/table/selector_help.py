"""The help topic on selectors."""

from __future__ import annotations

_SELECTORS = """\
Selectors pick layers in figma_find, figma_edit, batch commands and helpers.query. They match below nodeId, or on the \
current page, hidden layers and those inside instances included.

TEXT, frame, component-set, *    a layer type, in any case
#12:34                           an id
[name=Card], [name="A ] b"]      equal; also != and *= (contains), ^= (starts), $= (ends)
[name*="card" i]                 ignoring case
[name=/^Card \\d+$/i]             a regular expression, without lookaround or backreferences
[width>=320]                     numbers: = != < > <= >=
[locked], [text]                 true, or not empty
FRAME TEXT, FRAME > TEXT         anywhere inside, directly inside
PAGE > FRAME                     top-level frames
TEXT, ELLIPSE                    either
:not(A, B), :is(A, B)            none of, any of; :not(INSTANCE *) leaves out the layers inside instances
:has(TEXT), :has(> TEXT)         holds such a layer anywhere, directly
INSTANCE:prop(Size=Large)        a variant or other component property, in any case
:first-child, :last-child, :nth-child(2), :nth-child(odd), :nth-last-child(3n+1)
                                 counted from 1 in the order that figma_metadata prints

Attributes: id name type text of (an instance's component or set) visible hidden locked opacity x y width height \
(a number, hug, fill or fixed) rotation radius|cornerRadius clip|clipsContent fill color stroke (the top paint as \
#rrggbb) layout|layoutMode (row, column, grid, none) gap|itemSpacing layoutPositioning layoutSizingHorizontal \
layoutSizingVertical font|fontFamily fontStyle weight|fontWeight size|fontSize.
name, text and of mind case. A text of several colours has each of them. Otherwise a layer that lacks an attribute, \
or has mixed values for it, meets no condition on it.

Example: FRAME[name^=Plan] INSTANCE[of=Button] TEXT[text*="buy" i]"""


def topics() -> dict[str, str]:
    return {"selectors": _SELECTORS}
