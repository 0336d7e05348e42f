"""The one walk from layers to elements."""

from __future__ import annotations

import dataclasses
import re

from figloop.codegen import controls, forms, links, siblings
from figloop.codegen.drawing import IconSvg
from figloop.codegen.fills import ASSETS, FITS
from figloop.codegen.icon_colors import token_color
from figloop.codegen.layout import PINNED, Container, is_screen, place_root
from figloop.codegen.mapping import ComponentMap, slot_in
from figloop.codegen.masks import mask_style
from figloop.codegen.naming import alt_text, family, picture_name, texts_in
from figloop.codegen.narrow import fit_narrow_windows
from figloop.codegen.pictures import PictureFiles
from figloop.codegen.prepare import prepare
from figloop.codegen.semantics import Ancestry, Semantics
from figloop.codegen.surface import box_style, compositing, effects, line_style, stroke_color, strokes_of
from figloop.codegen.text import Typesetter
from figloop.codegen.theme import Theme
from figloop.codegen.tree import Asset, Child, CodePage, HtmlElement, InstanceOf, Notes, Style, is_picture
from figloop.codegen.values import pascal, words
from figloop.core.context import Context
from figloop.css.names import UniqueNames
from figloop.css.numbers import px
from figloop.design.geometry import Box, Matrix, union
from figloop.design.model import Design, Layer, Property, Text, property_name
from figloop.design.queries import BOXES, image_paints, inherited_modes, is_divider, visible_paints

_BARE_FIELD = {"appearance": "none", "field-sizing": "content", "resize": "none"}
_EMPTY_FIELD_INSET = 12  # px; the design does not say where typed words begin
_SMALLEST_LOGO = 20  # px
_HAIRLINE = 2  # px; the round ends of a thinner line do not show
_STACK = {"display": "flex", "flex-direction": "column", "align-items": "flex-start", "gap": "64px"}


def convert(design: Design, context: Context | None, mapped: ComponentMap) -> CodePage:
    """`context` reaches the live file that the design was read from, if any."""
    return _Converter(design, context, mapped).page()


