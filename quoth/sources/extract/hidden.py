"""Removing from a page what a reader would not see."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode, SelectolaxError

from quoth.sources.extract.styles import Rule, hiding_property, rules_in, style_of

_NOT_TEXT = (
    "script, style, template, noscript, svg, canvas, iframe, object, embed, audio, video, map, "
    "select, textarea, datalist, rp, rt, annotation, annotation-xml, del, s, strike"
)
_HIDDEN = (
    "button, dialog:not([open]), [hidden]:not([hidden=until-found]), [aria-hidden=true], "
    # Conventional names, whose rules are in style sheets that are never fetched.
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .mw-editsection"
)
# The questions of an FAQ, what React streams in later, and the text of a formula that is drawn.
_SHOWN_ANYWAY = (
    "h2 > button, h3 > button, h4 > button, dt > button, "
    'div[hidden][id^="S:"], .mwe-math-mathml-a11y'
)
_PAINTED = "link[rel~=stylesheet], [bgcolor], [background], body[style*=background]"
_MAX_SELECTORS = 1_000
_MAX_RELATED_RULES = 100
_MAY_HIDE = re.compile(
    r"none|hidden|collapse|opacity|clip|scale|color|font-size|line-through|:\s*-\d{3}",
    re.IGNORECASE,
)
_RAISED = re.compile(r"vertical-align:\s*super|(?<![\w-])top:\s*-0?\.\d+em")
_NAME = re.compile(r"[.#][\w-]+")
_LEADING_NAME = re.compile(r"[\w\s>]*([.#][\w-]+)(?![\w\\-])")


def remove_hidden(root: LexborNode) -> None:
    """Remove what markup, inline styles or the page's own style rules hide."""
    css = "\n".join(sheet.text() for sheet in root.css("style:not([media*=print])"))
    # First, because a drawing can have thousands of styled parts.
    for node in root.css(_NOT_TEXT):
        node.decompose(recursive=False)
    paper = "" if "background" in css.lower() or root.css_first(_PAINTED) else "white"
    hidden = {*root.css(_HIDDEN), *_hidden_inline(root, paper), *_hidden_by_rules(root, css, paper)}
    # Pages hide all their content until a script has run, or while a dialog is open.
    hidden -= {*lineage(root.css_first("main, [role=main]")), *root.css(_SHOWN_ANYWAY)}
    for node in hidden:
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)
    _mark_powers(root, css)


def _mark_powers(root: LexborNode, css: str) -> None:
    """Word processors raise a figure by its style, and 10⁶ would be read as 106."""
    rules = rules_in(css) if _RAISED.search(css) else ()
    raising = [
        it.selector for it in rules if "." in it.selector and _RAISED.search(it.declarations)
    ]
    inline = (it for it in root.css("span[style]") if _RAISED.search(it.attrs.sget("style")))
    for node in {*inline}.union(*map(_Matcher(root).matches, raising) if raising else ()):
        after_digit = node.prev is not None and node.prev.text()[-1:].isdigit()
        if node.tag == "span" and after_digit and node.text().lstrip("-−+")[:1].isdigit():
            node.insert_before("^")


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.parent


def _hidden_inline(root: LexborNode, paper: str) -> Iterator[LexborNode]:
    on_paint = set(root.css("[style*=background] [style*=color]")) if paper else set()
    for node in root.css("[style]"):
        cause = _cause(node.attrs.sget("style"), "" if node in on_paint else paper)
        if cause and not _is_undone_within(node, cause):
            yield node


def _hidden_by_rules(root: LexborNode, css: str, paper: str) -> Iterator[LexborNode]:
    """Rules are read from the last, since a later one often shows the open tab again."""
    rules = list(dict.fromkeys(reversed(list(rules_in(css)))))
    if not any(_cause(rule.declarations, paper) for rule in rules):
        return
    page = _Matcher(root)
    later = defaultdict[str, list[Rule]](list)
    for rule in rules:
        names = set(_NAME.findall(rule.selector))
        if not (cause := _cause(rule.declarations, paper)):
            for name in names:
                later[name].append(rule)
        elif not rule.conditional and (nodes := page.matches(rule.selector)):
            related = (each for name in names for each in later[name][:_MAX_RELATED_RULES])
            showing = (each for each in related if _sets(each, cause))
            shown = set[LexborNode]().union(*(page.matches(each.selector) for each in showing))
            yield from (node for node in nodes - shown if not _is_undone_within(node, cause))


class _Matcher:
    """Each selector costs a pass over the page, and most of a site's rules are for other pages."""

    def __init__(self, root: LexborNode):
        self._root = root
        self._names = {f"#{node.id}" for node in root.css("[id]")}
        for classes in {node.attrs.sget("class") for node in root.css("[class]")}:
            self._names.update(f".{name}" for name in classes.split())
        self._matched: dict[str, set[LexborNode]] = {}

    def matches(self, selector: str) -> set[LexborNode]:
        if selector not in self._matched and len(self._matched) < _MAX_SELECTORS:
            needed = map(_LEADING_NAME.match, selector.split(","))
            if any(name is None or name[1] in self._names for name in needed):
                try:
                    self._matched[selector] = set(self._root.css(selector))
                except SelectolaxError:  # A browser ignores such a rule too.
                    self._matched[selector] = set()
        return self._matched.get(selector, set())


@lru_cache(maxsize=4096)
def _cause(declarations: str, paper: str) -> str | None:
    if not _MAY_HIDE.search(declarations):
        return None
    return hiding_property(style_of(declarations), paper)


def _sets(rule: Rule, name: str) -> bool:
    return name in rule.declarations and name in style_of(rule.declarations)


def _is_undone_within(node: LexborNode, cause: str) -> bool:
    """A row of columns gets type of no size, to close the gaps, and each column sets its own."""
    return cause == "font-size" and any(
        "class" in child.attrs or "font-size" in child.attrs.sget("style")
        for child in node.iter()
        if child.is_element_node
    )
