"""A workflow's `{{ expressions }}`: Jinja in a sandbox. What they yield is never read again."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined, meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic_core import to_jsonable_python

from quoth.errors import UsageError

MAX_CHARACTERS = 1_000_000
_WHOLE = re.compile(r"\s*\{\{((?:(?!\}\}|\{\{).)*)\}\}\s*", re.DOTALL)
_FAULTS = (
    TemplateError,
    ArithmeticError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    RecursionError,
)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A key wins over a method, so that an input may be called `items`."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if not all(isinstance(side, int | float) for side in (left, right)):
            raise TypeError(f"{operator} takes two numbers")
        return left * right if operator == "*" else float(left) ** right


def _shown(value: Any) -> Any:
    data = _data(value)
    if isinstance(data, dict | list):
        return json.dumps(data, ensure_ascii=False)
    return "" if data is None else data


_JINJA = _Sandbox(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_shown)


def as_template(expression: str) -> str:
    """A condition or a list may be written with or without its braces."""
    if _WHOLE.fullmatch(expression):
        return expression
    if "{{" in expression:
        raise UsageError(f"{expression!r} has braces inside it. Write it as one bare expression.")
    return f"{{{{ {expression} }}}}"


def filled(value: Any, scope: Mapping[str, Any]) -> Any:
    """Fill in every text in `value`. One that is a single expression keeps its value's type."""
    if isinstance(value, dict):
        return {key: filled(each, scope) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each, scope) for each in value]
    if not isinstance(value, str):
        return value
    try:
        if whole := _WHOLE.fullmatch(value):
            return _data(_JINJA.compile_expression(whole[1], undefined_to_none=False)(scope))
        return _rendered(value, scope)
    except _FAULTS as error:
        raise UsageError(f"{value.strip()[:200]!r} cannot be filled in: {error}.") from None


def text_of(template: str, scope: Mapping[str, Any]) -> str:
    return str(_shown(filled(template, scope)))


def _rendered(template: str, scope: Mapping[str, Any]) -> str:
    pieces, size = [], 0
    for piece in _JINJA.from_string(template).generate(scope):
        pieces.append(piece)
        if (size := size + len(piece)) > MAX_CHARACTERS:
            raise ValueError(f"it comes to over {MAX_CHARACTERS:,} characters")
    return "".join(pieces)


def _data(value: Any) -> Any:
    if isinstance(value, Undefined):
        return str(value)  # Raises, with the name that is missing.
    if callable(value):  # Such as `item.title`, where the item is a text.
        raise TypeError(f"the value has no key `{getattr(value, '__name__', '')}`")
    if isinstance(value, dict):
        return {str(key): _data(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(map(_data, value))
    return to_jsonable_python(value)


def references(value: Any) -> Iterator[tuple[str, ...]]:
    """Yield each variable that the texts in `value` use, with the keys that they take from it."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from references(each)
    elif isinstance(value, str):
        try:
            tree = _JINJA.parse(value)
            free = meta.find_undeclared_variables(tree)
        except _FAULTS as error:
            raise UsageError(f"{value.strip()[:200]!r} is not a valid template: {error}") from None
        chains = map(_chain, tree.find_all((nodes.Name, nodes.Getattr, nodes.Getitem)))
        yield from (chain for chain in chains if chain and chain[0] in free)


def tested(condition: str) -> Iterator[tuple[str, ...]]:
    """Yield each variable that a condition takes for true or false just as it stands."""

    def within(node: nodes.Node) -> Iterator[tuple[str, ...]]:
        if isinstance(node, nodes.Template | nodes.Output | nodes.And | nodes.Or | nodes.Not):
            for child in node.iter_child_nodes():
                yield from within(child)
        elif chain := _chain(node):
            yield chain

    return within(_JINJA.parse(as_template(condition)))


def _chain(node: nodes.Node) -> tuple[str, ...]:
    match node:
        case nodes.Name():
            return (node.name,)
        case nodes.Getattr() if inner := _chain(node.node):
            return (*inner, node.attr)
        case nodes.Getitem(arg=nodes.Const(value=key)) if inner := _chain(node.node):
            return (*inner, str(key))
    return ()