class _Converter:
    def __init__(self, design: Design, context: Context | None, mapped: ComponentMap) -> None:
        self.mapped = mapped
        self.notes = Notes()
        self.theme = Theme(design, context, self.notes)
        self.pictures = PictureFiles(design, context, self.notes)
        self.design = design = prepare(design, self.pictures)
        texts = [layer for layer in design.walk(hidden=False) if layer.text and layer.type == "TEXT"]
        self.semantics = Semantics(design, texts)
        self.typesetter = Typesetter(self.theme, self.pictures, [layer.text for layer in texts if layer.text])

    def page(self) -> CodePage:
        roots = [root for top in self.design.roots for root in (top.children if top.type == "DOCUMENT" else [top])]
        name = family(self.design, roots[0]) if len(roots) == 1 else "Design"
        elements: list[Child] = [self._element(_with_page_size(root), None, Ancestry(), "") for root in roots]
        only = elements[0] if len(elements) == 1 else None
        root = only if isinstance(only, HtmlElement) else HtmlElement("div", name, dict(_STACK), elements)
        root.name, root.origin = re.sub(r"[^,=]*=", " ", name[:200]).strip(), None
        fit_narrow_windows(root)
        siblings.group_radios(root, UniqueNames())
        forms.mark_submit_buttons(root)
        theme, typesetter = self.theme, self.typesetter
        return CodePage(
            pascal(name),
            root,
            typesetter.inherited_style(),
            theme.variables_in(root),
            theme.token_names(),
            theme.classes,
            self.pictures.files,
            typesetter.fonts,
            self.notes,
        )

    def _element(self, layer: Layer, parent: Container | None, ancestry: Ancestry, owner: str) -> HtmlElement:
        element = HtmlElement("div", layer.name, node=layer.id, layer=layer, owner=owner)
        with self.theme.element(layer.modes if parent else inherited_modes(layer)) as own_variables:
            if self.mapped.apply(element, layer):
                self._mapped(element, layer, parent, ancestry)
            elif layer.text and layer.type == "TEXT":
                self._text(element, layer, layer.text, parent, ancestry)
            elif is_divider(layer):
                self._divider(element, layer, parent, ancestry)
            elif controls.choice_type(layer) and ancestry.within.isdisjoint(("button", "a")):
                self._choice(element, layer, parent)
            elif controls.empty_field_kind(self.design, layer) and _may_hold_field(ancestry):
                self._empty_field(element, layer, parent, ancestry)
            elif not (self.pictures.is_icon(layer) and self._icon(element, layer, parent, ancestry)):
                self._box(element, layer, parent, ancestry)
            element.style.update(own_variables)
        if element.tag in ("button", "input", "textarea") and not layer.text and controls.is_named_disabled(layer):
            element.attributes["disabled"] = True
        if element.tag == "a":
            element.attributes["href"] = links.href(layer, self.notes)
        if layer.reactions and any(action.get("type") != "URL" for action in links.actions_of(layer)):
            self.notes.add("Prototype interactions, such as hover states, are left out.", layer)
        if layer.scroll_behavior == PINNED:
            element.style.update({"position": "fixed", "z-index": "1"})
        return element

    def _place(self, layer: Layer, parent: Container | None, drawn: Layer | None = None) -> Style:
        return parent.place(layer, drawn or layer) if parent else place_root(drawn or layer, self.theme)

    def _mapped(self, element: HtmlElement, layer: Layer, parent: Container | None, ancestry: Ancestry) -> None:
        """The project's component sizes itself; only its place comes from the design."""
        placed = self._place(layer, parent)
        element.style = {name: value for name, value in placed.items() if name not in ("height", "flex-shrink")}
        slot = slot_in(layer)
        if slot and "children" not in element.slots:
            element.slots["children"] = self._children(slot, Container(slot, self.theme), ancestry, layer.name)

    def _text(
        self, element: HtmlElement, layer: Layer, text: Text, parent: Container | None, ancestry: Ancestry
    ) -> None:
        element.tag = self.semantics.text_tag(layer, text, ancestry)
        element.style = self._place(layer, parent, _anchored(layer, text))
        is_no_name = len(words(layer.name)) > 2 or not layer.name[:1].isalpha()
        if is_no_name and text.characters.startswith(layer.name):
            element.name = "heading" if element.tag[0] == "h" else "text"  # Figma names a text layer by its content
        element.text_property = property_name(layer.references.get("characters", ""))
        self.typesetter.set(element, layer, text, ancestry)
        if element.tag == "li" and self.semantics.is_linked_item(layer, text, ancestry):
            link = HtmlElement("a", "link", children=element.children, owner=element.owner, is_inline=element.is_inline)
            link.attributes["href"], link.text_property = links.href(layer, self.notes), element.text_property
            element.children = [link]
        if ancestry.field:
            self._field(element, layer, text, ancestry)
        elif ancestry.role == "row" and element.tag == "p":
            element.attributes["role"] = self.semantics.role(layer, element.tag, ancestry)

    def _field(self, element: HtmlElement, layer: Layer, text: Text, ancestry: Ancestry) -> None:
        """The text in a field's box is the control itself."""
        box = next((outer for outer in layer.ancestors() if controls.field_kind(self.design, outer)), layer)
        kind = controls.input_type(self.design, box) if element.tag == "input" else ""
        element.attributes.update({"type": kind} if kind else {})
        if controls.is_named_disabled(box):
            element.attributes["disabled"] = True
            element.style.setdefault("opacity", "1")  # the browser would dim what the design has dimmed already
        if element.tag == "select":
            element.children = [HtmlElement("option", "option", children=[text.characters], is_inline=True)]
            element.is_inline = False
        else:
            element.children = []
            is_typed = controls.is_typed(self.design, box, layer, text)
            element.attributes["value" if is_typed else "placeholder"] = controls.with_newlines(text)
        if element.tag != "textarea":  # the others ignore a line height below the font's own
            element.style.setdefault("height", px(layer.height))
        elif element.style.get("white-space", "nowrap" if "@hug" in element.style else "") == "nowrap":
            element.style["white-space"] = "pre"  # a placeholder cannot hold a `br`
        if element.tag == "textarea" and layer.sizing_y == "FIXED" and text.auto_resize == "NONE":
            element.style["height"] = px(layer.height)  # more words scroll, and do not outgrow the box
        if ancestry.parent == "label":  # a caption's label would lie further out
            element.attributes["aria-label"] = self.semantics.field_label(box)
        if len(text.runs) > 1:
            self.notes.add("The text of a form field has one style.", layer)
        element.style["@field"] = self.theme.shared_class("bare-field", _BARE_FIELD)

    def _empty_field(self, element: HtmlElement, layer: Layer, parent: Container | None, ancestry: Ancestry) -> None:
        """With no text to stand for the control, the box itself does."""
        element.tag = controls.empty_field_kind(self.design, layer)
        kind = controls.input_type(self.design, layer) if element.tag == "input" else ""
        element.attributes.update({"type": kind} if kind else {})
        element.attributes.update({} if ancestry.parent == "label" else {"aria-label": layer.name})
        element.style = {**self._place(layer, parent), **box_style(layer, self.theme, self.pictures)}
        element.style["padding"] = f"0 {px(min(_EMPTY_FIELD_INSET, layer.width / 4))}"
        element.style["@field"] = self.theme.shared_class("bare-field", _BARE_FIELD)

    def _divider(self, element: HtmlElement, layer: Layer, parent: Container | None, ancestry: Ancestry) -> None:
        paints, weight = strokes_of(layer), layer.stroke_weights.top
        # A line's stroke lies above it, a vector's around it.
        rise = weight if layer.type == "LINE" else weight / 2
        is_flat = layer.width >= layer.height
        strip = Box(0, -rise, layer.width, weight) if is_flat else Box(-rise, 0, weight, layer.height)
        drawn = dataclasses.replace(layer, absolute=layer.absolute.times(Matrix(e=strip.x, f=strip.y)))
        drawn.width, drawn.height = strip.width, strip.height
        if abs(layer.absolute.a * layer.absolute.b) < 1e-4:
            drawn = _upright(layer, drawn.absolute.bounds(strip.width, strip.height))
            long = "FILL" if "FILL" in (layer.sizing_x, layer.sizing_y) else "FIXED"
            is_flat = drawn.width >= drawn.height
            drawn.sizing_x, drawn.sizing_y = (long, "FIXED") if is_flat else ("FIXED", long)
        element.tag = "span" if ancestry.in_control else "hr" if layer.in_flow and is_flat else "div"
        element.style = self._place(layer, parent, drawn)
        line = (
            f"{px(weight)} {line_style(layer, self.theme)} {stroke_color(layer, paints, self.theme)}" if paints else "0"
        )
        if paints and layer.stroke_cap == "ROUND" and weight > _HAIRLINE and not layer.dashes:
            color = stroke_color(layer, paints, self.theme)
            element.style.update({"background-color": color, "border-radius": px(weight)})
            if element.tag == "hr":  # Tailwind's reset gives it a line of its own
                element.style["border-top"] = "0"
        else:
            element.style["border-top" if is_flat else "border-left"] = line
        element.style.update(effects(layer, self.theme, "content"), **compositing(layer, self.theme))

    def _choice(self, element: HtmlElement, layer: Layer, parent: Container | None) -> None:
        is_checked, is_box = controls.is_checked(layer), layer.type in BOXES and not layer.visible_children
        drawing = None if is_box else self.pictures.drawing(layer)
        element.tag = "input"
        element.style = self._place(layer, parent)
        element.attributes = {"type": controls.choice_type(layer), "checked": is_checked}
        if drawing and drawing.is_whole:
            file = self.pictures.add(layer.name, ".svg", drawing.svg.encode())
            element.style.update(appearance="none", background=f'url("{ASSETS}{file}") center / contain no-repeat')
        elif is_box:
            element.style.update(appearance="none", **box_style(layer, self.theme, self.pictures))
        else:
            self.notes.add("A checkbox or radio button that could not be exported has the browser's look.", layer)

    def _icon(self, element: HtmlElement, layer: Layer, parent: Container | None, ancestry: Ancestry) -> bool:
        """False if the layer cannot be one picture, and so must become a box."""
        if self.mapped.is_used_within(layer):
            return False
        drawing = self.pictures.drawing(layer)
        if drawing is None or (layer.text and not drawing.is_whole):
            return False
        name = picture_name(layer)
        may_be_mask = drawing.is_whole and not layer.text and layer.type != "TABLE"
        tint, svg = token_color(layer, drawing.svg, self.theme) if may_be_mask else ({}, drawing.svg)
        source = Asset(self.pictures.add(name or "icon", ".svg", svg.encode()))
        is_alone = ancestry.parent in ("a", "button") and layer.parent and not texts_in(layer.parent)
        is_prominent = layer.width >= _SMALLEST_LOGO and not ancestry.within.isdisjoint(("header", "footer"))
        is_named_logo = "logo" in words(name) or not parent or is_prominent
        element.name = name or "icon"
        element.tag = "img"
        alt = alt_text(layer) if is_alone or (is_named_logo and not ancestry.in_control) else ""
        element.attributes = {"src": source, "alt": layer.text.characters if layer.text else alt}
        if layer.text or layer.type == "TABLE":
            self.notes.add("FigJam tables, stickies, shapes with text and text on a path are pictures.", layer)
        element.style = _sized_as_image(self._place(layer, parent, _as_drawn(layer, drawing)), layer)
        look = compositing(layer, self.theme)
        if drawing.is_export:
            look.pop("opacity", None)
        else:
            look.update(effects(layer, self.theme, "content"))
        element.style.update(look)
        picture = element
        if layer.children and not ancestry.in_control and controls.is_button(self.design, layer):
            inner: Style = {"width": "100%", "height": "100%"}
            picture = HtmlElement("img", "icon", inner, owner=element.name)
            picture.attributes = {"src": source, "alt": alt_text(layer)}
            element.tag, element.attributes, element.children = "button", {"type": "button"}, [picture]
        picture.is_mask = bool(tint)
        picture.style.update(tint)
        return True

    def _box(self, element: HtmlElement, layer: Layer, parent: Container | None, ancestry: Ancestry) -> None:
        element.style = self._place(layer, parent)
        if layer.type not in BOXES:  # a vector without a picture only keeps its room
            element.tag = "span" if ancestry.in_control else "div"
            element.children = [layer.text.characters] if layer.text else []
            element.is_inline = True
            return
        element.tag = self.semantics.box_tag(layer, ancestry)
        file = self._sole_image(layer) if element.tag in ("div", "span", "section") else ""
        container = Container(layer, self.theme)
        look = box_style(layer, self.theme, self.pictures, is_image=bool(file))
        if file:
            element.tag, element.attributes = "img", {"src": Asset(file), "alt": alt_text(layer)}
            _sized_as_image(element.style, layer)["object-fit"] = FITS[image_paints(layer)[0].scale_mode]
            look.update({"opacity": "1"} if "opacity" in look and self.pictures.is_rendered(layer) else {})
        element.style = {**container.style(), **element.style, **look, **element.style}
        if element.tag == "button":
            element.attributes["type"] = "button"
        element.is_slot = layer.type == "SLOT"
        role = "" if file else self.semantics.role(layer, element.tag, ancestry)
        element.attributes.update({"role": role} if role else {})
        inner = self.semantics.inside(layer, element.tag, role, ancestry)
        inner = inner if parent else inner._replace(on_screen=is_screen(layer))
        owner = family(self.design, layer) if layer.type in ("INSTANCE", "COMPONENT") and parent else element.owner
        element.children = self._children(layer, container, inner, owner)
        # A bare box around an icon is that icon, whichever component it comes from.
        is_icon = bool(file) or (is_picture(element) and look.keys() <= {"overflow"} and element.tag in ("div", "span"))
        is_main = layer.type == "COMPONENT" and layer.parent and layer.parent.type in ("FRAME", "GROUP")
        if (layer.type == "INSTANCE" or is_main) and not is_icon:
            variant = {held.name: _variant_label(held) for held in layer.properties if held.type == "VARIANT"}
            element.origin = InstanceOf(family(self.design, layer), variant)
        siblings.stack(element, layer)
        siblings.hoist_color(element)
        if inner.on_screen and element.tag == "div":
            siblings.mark_main(element)
        if layer.omitted:
            self.notes.add("Children that the export left out are missing.", layer)

    def _sole_image(self, layer: Layer) -> str:
        """The file, if the layer is just a picture."""
        paints = visible_paints(layer.fills)
        if not paints or paints[-1].type != "IMAGE" or paints[-1].scale_mode not in FITS or layer.visible_children:
            return ""
        is_plain = paints[-1].opacity == 1 and paints[-1].blend_mode == "NORMAL"
        is_plain = is_plain and not paints[-1].rotation and not paints[-1].filters
        if len(image_paints(layer)) > 1 or any(effect.type == "INNER_SHADOW" for effect in layer.effects):
            return ""
        return self.pictures.image(layer, paints[-1]) if is_plain or self.pictures.is_rendered(layer) else ""

    def _children(self, layer: Layer, container: Container, ancestry: Ancestry, owner: str) -> list[Child]:
        children: list[Child] = []
        target, mask = children, None
        for child in layer.children:
            if not child.visible or child.type == "SLICE":
                continue
            if child.mask and not layer.layout:
                style = {"position": "absolute", "inset": "0", **mask_style(child, layer, self.theme, self.pictures)}
                masked = HtmlElement(
                    "span" if ancestry.in_control else "div", child.name, style, node=child.id, owner=owner
                )
                children.append(masked)
                target = masked.children
                continue
            element = self._element(child, container, ancestry, owner)
            if child.mask:  # in auto layout it keeps its room, and a box around what it masks would spoil the flow
                mask, element.style["visibility"] = child, "hidden"
            elif mask:
                element.style.update(mask_style(mask, child, self.theme, self.pictures))
            target.append(element)
        return children


