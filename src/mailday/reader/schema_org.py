"""Items of schema.org markup, from JSON-LD or from microdata. Broken markup has none."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from mailday.mail.message import Attachment

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

LARGEST_MARKUP = 2_000_000
_DEEPEST = 40
_LONGEST_VALUE = 200
Item = dict[str, Any]


def items_in(markup: Attachment, ending: str) -> Iterator[Item]:
    """Those whose type has this ending, without the like ones inside them."""
    if ending.encode() not in markup.data or len(markup.data) > LARGEST_MARKUP:
        return
    if markup.kind == "jsonld":
        try:
            tree = json.loads(markup.data, parse_float=str, parse_int=str, strict=False)
        except (ValueError, RecursionError):
            return
        yield from _of_type(tree, ending, 0)
    elif markup.kind == "microdata":
        from selectolax.lexbor import LexborHTMLParser

        scopes = LexborHTMLParser(markup.data.decode("utf-8", "replace")).css(f'[itemtype$="{ending}"]')
        yield from (_properties(scope, 0) for scope in scopes[:_DEEPEST])


def type_of(item: Item) -> str:
    return text_of(item.get("@type")).rpartition("/")[2]


def text_of(value: object, *keys: str, longest: int = _LONGEST_VALUE) -> str:
    """A value that may be plain text, a list, or an item that has it under one of `keys`."""
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, dict):
        value = next((value[key] for key in keys if isinstance(value.get(key), str)), "")
    return " ".join(value[:longest].split()) if isinstance(value, str) else ""


def _of_type(tree: object, ending: str, depth: int) -> Iterator[Item]:
    if isinstance(tree, dict) and type_of(tree).endswith(ending):
        yield tree
    elif isinstance(tree, dict | list) and depth < _DEEPEST:
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _of_type(branch, ending, depth + 1)


def _properties(scope: "LexborNode", depth: int) -> Item:
    """A microdata item in the shape that JSON-LD would give it."""
    item: Item = {"@type": kind} if (kind := scope.attributes.get("itemtype")) else {}
    for node in scope.iter() if depth < _DEEPEST else ():
        attributes = node.attributes
        name = attributes.get("itemprop")
        if "itemscope" in attributes or "itemtype" in attributes:
            item.setdefault(name or "", _properties(node, depth + 1))
        elif name:
            stated = attributes.get("content") or attributes.get("datetime") or attributes.get("href")
            item.setdefault(name, stated or node.text())
        else:
            for inner, value in _properties(node, depth + 1).items():
                item.setdefault(inner, value)
    return item
