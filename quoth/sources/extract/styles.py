"""Reading CSS just far enough to tell what it hides."""

import re
from collections.abc import Iterator
from typing import NamedTuple

Style = dict[str, str]

_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_ZERO = re.compile(r"(?:0+(?:\.0*)?|0*\.0\d*)[a-z%]*")
_TINY = re.compile(r"(?:[01](?:\.\d+)?|\.\d+)p[xt]")
_FAR_OFF = re.compile(r"-\d{3,}(?:\.\d+)?[a-z]+")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?,?){4}\)|inset\((?:50|100)%\)")
_WHITE = re.compile(r"#fff|#(?:f[ef]){3}|rgba?\(255,?255,?255(?:,1)?\)")
_CLEAR = re.compile(r"transparent|rgba\([\d,]+,0\)")
_DECORATIONS = ("text-decoration", "text-decoration-line")
_UNSTATED = ("", "inherit", "initial", "unset")


class Rule(NamedTuple):
    selector: str
    declarations: str
    conditional: bool
    """Inside `@media` or the like, so that it applies only to some devices."""


def rules_in(css: str) -> Iterator[Rule]:
    heads: list[str] = []
    before = ""
    for token in re.split(r"([{}])", _COMMENT.sub("", css)):
        if token == "{":
            heads.append(before.rpartition(";")[2].strip())
        elif token == "}" and heads:
            selector = heads.pop()
            if selector[:1] not in ("", "@") and not (heads and "print" in heads[0]):
                yield Rule(selector, before, conditional=bool(heads))
        before = token


def style_of(declarations: str) -> Style:
    squeezed = "".join(declarations.lower().split()).replace("!important", "")
    return dict(declaration.partition(":")[::2] for declaration in squeezed.split(";"))


def hiding_property(style: Style, paper: str) -> str | None:
    """Return the property that hides the element. `paper` is the colour behind it, if known."""
    # An element that starts out clear and displaced is about to be faded in.
    fades_in = style.keys() & {"transition", "animation", "transform"}
    hiding = {
        "display": style.get("display") == "none",
        "visibility": style.get("visibility") in ("hidden", "collapse"),
        "opacity": not fades_in and _ZERO.fullmatch(style.get("opacity", "")),
        "clip": _CLIPPED.fullmatch(style.get("clip") or style.get("clip-path", "")),
        "transform": style.get("transform") == "scale(0)",
        "color": _camouflaged(style, paper),
        # Words that are struck out are there to be seen, but are no longer said.
        **{name: "line-through" in style.get(name, "") for name in _DECORATIONS},
    }
    found = [name for name, hides in hiding.items() if hides]
    return next(iter([*found, *_off_screen(style), *_too_small(style)]), None)


def _too_small(style: Style) -> list[str]:
    sizes = ["font-size"]
    # Padding gives a box its size back, which is how pictures and videos keep their shape.
    if style.get("overflow") == "hidden" and "padding-bottom" not in style:
        sizes[:0] = ("height", "max-height", "width", "max-width")
    values = ((size, style[size]) for size in sizes if size in style)
    return [size for size, value in values if _ZERO.fullmatch(value) or _TINY.fullmatch(value)]


def _off_screen(style: Style) -> list[str]:
    offsets = ["text-indent", "margin-left"]
    if style.get("position") in ("absolute", "fixed"):
        offsets += ("left", "top", "right")
    far = [name for name in offsets if name in style and _FAR_OFF.fullmatch(style[name])]
    # Columns are laid out with margins of some hundred pixels.
    return [name for name in far if name != "margin-left" or style[name][1:5].isdecimal()]


def _camouflaged(style: Style, paper: str) -> bool:
    ink = style.get("color", "")
    # Text that is filled with a gradient has no colour of its own.
    if ink in _UNSTATED or style.keys() & {"background-clip", "-webkit-background-clip"}:
        return False
    paper = style.get("background-color") or style.get("background") or paper
    return bool(_CLEAR.fullmatch(ink)) or _named(ink) == _named(paper)


def _named(colour: str) -> str:
    return "white" if _WHITE.fullmatch(colour) else colour