def _with_page_size(layer: Layer) -> Layer:
    """A page has no size, so it gets that of what is on it."""
    if layer.type != "PAGE":
        return layer
    boxes = [child.box for child in layer.visible_children]
    return _upright(layer, union(boxes)) if boxes else layer


def _upright(layer: Layer, box: Box) -> Layer:
    return dataclasses.replace(layer, absolute=Matrix(e=box.x, f=box.y), width=box.width, height=box.height, box=box)


def _as_drawn(layer: Layer, drawing: IconSvg) -> Layer:
    drawn = _upright(layer, drawing.box)
    drawn.layout = None
    drawn.sizing_x, drawn.sizing_y = ("FIXED" if one == "HUG" else one for one in (layer.sizing_x, layer.sizing_y))
    return drawn


def _anchored(layer: Layer, text: Text) -> Layer:
    """Free text that is not left-aligned keeps its box, so that it stays put where a font is missing."""
    if layer.in_flow or layer.sizing_x != "HUG" or text.align == "LEFT" or layer.constraint_x in ("CENTER", "MAX"):
        return layer
    return dataclasses.replace(layer, sizing_x="FIXED")


def _sized_as_image(style: Style, layer: Layer) -> Style:
    """An img takes its size from its file wherever a box would be stretched."""
    if style.get("position") == "absolute":
        for size, start, end in (("width", "left", "right"), ("height", "top", "bottom")):
            if size not in style:
                insets = [style[side] for side in (start, end) if style[side] != "0"]
                style[size] = f"calc({' - '.join(['100%', *insets])})" if insets else "100%"
        return style
    if layer.sizing_y == "FILL":
        style["contain"] = "size"
    if layer.cell and layer.sizing_x == "FILL":
        style["justify-self"] = "stretch"
    if layer.cell and layer.sizing_y == "FILL":
        style["align-self"] = "stretch"
    return style


def _variant_label(variant: Property) -> str:
    value = str(variant.value)
    return {"true": variant.name, "false": f"not {variant.name}"}.get(value.lower(), value)


def _may_hold_field(ancestry: Ancestry) -> bool:
    return not ancestry.field and ancestry.parent != "ul" and ancestry.within.isdisjoint(("button", "a"))
