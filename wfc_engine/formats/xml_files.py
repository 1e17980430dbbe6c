"""What the XML formats share."""

from __future__ import annotations

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..base.errors import InputError
from ..base.limits import is_whole_number


def parsed_xml(text: str, root: str, what: str) -> Element:
    if "<!ENTITY" in text:
        raise InputError("It defines XML entities, which can inflate without limit. Write their text out instead.")
    try:
        element = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"It is cut off, or is not valid XML: {error}.") from None
    if element.tag.lower() != root:
        raise InputError(f"It starts with <{element.tag}>, and {what} starts with <{root}>.")
    for each in element.iter():
        each.tag, each.attrib = each.tag.lower(), {key.lower(): value for key, value in each.attrib.items()}
    return element


def attribute(element: Element, name: str) -> str:
    if not (text := element.get(name, "").strip()):
        raise InputError(f"A <{element.tag}> has no '{name}'. Give it one.")
    return text


def whole_attribute(element: Element, name: str) -> int:
    if not is_whole_number((text := attribute(element, name)).removeprefix("-")):
        raise InputError(f"The '{name}' of a <{element.tag}> is a whole number, not '{text}'.")
    return int(text)
